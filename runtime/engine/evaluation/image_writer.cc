#include "runtime/engine/evaluation/image_writer.h"

#include <src/api/api-inl.h>
#include <src/codegen/external-reference-encoder.h>
#include <src/heap/heap-inl.h>
#include <src/heap/memory-chunk-layout.h>
#include <src/objects/js-array-buffer-inl.h>
#include <src/objects/ordered-hash-table-inl.h>
#include <src/sandbox/js-dispatch-table-inl.h>
#include <src/snapshot/snapshot.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "runtime/engine/evaluation/object_graph.h"
#include "runtime/engine/evaluation/saved_form.h"
#include "runtime/engine/heap_image_format.h"
#include "runtime/engine/image_roots.h"

// From 19-heap-images.patch.
extern "C" void evpack_keep_default_context(const v8::StartupData* whole, v8::StartupData* kept);

namespace evpack {
namespace {

namespace i = v8::internal;
using Node = ObjectGraph::Node;
using Cache = std::vector<i::Tagged<i::Object>>;

constexpr uint32_t kPageSize = kRegularPageSize;
constexpr uint32_t kPageHeader = i::MemoryChunkLayout::ObjectStartOffsetInDataPage();
// A launch numbers its own functions from zero.
constexpr int kFirstFunctionId = 1 << 30;

struct DispatchTable : i::JSDispatchTable {
  using JSDispatchTable::kEndOfReadOnlyIndex;
};
constexpr uint32_t kDispatchHandleStep = 1 << i::kJSDispatchHandleShift;
constexpr uint32_t kFirstDispatchHandle = DispatchTable::kEndOfReadOnlyIndex * kDispatchHandleStep;

bool is_in_string_run(const Node& node) {
  return i::IsInternalizedString(node.object) && i::IsSeqString(node.object) &&
         std::cmp_less_equal(node.size, i::kMaxRegularHeapObjectSize);
}

i::AllocationSpace space_of(const Node& node) {
  const bool is_trusted = i::IsTrustedObject(node.object);
  if (std::cmp_greater(node.size, i::kMaxRegularHeapObjectSize)) return is_trusted ? i::TRUSTED_LO_SPACE : i::LO_SPACE;
  return is_trusted ? i::TRUSTED_SPACE : i::OLD_SPACE;
}

// Objects and symbols carry their own hashes.
template <class Table>
bool has_seeded_key(i::Tagged<Table> table) {
  if (table->IsObsolete()) return false;
  for (const i::InternalIndex entry : table->IterateEntries()) {
    const i::Tagged<i::Object> key = table->KeyAt(entry);
    if (!i::IsJSReceiver(key) && !i::IsSymbol(key)) return true;
  }
  return false;
}

bool depends_on_hash_seed(i::Tagged<i::HeapObject> object) {
  if (i::IsOrderedHashMap(object)) return has_seeded_key(i::Cast<i::OrderedHashMap>(object));
  if (i::IsOrderedHashSet(object)) return has_seeded_key(i::Cast<i::OrderedHashSet>(object));
  if (i::Tagged<i::DescriptorArray> descriptors; i::TryCast(object, &descriptors))
    return descriptors->number_of_descriptors() > i::DescriptorArray::kMaxElementsForLinearSearch;
  return !i::IsJSCollection(object) && object->NeedsRehashing(object->map()->instance_type());
}

struct StringCollector final : i::RootVisitor {
  void VisitRootPointers(i::Root /*root*/, const char* /*description*/, i::FullObjectSlot /*start*/,
                         i::FullObjectSlot /*end*/) override {}
  void VisitCompressedRootPointers(i::Root /*root*/, const char* /*description*/, i::OffHeapObjectSlot start,
                                   i::OffHeapObjectSlot end) override {
    for (auto slot = start; slot < end; ++slot) strings.push_back(slot.load(i::Isolate::Current()));
  }

