// A JavaScript world that ends as a snapshot.
#pragma once

#include <v8.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/binding/sandbox.h"
#include "runtime/engine/evaluation/patterns.h"

namespace evpack {

// Whether app code has taken more than a build gives it. Sandbox::work_done() is called soon after it has.
bool heap_is_too_large();

// Starts V8, so a process has one and no other isolate. The stdlib is bootstrapped.
class HeapBuilder {
 public:
  explicit HeapBuilder(Sandbox& watcher);
  ~HeapBuilder();
  HeapBuilder(const HeapBuilder&) = delete;
  HeapBuilder& operator=(const HeapBuilder&) = delete;

  // Two fields, precompressed: an app snapshot's section, and that of its pages. The same heap gives the same bytes.
  std::string finish(const PatternUses& warm_patterns);
  // The section of the stdlib's snapshot, or of a worker's.
  std::string finish_for_any_thread(const PatternUses& warm_patterns = {});

 private:
  struct Entered;

  // Readies the heap, and lets go of the context. Returns the sources that it refers to.
  std::string leave(const PatternUses& warm_patterns);

  std::vector<intptr_t> references_;
  std::unique_ptr<v8::SnapshotCreator> creator_;
  std::unique_ptr<Entered> entered_;
};

}  // namespace evpack
