#include "runtime/engine/evaluation/object_graph.h"

#include <src/heap/visit-object.h>
#include <src/objects/objects-inl.h>
#include <src/objects/visitors.h>

#include <stdexcept>

namespace evpack {

namespace i = v8::internal;

namespace {

// The read-only space is the start of the cage.
bool is_mutable_object(i::Tagged_t value) {
  return (value & i::kSmiTagMask) != 0 && value >= (uint32_t{V8_CONTIGUOUS_COMPRESSED_RO_SPACE_SIZE_MB} << 20);
}

}  // namespace

class ObjectGraph::Visitor final : public i::ObjectVisitor {
 public:
  Visitor(ObjectGraph& graph, uint32_t node) : graph_(graph), node_(node), host_(graph.nodes_[node].object.address()) {}

  void VisitMapPointer(Object host) override { follow(host.address()); }
  void VisitPointers(Object /*host*/, i::ObjectSlot start, i::ObjectSlot end) override { follow(start, end); }
  void VisitPointers(Object /*host*/, i::MaybeObjectSlot start, i::MaybeObjectSlot end) override { follow(start, end); }
  void VisitProtectedPointer(i::Tagged<i::TrustedObject> /*host*/, i::ProtectedPointerSlot slot) override {
    follow(slot.address());
  }
  void VisitProtectedPointer(i::Tagged<i::TrustedObject> /*host*/, i::ProtectedMaybeObjectSlot slot) override {
    follow(slot.address());
  }
  void VisitInstructionStreamPointer(i::Tagged<i::Code> /*host*/, i::InstructionStreamSlot /*slot*/) override {
    throw std::runtime_error("the heap holds machine code");
  }
  void VisitExternalPointer(Object /*host*/, i::ExternalPointerSlot slot) override {
    graph_.external_slots_.push_back({node_, static_cast<uint32_t>(slot.address() - host_)});
  }

 private:
  void follow(auto start, auto end) {
    for (auto slot = start; slot < end; ++slot) follow(slot.address());
  }

  void follow(i::Address slot) {
    const auto value = v8::base::ReadUnalignedValue<i::Tagged_t>(slot);
    if (!is_mutable_object(value)) return;
    const i::Tagged_t tag = value & i::kHeapObjectTagMask;
    const Object target = i::HeapObject::FromAddress(i::V8HeapCompressionScheme::base() + value - tag);
    if (const std::optional<uint32_t> number = graph_.number_of(target))
      graph_.edges_.push_back({static_cast<uint32_t>(slot - host_), *number});
    else
      v8::base::WriteUnalignedValue(slot, static_cast<i::Tagged_t>(graph_.stand_in_(target).address()) | tag);
  }

  ObjectGraph& graph_;
  uint32_t node_;
  i::Address host_;
};

std::optional<uint32_t> ObjectGraph::number_of(Object object) {
  const auto address = static_cast<uint32_t>(object.ptr());
  if (!is_mutable_object(address)) return std::nullopt;
  const auto [entry, is_new] = numbers_.try_emplace(address, nodes_.size());
  if (!is_new) return entry->second;
  if (const Object other = stand_in_(object); other != object) {
    numbers_.erase(entry);
    const std::optional<uint32_t> number = number_of(other);
    if (number) numbers_[address] = *number;
    return number;
  }
  unvisited_.push_back(entry->second);
  nodes_.push_back({object});
  return entry->second;
}

void ObjectGraph::reserve(size_t bytes) {
  constexpr size_t kUsualObjectSize = 48;
  numbers_.reserve(bytes / kUsualObjectSize);
  // Pages that stay unused cost nothing.
  nodes_.reserve(bytes / (2 * i::kTaggedSize));
  edges_.reserve(bytes / i::kTaggedSize);
}

void ObjectGraph::add(i::Tagged<i::Object> root) {
  if (i::IsHeapObject(root)) number_of(i::Cast<i::HeapObject>(root));
  while (!unvisited_.empty()) {
    const uint32_t number = unvisited_.back();
    unvisited_.pop_back();
    const Object object = nodes_[number].object;
    const auto first_edge = static_cast<uint32_t>(edges_.size());
    Visitor visitor(*this, number);
    i::VisitObject(isolate_, object, &visitor);
    nodes_[number] = {object, static_cast<uint32_t>(object->Size()), first_edge,
                      static_cast<uint32_t>(edges_.size()) - first_edge};
  }
}

std::optional<uint32_t> ObjectGraph::find(i::Tagged<i::Object> value) const {
  const auto found = numbers_.find(static_cast<uint32_t>(value.ptr()));
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace evpack