  Cache strings;
};

// It changes the objects, so the isolate is of no use afterwards.
class Writer {
 public:
  Writer(i::Isolate* isolate, i::Tagged<i::NativeContext> context) : isolate_(isolate), graph_(isolate, saved_form) {
    const Cache& startup_cache = *isolate->startup_object_cache();
    const Cache& shared_cache = *isolate->shared_heap_object_cache();
    graph_.reserve(isolate->heap()->SizeOfObjects());
    Cache roots;
    for_each_image_root(isolate, [&](i::FullObjectSlot slot) { roots.push_back(*slot); });
    for (const auto root : std::views::join(std::array{startup_cache, shared_cache, Cache{context}, roots}))
      graph_.add(root);

    lay_out();
    const auto compressed = std::views::transform([this](i::Tagged<i::Object> value) { return compress(value); });
    fixups_.roots.assign_range(roots | compressed);
    fixups_.startup_cache.assign_range(startup_cache | compressed);
    fixups_.shared_cache.assign_range(shared_cache | compressed);
    fixups_.contexts = {offsets_[*graph_.find(context)]};
    list_other_strings();
    take_out_addresses();
    for (const uint32_t number : order_) take_out_process_state(graph_.nodes()[number].object, offsets_[number]);
  }

  std::string fixups() { return image::encode(fixups_); }

  std::string pages() const {
    const uint32_t start = fixups_.pages.front().start;
    std::string bytes(fixups_.pages.back().end - start, '\0');
    for (uint32_t number = 0; const Node& node : graph_.nodes()) {
      char* copy = &bytes[offsets_[number++] - start];
      std::memcpy(copy, reinterpret_cast<const char*>(node.object.address()), node.size);
      for (const auto [slot, target] : graph_.edges_of(node)) {
        auto& value = *reinterpret_cast<uint32_t*>(copy + slot);
        value = offsets_[target] | (value & i::kHeapObjectTagMask);
      }
    }
    return bytes;
  }

 private:
  // Objects of one kind compress best together. Strings come early, to be hashed while the rest arrives.
  void lay_out() {
    const std::span nodes = graph_.nodes();
    std::array<std::vector<std::vector<uint32_t>>, 4> by_part_and_type;
    for (uint32_t number = 0; const Node& node : nodes) {
      const i::AllocationSpace space = space_of(node);
      auto& part = by_part_and_type[space == i::TRUSTED_SPACE ? 0
                                    : is_in_string_run(node)  ? 1
                                    : space == i::OLD_SPACE   ? 2
                                                              : 3];
      part.resize(i::LAST_TYPE + 1);
      part[node.object->map()->instance_type()].push_back(number++);
    }
    order_.reserve(nodes.size());
    for (const std::vector<uint32_t>& alike : std::views::join(by_part_and_type)) order_.append_range(alike);
    offsets_.resize(nodes.size());

    // The first page is filled to its end, so that no gap follows it.
    const auto is_trusted = [&](uint32_t number) { return space_of(nodes[number]) == i::TRUSTED_SPACE; };
    uint32_t room = kPageSize - kPageHeader;
    for (const uint32_t number : order_ | std::views::take_while(is_trusted) | std::views::reverse)
      room = (nodes[number].size <= room ? room : kPageSize - kPageHeader) - nodes[number].size;

    uint32_t next = image::kBase + kPageHeader + room;
    for (const uint32_t number : order_) next = place(number, next);
  }

  uint32_t place(uint32_t number, uint32_t start) {
    const Node& node = graph_.nodes()[number];
    const uint32_t space = space_of(node);
    std::vector<image::Page>& pages = fixups_.pages;
    const bool fits = start + node.size <= __builtin_align_up(start, kPageSize);
    if (pages.empty() || pages.back().space != space || !fits || space == i::LO_SPACE || space == i::TRUSTED_LO_SPACE) {
      if (!pages.empty()) start = __builtin_align_up(start, kPageSize) + kPageHeader;
      pages.push_back({space, start});
    }
    offsets_[number] = start;
    pages.back().end = start + node.size;
    if (is_in_string_run(node)) {
      std::vector<image::Page>& runs = fixups_.string_runs;
      if (runs.empty() || runs.back().end != start) runs.push_back({space, start});
      runs.back().end = pages.back().end;
    }
    return pages.back().end;
  }

