#include "runtime/engine/heap_image.h"

#include <src/api/api-inl.h>
#include <src/execution/microtask-queue.h>
#include <src/heap/heap-inl.h>
#include <src/heap/large-spaces.h>
#include <src/heap/memory-allocator.h>
#include <src/heap/memory-pool.h>
#include <src/heap/paged-spaces-inl.h>
#include <src/init/bootstrapper.h>
#include <src/objects/backing-store.h>
#include <src/objects/js-array-buffer-inl.h>
#include <src/objects/ordered-hash-table-inl.h>
#include <src/sandbox/js-dispatch-table-inl.h>
#include <src/strings/string-hasher-inl.h>

#include "runtime/engine/heap_pages.h"
#include "runtime/engine/image_roots.h"

// From 19-heap-images.patch.
extern "C" constinit thread_local uintptr_t evpack_next_page_address;

namespace evpack {
namespace {

namespace i = v8::internal;
using Fixups = image::Fixups<image::Viewed>;

i::Address address_of(uint32_t offset) { return i::V8HeapCompressionScheme::base() + offset; }

template <class T = i::HeapObject>
i::Tagged<T> object_at(uint32_t offset) {
  return i::UncheckedCast<T>(i::HeapObject::FromAddress(address_of(offset)));
}

i::Tagged<i::Object> decompress(uint32_t value) {
  return i::Tagged<i::Object>(i::V8HeapCompressionScheme::DecompressTagged(value));
}

// In place, where V8 would allocate a new table.
template <class Table>
void rehash_ordered(i::Tagged<Table> table) {
  const int buckets = table->NumberOfBuckets();
  const int first_bucket = Table::HashTableStartIndex();
  for (int bucket = 0; bucket < buckets; bucket++) table->set(first_bucket + bucket, i::Smi::FromInt(Table::kNotFound));
  for (int entry = 0; entry < table->UsedCapacity(); entry++) {
    const int index = first_bucket + buckets + entry * Table::kEntrySize;
    const i::Tagged<i::Object> key = table->get(index);
    if (i::IsHashTableHole(key)) continue;
    const int head = first_bucket + (i::Smi::ToInt(i::Object::GetHash(key)) & (buckets - 1));
    table->set(index + Table::kChainOffset, i::Cast<i::Smi>(table->get(head)));
    table->set(head, i::Smi::FromInt(entry));
  }
}

class Restoration {
 public:
  Restoration(const Fixups& fixups, const HeapImage::WaitFor& wait_for) : fixups_(fixups), wait_for_(wait_for) {}

  // In the order in which the bytes arrive.
  void run(i::Isolate* isolate) {
    isolate_ = isolate;
    const i::HandleScope handles(isolate);
    set_roots();
    fill_dispatch_table();
    fill_string_table();
    wait_until(fixups_.pages.back().end);
    for (const image::Page& page : fixups_.pages) adopt(page);
    set_addresses();
    attach_buffers();
    for (const uint32_t table : fixups_.hash_tables) rehash(object_at(table));
  }

 private:
  void wait_until(uint32_t offset) const { wait_for_(offset - fixups_.pages.front().start); }

  void set_roots() const {
    const uint32_t* next = fixups_.roots.data();
    for_each_image_root(isolate_, [&](i::FullObjectSlot slot) { slot.store(decompress(*next++)); });
    CHECK_EQ(next, fixups_.roots.data() + fixups_.roots.size());
    isolate_->startup_object_cache()->assign_range(fixups_.startup_cache | std::views::transform(decompress));
    isolate_->shared_heap_object_cache()->assign_range(fixups_.shared_cache | std::views::transform(decompress));

    const auto empty_list = i::ReadOnlyRoots(isolate_).undefined_value();
    isolate_->heap()->set_native_contexts_list(empty_list);
    isolate_->heap()->set_allocation_sites_list(empty_list);
    isolate_->heap()->set_dirty_js_finalization_registries_list(empty_list);
    isolate_->heap()->set_dirty_js_finalization_registries_list_tail(empty_list);
    isolate_->builtins()->MarkInitialized();
  }

