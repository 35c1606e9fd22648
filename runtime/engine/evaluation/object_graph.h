// The objects outside the read-only space that some others lead to, weakly too, in an order that no address affects.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <src/execution/isolate.h>
#include <src/objects/heap-object.h>

#include <optional>
#include <span>
#include <vector>

namespace evpack {

class ObjectGraph {
 public:
  using Object = v8::internal::Tagged<v8::internal::HeapObject>;

  struct Edge {
    uint32_t slot;  // In bytes from the start of its object.
    uint32_t target;
  };

  struct Node {
    Object object;
    uint32_t size = 0;
    uint32_t first_edge = 0;
    uint32_t edge_count = 0;
  };

  // A slot with an address outside the heap.
  struct ExternalSlot {
    uint32_t node;
    uint32_t slot;
  };

  // `stand_in` sees each object before it is visited, and may change it or give another to take its place.
  explicit ObjectGraph(
      v8::internal::Isolate* isolate, Object (*stand_in)(Object) = [](Object object) { return object; })
      : isolate_(isolate), stand_in_(stand_in) {}

  // For objects of about so many bytes in all.
  void reserve(size_t bytes);

  // With all that it leads to.
  void add(v8::internal::Tagged<v8::internal::Object> root);

  std::optional<uint32_t> find(v8::internal::Tagged<v8::internal::Object> value) const;
  std::span<const Node> nodes() const { return nodes_; }
  std::span<const Edge> edges_of(const Node& node) const { return {edges_.data() + node.first_edge, node.edge_count}; }
  std::span<const ExternalSlot> external_slots() const { return external_slots_; }

 private:
  class Visitor;

  // Nothing if its stand-in is in the read-only space.
  std::optional<uint32_t> number_of(Object object);

  v8::internal::Isolate* isolate_;
  Object (*stand_in_)(Object);
  absl::flat_hash_map<uint32_t, uint32_t> numbers_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<uint32_t> unvisited_;
  std::vector<ExternalSlot> external_slots_;
};

}  // namespace evpack
