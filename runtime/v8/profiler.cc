#include "runtime/v8/profiler.h"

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
  Chunks chunks;
  write_heap_snapshot(chunks, expose_internals, expose_numbers);
  return std::move(chunks.written);
}

// False if it has been started already. `flags` are v8::HeapProfiler::SamplingFlags.
bool start_sampling(uint64_t interval_bytes, int32_t stack_depth, v8::HeapProfiler::SamplingFlags flags) {
  return isolate()->GetHeapProfiler()->StartSamplingHeapProfiler(interval_bytes, stack_depth, flags);
}

std::optional<std::string> finish_sampling() {
  std::optional<std::string> profile = sampled_allocations();
  isolate()->GetHeapProfiler()->StopSamplingHeapProfiler();
  return profile;
}

Record call_tree(const v8::AllocationProfile::Node& node) {
  size_t size = 0;
  for (const auto& allocation : node.allocations) size += allocation.size * allocation.count;
  std::vector<Record> children;
  children.reserve(node.children.size());
  for (const auto* child : node.children) children.push_back(call_tree(*child));
  Record frame;
  frame.set("scriptId", node.script_id)
      .set("lineNumber", node.line_number - 1)
      .set("columnNumber", node.column_number - 1)
      .set("functionName", node.name)
      .set("url", node.script_name);
  return Record().set("selfSize", size).set("id", node.node_id).set("callFrame", frame).set("children", children);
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
  CpuProfile(int32_t interval_microseconds, uint32_t most_samples) {
    retain();
    profiler_->SetSamplingInterval(interval_microseconds);
    id_ = profiler_->Start(v8::CpuProfilingOptions(v8::kLeafNodeLineNumbers, most_samples)).id;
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

std::unique_ptr<CpuProfile> start_cpu_profile(int32_t interval, uint32_t most_samples) {
  return std::make_unique<CpuProfile>(interval, most_samples);
}

EVPACK_BINDINGS(profiler, effect<heap_snapshot>("heapSnapshot"), effect<query_objects>("queryObjects"),
                effect<start_cpu_profile>("startCpuProfile"), effect<&CpuProfile::finish>("finishCpuProfile"),
                effect<start_sampling>("startSampling"), effect<finish_sampling>("finishSampling"));

}  // namespace

void write_heap_snapshot(v8::OutputStream& output, bool expose_internals, bool expose_numbers) {
  using Profiler = v8::HeapProfiler;
  Profiler::HeapSnapshotOptions options;
  if (expose_internals) options.snapshot_mode = Profiler::HeapSnapshotMode::kExposeInternals;
  if (expose_numbers) options.numerics_mode = Profiler::NumericsMode::kExposeNumericValues;
  Profiler& profiler = *isolate()->GetHeapProfiler();
  profiler.TakeHeapSnapshot(options)->Serialize(&output);
  profiler.DeleteAllHeapSnapshots();
}

std::optional<std::string> sampled_allocations() {
  const std::unique_ptr<v8::AllocationProfile> profile(isolate()->GetHeapProfiler()->GetAllocationProfile());
  if (profile == nullptr) return std::nullopt;
  std::vector<Record> samples;
  for (const auto& sample : profile->GetSamples()) {
    samples.push_back(Record()
                          .set("size", sample.size * sample.count)
                          .set("nodeId", sample.node_id)
                          .set("ordinal", sample.sample_id));
  }
  const Record whole = Record().set("samples", std::move(samples)).set("head", call_tree(*profile->GetRootNode()));
  return from_js<std::string>(check(v8::JSON::Stringify(context(), whole.to_js())));
}

}  // namespace evpack
