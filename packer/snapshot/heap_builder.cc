#include "packer/snapshot/heap_builder.h"

#include <stdexcept>

#include "packer/payload/archive_writer.h"
#include "packer/snapshot/fields.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/jobs.h"
#include "runtime/binding/registry.h"
#include "runtime/core/snapshot.h"
#include "runtime/core/sources.h"
#include "runtime/core/stdlib.h"
#include "runtime/engine/evaluation/heap_surgery.h"
#include "runtime/engine/evaluation/image_writer.h"
#include "runtime/engine/evaluation/patterns.h"
#include "runtime/engine/heap_pages.h"
#include "runtime/engine/module_source.h"
#include "runtime/payload/payload.h"
#include "runtime/thread/js_thread.h"

namespace evpack {

namespace {

// For V8's heap, and again for the buffers.
constexpr size_t kMostMemory = 256 << 20;

// A launch gets fresh zeros quicker than it could decompress them.
class SmallBuffersOnly final : public v8::ArrayBuffer::Allocator {
  static constexpr size_t kLargest = 1 << 20;

  void* Allocate(size_t size) override {
    const bool fits = size <= kMostMemory - in_use_;
    if ((size > kLargest || !fits) && sandbox != nullptr) sandbox->engine_needs_launch("a buffer of more than 1 MB");
    if (!fits) return nullptr;
    in_use_ += size;
    return std::calloc(size, 1);
  }
  void* AllocateUninitialized(size_t size) override { return Allocate(size); }
  void Free(void* data, size_t size) override {
    in_use_ -= size;
    std::free(data);
  }

  size_t in_use_ = 0;
};

// Code can fill the heap in fewer instructions than lie between two reports of its work.
void check_heap(v8::Isolate* collected, v8::GCType /*type*/, v8::GCCallbackFlags /*flags*/) {
  if (!heap_is_too_large()) return;
  collected->RequestInterrupt([](v8::Isolate* /*isolate*/, void* /*data*/) { sandbox->work_done(); }, nullptr);
}

// As the payload would. A confined process cannot start threads.
std::string compress(std::string_view section, std::string contents) {
  std::vector<ArchiveItem> items;
  items.push_back({std::string(section), std::move(contents)});
  return write_archive(items, {.uses_every_core = false});
}

}  // namespace

bool heap_is_too_large() {
  v8::HeapStatistics heap;
  v8::Isolate::GetCurrent()->GetHeapStatistics(&heap);
  return heap.used_heap_size() > kMostMemory;
}

struct HeapBuilder::Entered {
  v8::Isolate* isolate;
  v8::HandleScope handles{isolate};
  v8::Local<v8::Context> context = v8::Context::New(isolate);
  v8::Context::Scope entered{context};
  Env env{isolate, context, true};
};

HeapBuilder::HeapBuilder(Sandbox& watcher) {
  in_sandbox = true;
  const std::string flags[] = {
      // The same app gives the same heap.
      "--predictable", "--random-seed=1", "--no-rehash-snapshot", "--no-sparkplug", "--no-compilation-cache",
      "--no-validate-asm",
      // One full collection is enough, and a fork pays for each page that it writes or that holds garbage.
      "--initial-old-space-size=512", "--no-incremental-marking", "--no-compact", "--min-semi-space-size=1",
      "--max-semi-space-size=1"};
  keep_freed_memory();
  initialize_engine(flags);

  v8::Isolate::CreateParams parameters;
  // An image takes its default context from the stdlib's snapshot, and so shares objects with that.
  const bool has_base = payload().find(section::kBaseSnapshot) != nullptr;
  if (has_base) base_snapshot().add_to(parameters);
  parameters.array_buffer_allocator_shared = std::make_shared<SmallBuffersOnly>();
  creator_ = std::make_unique<v8::SnapshotCreator>(parameters);
  if (has_base) keep_only_default_context();
  install_callbacks(creator_->GetIsolate());
  creator_->GetIsolate()->AddGCEpilogueCallback(check_heap);
  // Waiting uses no processor time, so no limit would end it.
  creator_->GetIsolate()->SetAllowAtomicsWait(false);
  entered_ = std::make_unique<Entered>(creator_->GetIsolate());

  sandbox = &watcher;
  const v8::TryCatch failure(isolate());
  try {
    bootstrap_stdlib();
  } catch (const PendingException&) {
    const auto text = failure.StackTrace(context()).FromMaybe(failure.Exception());
    const auto message = failure.Message();
    throw std::runtime_error(std::format(
        "the stdlib failed to load at {}:{}: {}", *v8::String::Utf8Value(isolate(), message->GetScriptResourceName()),
        message->GetLineNumber(context()).FromMaybe(0), *v8::String::Utf8Value(isolate(), text)));
  }
}

// The process is about to end, and V8 would first take its heap apart.
HeapBuilder::~HeapBuilder() {
  std::ignore = entered_.release();
  std::ignore = creator_.release();
}

std::string HeapBuilder::leave(const PatternUses& warm_patterns) {
  {
    const v8::HandleScope handles(isolate());
    call_js(Env::current().hook("beforeSnapshot"));
  }
  prepare_patterns(warm_patterns);
  discard_line_tables();
  discard_parser_hints();
  make_savable();
  // The listener's address would be saved with the heap. Each launch adds it again.
  uninstall_message_listener(isolate());
  entered_.reset();

  references_ = binding_references();
  std::string sources = save_sources(references_);
  references_.push_back(0);
  set_external_references(references_.data());
  return sources;
}

std::string HeapBuilder::finish_for_any_thread(const PatternUses& warm_patterns) {
  {
    const v8::HandleScope handles(isolate());
    const v8::Local<v8::Context> empty = v8::Context::New(isolate());
    for (const auto saved : {empty, context()}) detach_module_source_template(saved);
    creator_->SetDefaultContext(empty);
    creator_->AddContext(context());
  }
  const std::string sources = leave(warm_patterns);
  const v8::StartupData blob = creator_->CreateBlob(v8::SnapshotCreator::FunctionCodeHandling::kKeep);
  const std::unique_ptr<const char[]> owned(blob.data);
  if (blob.data == nullptr || !blob.CanBeRehashed()) throw std::runtime_error("V8 could not save the heap");
  return join_snapshot(sources, {blob.data, static_cast<size_t>(blob.raw_size)});
}

std::string HeapBuilder::finish(const PatternUses& warm_patterns) {
  v8::Global<v8::Context> kept(isolate(), context());
  const std::string sources = leave(warm_patterns);
  WrittenImage image = write_heap_image(std::move(kept));
  return join_fields({compress(section::kAppSnapshots, join_snapshot(sources, image.blob, image.fixups)),
                      compress(section::kHeapPages, std::move(image.pages))});
}

}  // namespace evpack
