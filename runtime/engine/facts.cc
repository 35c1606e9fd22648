#include "runtime/engine/facts.h"

#include <src/heap/heap-write-barrier-inl.h>
#include <src/objects/cell-inl.h>
#include <src/objects/contexts-inl.h>
#include <src/objects/hash-table-inl.h>
#include <src/objects/js-collection-inl.h>
#include <src/objects/js-proxy-inl.h>
#include <src/objects/js-regexp-inl.h>
#include <src/objects/keys.h>
#include <src/objects/lookup-inl.h>
#include <src/objects/ordered-hash-table-inl.h>
#include <src/objects/scope-info-inl.h>
#include <src/objects/source-text-module-inl.h>

#include <utility>
#include <vector>

namespace evpack::facts {
namespace {

using enum Place::Kind;

// A fact in a list: its kind and attributes, the holder, the key, and the two values.
constexpr uint32_t kFields = 5;

i::Isolate* engine() { return i::Isolate::Current(); }
i::Handle<i::Object> hold(i::Tagged<i::Object> value) { return i::handle(value, engine()); }
State present() { return {engine()->factory()->undefined_value()}; }
State absent() { return {engine()->factory()->undefined_value(), State::kAbsent}; }

// A variable that is not initialised holds a value whose map cannot be read.
template <class Type>
bool is(i::Tagged<i::Object> value) {
  return !i::IsAnyHole(value) && i::Is<Type>(value);
}

i::LookupIterator own_property(const Place& place) {
  return {engine(), i::Cast<i::JSObject>(place.holder), i::PropertyKey(engine(), place.key),
          i::LookupIterator::OWN_SKIP_INTERCEPTOR};
}

// Ours are those that make a lazy value, or that stand for a read that is redone. V8's only compute one, such as a
// length.
bool is_ours(i::Tagged<i::AccessorInfo> accessor) {
  return accessor->replace_on_access() || i::IsJSObject(accessor->data());
}

State read_property(const Place& place) {
  i::LookupIterator property = own_property(place);
  if (property.state() == i::LookupIterator::DATA) return {property.GetDataValue(), property.property_attributes()};
  if (property.state() != i::LookupIterator::ACCESSOR) return absent();
  State state{hold(*property.GetAccessors()), property.property_attributes()};
  if (is<i::AccessorInfo>(*state.value) && !is_ours(i::Cast<i::AccessorInfo>(*state.value)))
    state.value = hold(*i::Object::GetProperty(&property).ToHandleChecked());
  return state;
}

i::Handle<i::Object> accessor_of(const State& state, i::AccessorComponent component) {
  const i::Tagged<i::Object> function = i::Cast<i::AccessorPair>(*state.value)->get(component);
  return i::IsNull(function) ? present().value : hold(function);
}

void write_property(const Place& place, const State& state) {
  const auto object = i::Cast<i::JSObject>(place.holder);
  const bool was_fast = object->HasFastProperties();
  const auto attributes = static_cast<i::PropertyAttributes>(state.attributes);
  i::LookupIterator property = own_property(place);
  property.UpdateProtector();
  if (state.is_absent()) {
    if (property.IsFound()) property.Delete();
  } else if (is<i::AccessorPair>(*state.value)) {
    property
        .TransitionToAccessorProperty(accessor_of(state, i::ACCESSOR_GETTER), accessor_of(state, i::ACCESSOR_SETTER),
                                      attributes)
        .Check();
  } else if (is<i::AccessorInfo>(*state.value)) {
    property.TransitionToAccessorPair(state.value, attributes).Check();
  } else {
    i::JSObject::DefineOwnPropertyIgnoreAttributes(&property, state.value, attributes).Check();
  }
  if (was_fast) i::JSObject::MigrateSlowToFast(object, 0, "Fact");
}

template <class Table>
i::Handle<Table> table_of(const Place& place) {
  return i::handle(i::Cast<Table>(i::Cast<i::JSCollection>(*place.holder)->table()), engine());
}

State read_entry(const Place& place) {
  if (i::IsJSWeakCollection(*place.holder)) {
    const auto table = i::Cast<i::EphemeronHashTable>(i::Cast<i::JSWeakCollection>(*place.holder)->table());
    const i::Tagged<i::Object> value = table->Lookup(place.key);
    return i::IsAnyHole(value) ? absent() : State{hold(value)};
  }
  if (i::IsJSSet(*place.holder))
    return table_of<i::OrderedHashSet>(place)->FindEntry(engine(), *place.key).is_found() ? present() : absent();
  const auto table = table_of<i::OrderedHashMap>(place);
  const i::InternalIndex entry = table->FindEntry(engine(), *place.key);
  return entry.is_found() ? State{hold(table->ValueAt(entry))} : absent();
}

void write_entry(const Place& place, const State& state) {
  if (i::IsJSWeakCollection(*place.holder)) {
    const auto collection = i::Cast<i::JSWeakCollection>(place.holder);
    const int hash = i::Object::GetOrCreateHash(*place.key, engine()).value();
    if (state.is_absent())
      i::JSWeakCollection::Delete(collection, place.key, hash);
    else
      i::JSWeakCollection::Set(collection, place.key, state.value, hash);
    return;
  }
  const auto natives = engine()->native_context();
  const bool is_map = i::IsJSMap(*place.holder);
  const auto change = state.is_absent() ? (is_map ? natives->map_delete() : natives->set_delete())
                                        : (is_map ? natives->map_set() : natives->set_add());
  const i::DirectHandle<i::Object> arguments[] = {place.key, state.value};
  i::Execution::CallBuiltin(engine(), i::direct_handle(change, engine()), place.holder, v8::base::VectorOf(arguments))
      .Check();
}

State read_member(const Place& place) {
  const auto array = i::Cast<i::JSArray>(*place.holder);
  // Only a plain list is sure not to have it.
  if (!array->HasSmiOrObjectElements()) return present();
  const auto items = i::Cast<i::FixedArray>(array->elements());
  for (int index = 0; index < i::Smi::ToInt(array->length()); index++) {
    if (!i::IsAnyHole(items->get(index)) && i::Object::SameValue(items->get(index), *place.key)) return present();
  }
  return absent();
}

template <class Table>
void add_keys(i::Handle<Table> table, std::vector<i::Handle<i::Object>>& keys) {
  for (const i::InternalIndex entry : table->IterateEntries()) {
    if (!i::IsAnyHole(table->KeyAt(entry))) keys.push_back(hold(table->KeyAt(entry)));
  }
}

State read_contents(const Place& place) {
  std::vector<i::Handle<i::Object>> items;
  if (i::IsJSMap(*place.holder)) {
    add_keys(table_of<i::OrderedHashMap>(place), items);
  } else if (i::IsJSSet(*place.holder)) {
    add_keys(table_of<i::OrderedHashSet>(place), items);
  } else if (i::Tagged<i::NativeContext> realm; i::TryCast(*place.holder, &realm)) {
    items = {hold(i::Smi::FromInt(static_cast<int>(realm->script_context_table()->ulength().value())))};
  } else if (i::Tagged<i::JSProxy> proxy; i::TryCast(*place.holder, &proxy)) {
    items = {hold(proxy->target()), hold(proxy->handler())};
  } else {
    const auto pattern = i::Cast<i::JSRegExp>(*place.holder);
    items = {hold(pattern->data(engine())->original_source()), hold(i::Smi::FromInt(pattern->flags()))};
  }
  return {list_of(items)};
}

void write_field(i::Tagged<i::HeapObject> object, int offset, i::Tagged<i::Object> value) {
  const i::ObjectSlot field(object.address() + offset);
  field.Relaxed_Store(value);
  i::WriteBarrier::ForValue(object, i::MaybeObjectSlot(field), value, i::UPDATE_WRITE_BARRIER);
}

State read_module(i::Tagged<i::Module> module, int last_status) {
  static_assert(i::Module::kErrored < State::kAbsent);
  i::Tagged<i::SourceTextModule> source;
  return {i::TryCast(module, &source) ? hold(source->code()) : present().value,
          std::min(module->status(), last_status)};
}

bool are_same_values(i::Tagged<i::Object> one, i::Tagged<i::Object> other) {
  return one == other || (!i::IsAnyHole(one) && !i::IsAnyHole(other) && i::Object::SameValue(one, other));
}

bool are_same(const Place& place, const State& one, const State& other) {
  if (one.attributes != other.attributes) return false;
  if (are_same_values(*one.value, *other.value)) return true;
  if (place.is_list()) {
    const auto first = i::Cast<i::FixedArray>(*one.value);
    const auto second = i::Cast<i::FixedArray>(*other.value);
    return first->ulength().value() == second->ulength().value() &&
           std::ranges::all_of(std::views::iota(0U, first->ulength().value()),
                               [&](uint32_t index) { return are_same_values(first->get(index), second->get(index)); });
  }
  return is<i::AccessorPair>(*one.value) && is<i::AccessorPair>(*other.value) &&
         std::ranges::all_of(std::array{i::ACCESSOR_GETTER, i::ACCESSOR_SETTER}, [&](i::AccessorComponent component) {
           return *accessor_of(one, component) == *accessor_of(other, component);
         });
}

Fact fact_at(i::DirectHandle<i::FixedArray> list, uint32_t start) {
  const int tag = i::Smi::ToInt(list->get(start));
  const auto field = [&](uint32_t index) { return hold(list->get(start + index)); };
  return {{static_cast<Place::Kind>(tag & 0xf), i::Cast<i::HeapObject>(field(1)), field(2)},
          {field(3), (tag >> 4) & 0xf},
          {field(4), tag >> 8}};
}

}  // namespace

i::Handle<i::FixedArray> list_of(std::span<const i::Handle<i::Object>> items) {
  const auto list = engine()->factory()->NewFixedArray(static_cast<int>(items.size()));
  for (int index = 0; const auto item : items) list->set(index++, *item);
  return list;
}

std::string name_of_variable(i::Tagged<i::Context> scope, int slot) {
  const i::DirectHandle<i::ScopeInfo> names(scope->scope_info(), engine());
  for (const auto* local : i::ScopeInfo::IterateLocalNames(names)) {
    if (names->ContextHeaderLength() + local->index() == slot) return local->name()->ToStdString();
  }
  return {};
}

State read(const Place& place) {
  switch (place.kind) {
    case kProperty:
      return read_property(place);
    case kPrototype:
      return {hold(place.holder->map()->prototype()), place.holder->map()->is_extensible() ? 1 : 0};
    case kVariable:
      return {hold(*i::Context::Get(i::Cast<i::Context>(place.holder), i::Smi::ToInt(*place.key), engine()))};
    case kCell:
      return {hold(i::Cast<i::Cell>(*place.holder)->value())};
    case kEntry:
      return read_entry(place);
    case kField:
      return {hold(i::TaggedField<i::Object>::load(*place.holder, i::Smi::ToInt(*place.key)))};
    case kMember:
      return read_member(place);
    case kModule:
      return read_module(i::Cast<i::Module>(*place.holder), i::Smi::ToInt(*place.key));
    case kKeys:
      return {i::KeyAccumulator::GetKeys(engine(), i::Cast<i::JSObject>(place.holder), i::KeyCollectionMode::kOwnOnly,
                                         static_cast<i::PropertyFilter>(i::Smi::ToInt(*place.key)))
                  .ToHandleChecked()};
    case kContents:
      return read_contents(place);
  }
  std::unreachable();
}

void write(const Place& place, const State& state) {
  switch (place.kind) {
    case kProperty:
      return write_property(place, state);
    case kPrototype:
      return i::JSObject::SetPrototype(engine(), i::Cast<i::JSObject>(place.holder), state.value, false, i::kDontThrow)
          .Check();
    case kVariable:
      return i::Context::Set(i::Cast<i::Context>(place.holder), i::Smi::ToInt(*place.key), state.value, engine());
    case kCell:
      return i::Cast<i::Cell>(*place.holder)->set_value(*state.value);
    case kEntry:
      return write_entry(place, state);
    case kField:
      return write_field(*place.holder, i::Smi::ToInt(*place.key), *state.value);
    case kMember:
    case kModule:
    case kKeys:
    case kContents:
      std::unreachable();
  }
}

bool Fact::is_change() const { return !are_same(place, before, after); }

bool holds(const Fact& fact) {
  const State now = read(fact.place);
  if (are_same(fact.place, now, fact.before)) return true;
  // A lazy value that the code had made has been made by now.
  return is<i::AccessorInfo>(*fact.before.value) && are_same(fact.place, now, fact.after);
}

i::Handle<i::FixedArray> make_list(std::span<const Fact> facts) {
  const auto list = engine()->factory()->NewFixedArray(static_cast<int>(facts.size() * kFields));
  for (int index = 0; const auto& [place, before, after] : facts) {
    list->set(index++,
              i::Smi::FromInt(std::to_underlying(place.kind) | (before.attributes << 4) | (after.attributes << 8)));
    for (const auto field : {i::Handle<i::Object>(place.holder), place.key, before.value, after.value})
      list->set(index++, *field);
  }
  return list;
}

std::optional<Fact> first_that_fails(i::DirectHandle<i::FixedArray> list) {
  for (uint32_t start = 0; start < list->ulength().value(); start += kFields) {
    if (const i::HandleScope handles(engine()); holds(fact_at(list, start))) continue;
    return fact_at(list, start);
  }
  return std::nullopt;
}

void make_changes(i::DirectHandle<i::FixedArray> list) {
  for (uint32_t start = 0; start < list->ulength().value(); start += kFields) {
    const i::HandleScope handles(engine());
    const Fact fact = fact_at(list, start);
    if (fact.is_change()) write(fact.place, fact.after);
  }
}

}  // namespace evpack::facts