  uint32_t compress(i::Tagged<i::Object> value) const {
    const std::optional<uint32_t> number = graph_.find(value);
    return number ? offsets_[*number] + i::kHeapObjectTag : static_cast<uint32_t>(value.ptr());
  }

  // A launch fills a new table, which hands out its entries one after another.
  template <class Holder>
  void renumber_dispatch_handle(i::Tagged<Holder> holder) {
    const i::JSDispatchHandle handle = holder->dispatch_handle();
    if (handle.value() < kFirstDispatchHandle) return;  // Each isolate makes those of the builtins.
    const auto next = static_cast<uint32_t>(kFirstDispatchHandle + dispatch_handles_.size() * kDispatchHandleStep);
    const auto [entry, is_new] = dispatch_handles_.try_emplace(handle.value(), next);
    holder->dispatch_handle_.Relaxed_Store(&*holder, i::JSDispatchHandle(entry->second), i::SKIP_WRITE_BARRIER);
    if (!is_new) return;
    i::JSDispatchTable& table = isolate_->js_dispatch_table();
    if (!table.GetCode(handle)->is_builtin()) throw std::runtime_error("a function has machine code");
    fixups_.dispatch_entries.push_back({next == kFirstDispatchHandle ? next : kDispatchHandleStep,
                                        static_cast<uint16_t>(table.GetCode(handle)->builtin_id()),
                                        table.GetParameterCount(handle)});
  }

  void list_other_strings() {
    StringCollector table;
    isolate_->string_table()->IterateElements(&table);
    for (const auto string : table.strings) {
      if (i::IsSmi(string)) continue;
      const std::optional<uint32_t> number = graph_.find(string);
      if (number ? !is_in_string_run(graph_.nodes()[*number]) : i::ReadOnlyHeap::Contains(i::Cast<i::String>(string)))
        fixups_.other_strings.push_back(compress(string) - i::kHeapObjectTag);
    }
    std::ranges::sort(fixups_.other_strings);
  }

  void take_out_addresses() {
    const i::ExternalReferenceEncoder encoder(isolate_);
    const auto refer = [&](uint32_t place, i::Address address) {
      i::ExternalReferenceEncoder::Value known;
      if (!encoder.TryEncode(address).To(&known)) throw std::runtime_error("the heap holds an unknown address");
      return image::Reference{place, known.index(), known.is_from_api()};
    };
    std::optional<uint32_t> last_string;
    for (const auto [number, slot] : graph_.external_slots()) {
      const i::Tagged<i::HeapObject> host = graph_.nodes()[number].object;
      // A buffer's are taken out with its contents. An embedder's fields hold only JavaScript's values in a snapshot.
      if ((i::IsJSObject(host) && !i::IsJSExternalObject(host)) || i::IsEmbedderDataArray(host)) continue;
      const auto address = v8::base::ReadUnalignedValue<i::Address>(host.address() + slot);
      v8::base::WriteUnalignedValue(host.address() + slot, i::kNullAddress);
      if (address == i::kNullAddress) continue;
      // A string's second slot is only a cache.
      if (!i::IsExternalString(host))
        fixups_.pointers.push_back(refer(offsets_[number] + slot, address));
      else if (std::exchange(last_string, number) != number)
        fixups_.string_sources.push_back(refer(offsets_[number], address));
    }
  }