  // A new table hands out the same handles as the one in the build did.
  void fill_dispatch_table() const {
    i::JSDispatchHandle last = i::kNullJSDispatchHandle;
    for (uint32_t expected = 0; const image::DispatchEntry& entry : fixups_.dispatch_entries) {
      expected += entry.handle_step;
      const i::Tagged<i::Code> code = isolate_->builtins()->code(i::Builtins::FromInt(entry.builtin));
      do {
        last = isolate_->js_dispatch_table().AllocateAndInitializeEntry(isolate_->heap()->js_dispatch_table_space(),
                                                                        entry.parameter_count, code);
      } while (last.value() < expected);
      CHECK_EQ(last.value(), expected);
    }
  }

  void fill_string_table() const {
    std::vector<i::DirectHandle<i::InternalizedString>> strings;
    const i::HashSeed seed(isolate_);
    const i::DisallowGarbageCollection no_gc;
    const auto add = [&]<class Sequential>(i::Tagged<Sequential> string) {
      string->set_raw_hash_field(
          i::StringHasher::HashSequentialString(string->GetChars(no_gc), string->length(), seed));
      strings.emplace_back(i::UncheckedCast<i::InternalizedString>(string), isolate_);
      return Sequential::SizeFor(string->length());
    };
    const auto one_byte = i::ReadOnlyRoots(isolate_).internalized_one_byte_string_map();
    for (const image::Page& run : fixups_.string_runs) {
      wait_until(run.end);
      for (uint32_t at = run.start; at < run.end;) {
        at += object_at(at)->map() == one_byte ? add(object_at<i::SeqOneByteString>(at))
                                               : add(object_at<i::SeqTwoByteString>(at));
      }
    }
    for (const uint32_t offset : fixups_.other_strings) {
      if (offset >= image::kBase) wait_until(fixups_.pages.back().end);
      strings.emplace_back(object_at<i::InternalizedString>(offset), isolate_);
    }
    isolate_->string_table()->InsertForIsolateDeserialization(isolate_, v8::base::VectorOf(strings));
  }

  void adopt(const image::Page& page) const {
    i::Heap* heap = isolate_->heap();
    const auto kind = static_cast<i::AllocationSpace>(page.space);
    const i::Address start = address_of(page.start);
    const i::Address end = address_of(page.end);
    const i::Address chunk = i::MemoryChunk::BaseAddress(start);
    evpack_next_page_address = chunk;
    if (kind == i::LO_SPACE || kind == i::TRUSTED_LO_SPACE) {
      i::OldLargeObjectSpace* space = kind == i::LO_SPACE ? heap->lo_space() : heap->trusted_lo_space();
      CHECK_EQ(start,
               space->AllocateRaw(heap->main_thread_local_heap(), static_cast<int>(end - start), {}).ToAddress());
      return;
    }
    i::PagedSpace* space = heap->paged_space(kind);
    i::NormalPage* adopted =
        heap->memory_allocator()->AllocatePage(i::MemoryAllocator::AllocationMode::kRegular, space, i::NOT_EXECUTABLE);
    CHECK(adopted != nullptr && adopted->ChunkAddress() == chunk);
    space->AddPage(adopted);
    heap->NotifyOldGenerationExpansion(heap->main_thread_local_heap(), kind, adopted);
    space->AddRangeToActiveSystemPages(adopted, start, end);
    i::BasePage::UpdateHighWaterMark(end);
    space->Free(adopted->area_start(), start - adopted->area_start());
    space->Free(end, adopted->area_end() - end);
  }

  i::Address resolve(const image::Reference& reference) const {
    return reference.is_ours != 0 ? isolate_->api_external_references()[reference.index]
                                  : isolate_->external_reference_table()->address(reference.index);
  }

  void set_addresses() const {
    for (const image::Reference& pointer : fixups_.pointers)
      v8::base::WriteUnalignedValue(address_of(pointer.place), resolve(pointer));
    for (const image::Reference& source : fixups_.string_sources) {
      const auto string = object_at<i::ExternalString>(source.place);
      string->set_address_as_resource(isolate_, resolve(source));
      isolate_->heap()->RegisterExternalString(string);
    }
  }

