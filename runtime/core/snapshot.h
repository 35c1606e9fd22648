// A snapshot as the payload stores it: two sizes, the sources that it refers to, V8's blob and a heap image's fixups.
// The stdlib's and a worker's are all in the blob, since any thread may boot them. An app's is an image, whose pages
// have their own section.
#pragma once

#include <v8.h>

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/decompression.h"
#include "runtime/engine/heap_image.h"

namespace evpack {

// The stdlib's context. The default context stays as V8 made it, for node:vm.
inline constexpr size_t kMainContextIndex = 0;

std::string join_snapshot(std::string_view saved_sources, std::string_view blob, std::string_view fixups = {});
std::string pages_section_of(std::string_view snapshot_section);

// It is never freed, because V8 reads it again for each new context.
class Snapshot {
 public:
  explicit Snapshot(std::string_view section_name);

  // For a second thread, while V8 starts.
  void decompress_ahead();

  // Once V8 is initialised: the blob, and the external references.
  void add_to(v8::Isolate::CreateParams& parameters);
  // Once V8 is initialised. An app's can be booted only once.
  v8::Isolate* make_isolate(v8::Isolate::CreateParams parameters);
  v8::Local<v8::Context> make_context(v8::Isolate* isolate) const;

  size_t size() const { return head_.size() + (pages_ ? pages_->size() : 0); }

 private:
  void open();

  Decompression head_;
  char* memory_;
  std::optional<Decompression> pages_;
  std::optional<HeapImage> image_;
  std::once_flag opened_;
  v8::StartupData blob_{};
  std::vector<intptr_t> references_;
};

// The stdlib alone, decompressed once per process. Scripts boot from it, and workers that have no snapshot.
Snapshot& base_snapshot();

}  // namespace evpack
