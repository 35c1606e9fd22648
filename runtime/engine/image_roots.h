// The roots that a heap image holds: those that V8's own snapshots do, in the same order when it is written and read.
#pragma once

#include <src/heap/heap-inl.h>
#include <src/objects/visitors.h>

namespace evpack {

template <class Visit>
class SlotVisitor final : public v8::internal::RootVisitor {
 public:
  explicit SlotVisitor(Visit visit) : visit_(visit) {}

  void VisitRootPointers(v8::internal::Root /*root*/, const char* /*description*/, v8::internal::FullObjectSlot start,
                         v8::internal::FullObjectSlot end) override {
    for (auto slot = start; slot < end; ++slot) visit_(slot);
  }

 private:
  Visit visit_;
};

void for_each_image_root(v8::internal::Isolate* isolate, auto visit) {
  using v8::internal::SkipRoot;
  SlotVisitor visitor(visit);
  isolate->heap()->IterateSmiRoots(&visitor);
  isolate->heap()->IterateRoots(&visitor, {SkipRoot::kUnserializable, SkipRoot::kWeak, SkipRoot::kTracedHandles});
}

}  // namespace evpack
