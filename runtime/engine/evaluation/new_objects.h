// Tells the objects that have been made since it began from the others, and numbers objects, wherever they are moved.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <array>
#include <span>

#include "runtime/engine/evaluation/heap_access.h"

namespace evpack::proof {

class NewObjects final : public i::HeapObjectAllocationTracker {
 public:
  NewObjects();
  ~NewObjects() override;
  NewObjects(const NewObjects&) = delete;
  NewObjects& operator=(const NewObjects&) = delete;

  bool contains(i::Tagged<i::HeapObject> object) const;

  // Equal only for the same small integer, or the same object. That must stay alive.
  uint64_t identity_of(i::Tagged<i::Object> value);

  // For what V8 makes at its first use but has always been there for JavaScript, such as a function's prototype.
  auto as_old(auto make) {
    is_counting_ = false;
    auto made = make();
    is_counting_ = true;
    return made;
  }

 private:
  static constexpr size_t kWordsInPage = kRegularPageSize / i::kTaggedSize;

  void AllocationEvent(i::Address start, int size) override { mark(start, size, is_counting_); }
  void MoveEvent(i::Address from, i::Address to, int size) override;
  void mark(i::Address start, int size, bool is_new);
  bool is_marked(i::Address address) const;

  // By word, because one allocation may hold several objects.
  absl::node_hash_map<i::Address, std::array<bool, kWordsInPage>> pages_;
  absl::flat_hash_map<i::Address, uint32_t> numbers_;
  uint32_t next_number_ = 0;
  bool is_counting_ = true;
};

}  // namespace evpack::proof