  std::unique_ptr<i::BackingStore> allocate(const image::Buffer& buffer, bool is_resizable) const {
    if (!is_resizable)
      return i::BackingStore::Allocate(isolate_, buffer.size, i::SharedFlag::kNo, i::InitializedFlag::kUninitialized);
    size_t page_size = 0;
    size_t pages = 0;
    size_t most_pages = 0;
    i::JSArrayBuffer::GetResizableBackingStorePageConfiguration(nullptr, buffer.size, buffer.max_size, i::kDontThrow,
                                                                &page_size, &pages, &most_pages)
        .Check();
    return i::BackingStore::TryAllocateAndPartiallyCommitMemory(isolate_, buffer.size, buffer.max_size, page_size,
                                                                pages, most_pages, i::WasmMemoryFlag::kNotWasm,
                                                                i::SharedFlag::kNo);
  }

  void attach_buffers() const {
    const char* contents = fixups_.buffer_contents.data();
    for (const image::Buffer& saved : fixups_.buffers) {
      const auto buffer = object_at<i::JSArrayBuffer>(saved.object);
      const bool is_resizable = buffer->is_resizable_by_js();
      std::unique_ptr<i::BackingStore> store = allocate(saved, is_resizable);
      CHECK(store != nullptr);
      std::copy_n(std::exchange(contents, contents + saved.size), saved.size,
                  static_cast<char*>(store->buffer_start()));
      buffer->Setup(i::SharedFlag::kNo, is_resizable ? i::ResizableFlag::kResizable : i::ResizableFlag::kNotResizable,
                    std::move(store), isolate_, buffer->views());
    }
    for (const uint32_t offset : fixups_.views) {
      const auto view = object_at<i::JSArrayBufferView>(offset);
      auto* bytes = static_cast<char*>(i::Cast<i::JSArrayBuffer>(view->buffer())->backing_store());
      const size_t start = bytes == nullptr ? 0 : view->byte_offset();
      if (i::Tagged<i::JSTypedArray> array; !i::TryCast(view, &array))
        i::Cast<i::JSDataViewOrRabGsabDataView>(view)->set_data_pointer(isolate_, bytes + start);
      else if (array->is_on_heap())
        array->AddExternalPointerCompensationForDeserialization(isolate_);
      else
        array->SetOffHeapDataPtr(isolate_, bytes, start);
    }
  }

  void rehash(i::Tagged<i::HeapObject> table) const {
    if (i::IsOrderedHashMap(table)) return rehash_ordered(i::Cast<i::OrderedHashMap>(table));
    if (i::IsOrderedHashSet(table)) return rehash_ordered(i::Cast<i::OrderedHashSet>(table));
    table->RehashBasedOnMap(isolate_);
  }

  const Fixups& fixups_;
  const HeapImage::WaitFor& wait_for_;
  i::Isolate* isolate_ = nullptr;
};

constinit thread_local Restoration* pending = nullptr;

}  // namespace

char* HeapImage::claim_place() const {
  // An isolate that was given up has left its pages there.
  if (auto* pool = i::IsolateGroup::current()->memory_pool()) pool->ReleaseAllImmediately();
  const uint32_t start = fixups_.pages.front().start;
  commit_heap(address_of(start), fixups_.pages.back().end - start);
  return reinterpret_cast<char*>(address_of(start));
}

v8::Isolate* HeapImage::make_isolate(const v8::Isolate::CreateParams& parameters, const WaitFor& wait_for) const {
  Restoration restoration(fixups_, wait_for);
  pending = &restoration;
  v8::Isolate* isolate = v8::Isolate::New(parameters);
  pending = nullptr;
  return isolate;
}

v8::Local<v8::Context> HeapImage::take_context() const {
  i::Isolate* isolate = i::Isolate::Current();
  const i::DirectHandle<i::NativeContext> context(object_at<i::NativeContext>(fixups_.contexts[0]), isolate);
  context->set_microtask_queue(isolate, isolate->default_microtask_queue());
  isolate->heap()->AddToWeakNativeContextList(*context);
  v8::ExtensionConfiguration none;
  CHECK(isolate->bootstrapper()->InstallExtensions(context, &none));
  isolate->heap()->NotifyBootstrapComplete();
  return v8::Utils::ToLocal(context);
}

}  // namespace evpack

// Called by 19-heap-images.patch, in place of V8's deserialisers. False if the isolate has a snapshot of V8's.
extern "C" bool evpack_restore_heap(v8::internal::Isolate* isolate) {
  if (evpack::pending != nullptr) evpack::pending->run(isolate);
  return evpack::pending != nullptr;
}
