// Heap snapshots and CPU profiles, in the JSON that Chrome's developer tools read.
#include <v8-profiler.h>

#include "runtime/binding/binding.h"

namespace evpack {
namespace {

class Chunks final : public v8::OutputStream {
 public:
  std::vector<OwnedBytes> written;

 private:
  static constexpr int kChunkSize = 1 << 20;

  int GetChunkSize() override { return kChunkSize; }
  void EndOfStream() override {}
  WriteResult WriteAsciiChunk(char* data, int size) override {
    written.emplace_back(std::string_view(data, size));
    return kContinue;
  }
};

std::vector<OwnedBytes> heap_snapshot(bool expose_internals, bool expose_numbers) {
  using Profiler = v8::HeapProfiler;
  Profiler::HeapSnapshotOptions options;
  if (expose_internals) options.snapshot_mode = Profiler::HeapSnapshotMode::kExposeInternals;
  if (expose_numbers) options.numerics_mode = Profiler::NumericsMode::kExposeNumericValues;
  Profiler& profiler = *isolate()->GetHeapProfiler();
  Chunks chunks;
  profiler.TakeHeapSnapshot(options)->Serialize(&chunks);
  profiler.DeleteAllHeapSnapshots();
  return std::move(chunks.written);
}

class HasPrototype final : public v8::QueryObjectPredicate {
 public:
  explicit HasPrototype(v8::Local<v8::Value> prototype) : prototype_(prototype) {}

 private:
  bool Filter(v8::Local<v8::Object> object) override {
    for (auto link = object->GetPrototypeV2(); link->IsObject(); link = link.As<v8::Object>()->GetPrototypeV2()) {
      if (link == prototype_) return true;
    }
    return false;
  }

  v8::Local<v8::Value> prototype_;
};

// Collects garbage first.
std::vector<v8::Local<v8::Object>> query_objects(v8::Local<v8::Value> prototype) {
  HasPrototype predicate(prototype);
  std::vector<v8::Global<v8::Object>> found;
  isolate()->GetHeapProfiler()->QueryObjects(context(), &predicate, &found);
  std::vector<v8::Local<v8::Object>> objects;
  objects.reserve(found.size());
  for (const auto& object : found) objects.push_back(object.Get(isolate()));
  return objects;
}

class CpuProfile final : public Native<CpuProfile> {
 public:
  explicit CpuProfile(int32_t interval_microseconds) {
    retain();
    profiler_->SetSamplingInterval(interval_microseconds);
    id_ = profiler_->Start(v8::CpuProfilingOptions(v8::kLeafNodeLineNumbers)).id;
  }

  std::vector<OwnedBytes> finish() {
    Chunks chunks;
    if (profiler_ != nullptr) profiler_->Stop(std::exchange(id_, 0))->Serialize(&chunks);
    shut_down();
    return std::move(chunks.written);
  }

  void shut_down() override {
    if (profiler_ == nullptr) return;
    if (id_ != 0) profiler_->Stop(id_);
    std::exchange(profiler_, nullptr)->Dispose();
    release();
  }

 private:
  v8::CpuProfiler* profiler_ = v8::CpuProfiler::New(isolate());
  v8::ProfilerId id_ = 0;
};

std::unique_ptr<CpuProfile> start_cpu_profile(int32_t interval) { return std::make_unique<CpuProfile>(interval); }

EVPACK_BINDINGS(profiler, effect<heap_snapshot>("heapSnapshot"), effect<query_objects>("queryObjects"),
                effect<start_cpu_profile>("startCpuProfile"), effect<&CpuProfile::finish>("finishCpuProfile"));

}  // namespace
}  // namespace evpack