  void take_out_process_state(i::Tagged<i::HeapObject> object, uint32_t offset) {
    if (i::Tagged<i::String> string; i::TryCast(object, &string)) {
      string->set_raw_hash_field(i::String::kEmptyHashField);
      if (i::IsSeqString(string)) i::Cast<i::SeqString>(string)->ClearPadding();
    } else if (i::Tagged<i::SharedFunctionInfo> function; i::TryCast(object, &function)) {
      function->set_unique_id(next_function_id_++);
      function->set_age(0);
    } else if (i::IsJSFunction(object)) {
      renumber_dispatch_handle(i::Cast<i::JSFunction>(object));
    } else if (i::IsFeedbackCell(object)) {
      renumber_dispatch_handle(i::Cast<i::FeedbackCell>(object));
    } else if (i::Tagged<i::JSArrayBuffer> buffer; i::TryCast(object, &buffer)) {
      take_out_contents(buffer, offset);
    } else if (i::IsJSArrayBufferView(object)) {
      fixups_.views.push_back(offset);
      if (i::Tagged<i::JSTypedArray> array; !i::TryCast(object, &array))
        i::Cast<i::JSDataViewOrRabGsabDataView>(object)->set_data_pointer(isolate_, nullptr);
      else if (array->is_on_heap())
        array->RemoveExternalPointerCompensationForSerialization(isolate_);
      else
        array->SetOffHeapDataPtr(isolate_, nullptr, 0);
    } else if (depends_on_hash_seed(object)) {
      fixups_.hash_tables.push_back(offset);
    }
    if (i::Tagged<i::DescriptorArray> descriptors; i::TryCast(object, &descriptors))
      descriptors->set_raw_gc_state(i::DescriptorArrayMarkingState::kInitialGCState, v8::kRelaxedStore);
  }

  void take_out_contents(i::Tagged<i::JSArrayBuffer> buffer, uint32_t offset) {
    if (const std::shared_ptr<i::BackingStore> store = buffer->GetBackingStore(); !buffer->IsEmpty()) {
      const auto size = static_cast<uint32_t>(store->byte_length());
      fixups_.buffers.push_back({offset, size, static_cast<uint32_t>(store->max_byte_length())});
      fixups_.buffer_contents.append_range(std::span(static_cast<const char*>(store->buffer_start()), size));
    }
    buffer->set_backing_store(isolate_, nullptr);
    buffer->init_extension();
  }

  i::Isolate* isolate_;
  ObjectGraph graph_;
  std::vector<uint32_t> order_;    // The nodes' numbers, by their place in the image.
  std::vector<uint32_t> offsets_;  // By number.
  image::Fixups<image::Owned> fixups_;
  absl::flat_hash_map<uint32_t, uint32_t> dispatch_handles_;  // A launch's, by this process's.
  int next_function_id_ = kFirstFunctionId;
};

// The caches list what a snapshot's contexts share, and are roots of each collection.
void trim_caches(i::Isolate* isolate) {
  const i::HandleScope handles(isolate);
  const auto proxy = isolate->factory()->NewUninitializedJSGlobalProxy(i::JSGlobalProxy::SizeWithEmbedderFields(0));
  const auto context =
      i::Snapshot::NewContextFromSnapshot(isolate, proxy, 0, i::DeserializeEmbedderFieldsCallback()).ToHandleChecked();
  ObjectGraph used(isolate);
  used.add(*context);
  for (Cache* cache : {isolate->startup_object_cache(), isolate->shared_heap_object_cache()}) {
    std::ranges::replace_if(*cache, [&](i::Tagged<i::Object> entry) { return !used.find(entry); }, i::Smi::zero());
    while (!cache->empty() && cache->back() == i::Smi::zero()) cache->pop_back();
    cache->push_back(i::ReadOnlyRoots(isolate).undefined_value());
  }
}

}  // namespace

void keep_only_default_context() {
  trim_caches(i::Isolate::Current());
  // Until then, the list of scripts would have those of the other contexts.
  collect_garbage();
}

WrittenImage write_heap_image(v8::Global<v8::Context> context) {
  i::Isolate* isolate = i::Isolate::Current();
  const i::HandleScope handles(isolate);
  const auto native = v8::Utils::OpenDirectHandle(*context.Get(v8::Isolate::GetCurrent()));
  settle_heap(native);
  const i::AlwaysAllocateScopeForTesting no_collection(isolate->heap());
  Writer writer(isolate, *native);

  v8::StartupData kept{};
  evpack_keep_default_context(isolate->snapshot_blob(), &kept);
  const std::unique_ptr<const char[]> owned(kept.data);
  return {std::string(kept.data, kept.raw_size), writer.fixups(), writer.pages()};
}

}  // namespace evpack
