#include "runtime/engine/evaluation/new_objects.h"

#include <algorithm>

namespace evpack::proof {

NewObjects::NewObjects() { engine()->heap()->AddHeapObjectAllocationTracker(this); }

NewObjects::~NewObjects() { engine()->heap()->RemoveHeapObjectAllocationTracker(this); }

bool NewObjects::contains(i::Tagged<i::HeapObject> object) const { return is_marked(object.address()); }

uint64_t NewObjects::identity_of(i::Tagged<i::Object> value) {
  if (i::IsSmi(value)) return static_cast<uint32_t>(i::Smi::ToInt(value));
  const auto [entry, is_first] = numbers_.try_emplace(i::Cast<i::HeapObject>(value).address(), next_number_);
  next_number_ += is_first ? 1 : 0;
  return (uint64_t{1} << 32) | entry->second;
}

void NewObjects::MoveEvent(i::Address from, i::Address to, int size) {
  mark(to, size, is_marked(from));
  if (const auto moved = numbers_.extract(from)) numbers_[to] = moved.mapped();
}

void NewObjects::mark(i::Address start, int size, bool is_new) {
  const i::Address page = start / kRegularPageSize;
  if (!is_new && !pages_.contains(page)) return;
  // Only a large object goes on past its page, and it is alone there.
  const size_t word = start / i::kTaggedSize % kWordsInPage;
  std::fill_n(pages_[page].begin() + word, std::min<size_t>(size / i::kTaggedSize, kWordsInPage - word), is_new);
}

bool NewObjects::is_marked(i::Address address) const {
  const auto page = pages_.find(address / kRegularPageSize);
  return page != pages_.end() && page->second[address / i::kTaggedSize % kWordsInPage];
}

}  // namespace evpack::proof
