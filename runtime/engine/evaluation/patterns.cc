#include "runtime/engine/evaluation/patterns.h"

#include <src/heap/paged-spaces-inl.h>
#include <src/objects/js-regexp-inl.h>
#include <src/regexp/regexp.h>

#include <map>
#include <vector>

#include "runtime/engine/bindings/resumption.h"
#include "runtime/engine/evaluation/heap_access.h"

namespace evpack {
namespace {

using namespace proof;

constexpr size_t kMostPatterns = 2000;

// V8 compiles a pattern apart for subjects of one-byte and of two-byte characters.
enum Use : uint8_t { kOnOneByte = 1, kOnTwoByte = 2 };

// The flags, then the source, as UTF-16.
std::u16string key_of(i::Tagged<i::RegExpData> pattern) {
  std::u16string key(1 + pattern->original_source()->length(), static_cast<char16_t>(pattern->flags()));
  i::String::WriteToFlat(pattern->original_source(), reinterpret_cast<uint16_t*>(key.data() + 1), 0, key.size() - 1);
  return key;
}

// Garbage too. They lie in a small space, so this is much quicker than all_in_heap().
std::vector<i::Handle<i::IrRegExpData>> all_patterns() {
  i::Heap* heap = engine()->heap();
  heap->MakeHeapIterable(i::CompleteSweepingReason::kHeapObjectIterator);
  std::vector<i::Handle<i::IrRegExpData>> found;
  i::PagedSpaceObjectIterator objects(heap, heap->trusted_space());
  for (auto object = objects.Next(); !object.is_null(); object = objects.Next()) {
    if (i::Is<i::IrRegExpData>(object)) found.push_back(i::handle(i::TrustedCast<i::IrRegExpData>(object), engine()));
  }
  return found;
}

void drop_code() {
  for (const auto& pattern : all_patterns()) {
    if (pattern->HasCompiledCode()) pattern->DiscardCompiledCodeForSerialization();
    pattern->set_ticks_until_tier_up(i::v8_flags.regexp_tier_up_ticks);
  }
}

i::MaybeHandle<i::RegExpData> compile(std::u16string_view key, int uses) {
  i::Factory* factory = engine()->factory();
  const v8::TryCatch too_large(isolate());
  const auto source = factory->NewStringFromTwoByte(
      v8::base::VectorOf(reinterpret_cast<const uint16_t*>(key.data() + 1), key.size() - 1), i::AllocationType::kOld);
  i::DirectHandle<i::JSRegExp> object;
  if (!i::JSRegExp::New(engine(), source.ToHandleChecked(), i::JSRegExp::Flags(key[0])).ToHandle(&object)) return {};
  const auto pattern = i::handle(object->data(engine()), engine());
  for (const auto& [use, sample] : {std::pair(kOnOneByte, u'a'), {kOnTwoByte, u'\u0100'}}) {
    const auto subject = factory->LookupSingleCharacterStringFromCode(sample);
    if ((uses & use) != 0 && !i::RegExp::EnsureFullyCompiled(engine(), pattern, subject)) return {};
  }
  return pattern;
}

}  // namespace

PatternWatch::PatternWatch() {
  const i::HandleScope handles(engine());
  drop_code();
  for (const auto& pattern : all_patterns()) existing_.insert(pattern->ptr());
}

PatternUses PatternWatch::report() const {
  const i::HandleScope handles(engine());
  PatternUses uses;
  for (const auto& pattern : all_patterns()) {
    const int used = (pattern->has_code(true) ? kOnOneByte : 0) | (pattern->has_code(false) ? kOnTwoByte : 0);
    if ((used != 0 || !existing_.contains(pattern->ptr())) && uses.size() < kMostPatterns)
      uses[key_of(*pattern)] |= used;
  }
  return uses;
}

void prepare_patterns(const PatternUses& report) {
  const i::HandleScope handles(engine());
  drop_code();
  std::map<std::u16string, i::Handle<i::RegExpData>> patterns;
  for (const auto& [key, uses] : report) {
    if (i::Handle<i::RegExpData> pattern; compile(key, uses).ToHandle(&pattern)) patterns[key] = pattern;
  }

  std::vector<i::Handle<i::Object>> list;
  list.reserve(patterns.size());
  for (const auto& [key, pattern] : patterns) list.push_back(i::handle(pattern->wrapper(), engine()));
  save_list(kWarmPatternsSlot, list);

  // Equal patterns share one record, as V8's cache would have made them.
  for (const auto& object : all_in_heap<i::JSRegExp>()) {
    if (!object->has_data()) continue;
    const auto own = i::handle(object->data(engine()), engine());
    object->set_data(*patterns.try_emplace(key_of(*own), own).first->second);
  }
}

}  // namespace evpack
