#include "runtime/engine/evaluation/footprint.h"

#include <src/objects/instance-type-checker.h>
#include <src/objects/js-proxy-inl.h>
#include <src/objects/lookup-inl.h>
#include <src/objects/module-inl.h>

#include <algorithm>

#include "runtime/engine/evaluation/frames.h"

namespace evpack::proof {
namespace {

using enum facts::Place::Kind;
using facts::Fact;
using facts::Place;

// Checking this many takes about ten milliseconds.
constexpr size_t kMostFacts = 200'000;

bool is_receiver(Any value) { return !i::IsAnyHole(*value) && i::IsJSReceiver(*value); }

// The global object is reached through a proxy of V8's, which has no properties.
Any behind_global_proxy(Any value) {
  return i::IsJSGlobalProxy(*value) ? hold(i::Cast<i::JSObject>(*value)->map()->prototype()) : value;
}

// process.env, whose reads go to the sandbox.
bool has_interceptor(Any object) { return i::Cast<i::JSReceiver>(*object)->map()->has_named_interceptor(); }

bool has_contents(Any object) { return i::IsJSMap(*object) || i::IsJSSet(*object) || i::IsJSRegExp(*object); }

// Whether properties and contents are all that can change in it.
bool is_transparent(i::Handle<i::JSObject> object) {
  const i::InstanceType type = object->map()->instance_type();
  // V8 gives some of its prototypes types of their own.
  const bool is_prototype = type >= i::JS_ARRAY_ITERATOR_PROTOTYPE_TYPE && type <= i::JS_TYPED_ARRAY_PROTOTYPE_TYPE;
  return is_prototype || has_contents(object) || i::IsJSFunctionOrBoundFunctionOrWrappedFunction(*object) ||
         std::ranges::contains(
             std::array{i::JS_OBJECT_TYPE, i::JS_ARRAY_TYPE, i::JS_ERROR_TYPE, i::JS_ARGUMENTS_OBJECT_TYPE,
                        i::JS_PRIMITIVE_WRAPPER_TYPE, i::JS_GLOBAL_OBJECT_TYPE, i::JS_API_OBJECT_TYPE},
             type);
}

// What a cache is made of, as against what it leads to.
bool is_container(Any value) {
  if (!is_receiver(value)) return false;
  const auto map = i::Cast<i::JSReceiver>(*value)->map();
  const bool is_literal = map->prototype() == engine()->native_context()->initial_object_prototype();
  return i::IsJSMap(*value) || i::IsJSArray(*value) || (map->instance_type() == i::JS_OBJECT_TYPE && is_literal);
}

// With a key that is the same object whenever it is the same key.
Place place_of(Place::Kind kind, Any holder, Any key = hold(i::Smi::zero())) {
  if (kind == kProperty && !i::IsSymbol(*key) && !(i::IsSmi(*key) && i::Smi::ToInt(*key) >= 0)) {
    i::PropertyKey parsed(engine(), key);
    const bool is_small = parsed.is_element() && i::Smi::IsValid(parsed.index());
    key = is_small ? hold(i::Smi::FromInt(static_cast<int>(parsed.index()))) : hold(*parsed.GetName(engine()));
  }
  if (i::IsString(*key)) key = hold(*engine()->factory()->InternalizeString(i::Cast<i::String>(key)));
  return {kind, i::Cast<i::HeapObject>(holder), key};
}

// The list in which a property or an entry has its turn.
std::optional<Place::Kind> list_kind_of(const Place& place) {
  if (place.kind == kProperty && !(i::IsSymbol(*place.key) && i::Cast<i::Symbol>(*place.key)->IsAnyPrivate()))
    return kKeys;
  if (place.kind == kEntry && !i::IsJSWeakCollection(*place.holder)) return kContents;
  return std::nullopt;
}

Place::Kind item_kind_of(const Place& list) { return list.kind == kKeys ? kProperty : kEntry; }

std::vector<Any> items_of(const facts::State& list) {
  const auto items = i::Cast<i::FixedArray>(*list.value);
  std::vector<Any> held;
  for (uint32_t index = 0; index < items->ulength().value(); index++) held.push_back(hold(items->get(index)));
  return held;
}

// Without the keys of an array, which may be many.
std::vector<Any> objects_in(i::Handle<i::JSObject> object) {
  std::vector<Any> values;
  if (i::IsJSArray(*object) && object->HasFastElements()) {
    if (object->HasObjectElements()) values = items_of({hold(object->elements())});
  } else if (!i::IsJSTypedArray(*object)) {
    for (const Any key : items_of(facts::read(place_of(kKeys, object))))
      values.push_back(facts::read({kProperty, object, key}).value);
  }
  if (i::IsJSMap(*object) || i::IsJSSet(*object)) {
    for (const Any key : items_of(facts::read({kContents, object})))
      values.insert(values.end(), {key, facts::read({kEntry, object, key}).value});
  }
  std::erase_if(values, std::not_fn(is_receiver));
  return values;
}

}  // namespace

bool is_builtin_closure(i::Tagged<i::Object> value) {
  if (i::IsAnyHole(value)) return false;
  if (i::IsJSBoundFunction(value))
    return is_builtin_closure(i::Cast<i::JSBoundFunction>(value)->bound_target_function());
  i::Tagged<i::JSFunction> function;
  return i::TryCast(value, &function) && function->shared()->HasBuiltinId() && !i::IsNativeContext(function->context());
}

void KeptFacts::undo_changes() {
  for (Fact& fact : list | std::views::reverse) {
    const i::HandleScope scope(engine());
    // V8 keeps what it has worked out in a module, such as its namespace, whoever asks for that.
    if (fact.place.kind == kField) fact.after.value = handles->NewHandle(facts::read(fact.place).value);
    if (fact.is_change()) facts::write(fact.place, fact.before);
  }
  std::erase_if(list, [](const Fact& fact) { return fact.place.kind == kField && !fact.is_change(); });
}

uint64_t Footprint::identity_of(Any value) {
  const uint64_t identity = new_objects_.identity_of(*value);
  if (alive_.insert(identity).second) facts_.handles->NewHandle(value);
  return identity;
}

Footprint::Role Footprint::role_of(Any object) {
  const auto found = roles_.find(identity_of(object));
  return found == roles_.end() ? Role::kOrdinary : found->second;
}

bool Footprint::is_shared(Any value) const {
  return i::IsHeapObject(*value) && !i::IsAnyHole(*value) && !new_objects_.contains(i::Cast<i::HeapObject>(*value)) &&
         !i::IsPrimitive(*value);
}

bool Footprint::has_keys_of(Any object) { return is_shared(object) && find(place_of(kKeys, object)) != nullptr; }

void Footprint::refuse(const Need& cause) { sandbox->engine_needs_launch(cause); }

Footprint::Identity Footprint::identity_of(const Place& place) {
  return {place.kind, identity_of(place.holder), identity_of(place.key)};
}

Fact* Footprint::find(const Place& place) {
  const auto found = numbers_.find(identity_of(place));
  return found == numbers_.end() ? nullptr : &facts_.list[found->second];
}

void Footprint::note(const Place& place) {
  if (numbers_.contains(identity_of(place))) return;
  // Once all of an object's keys are noted, any other has been added since.
  const std::optional<Kind> list = list_kind_of(place);
  if (list && find(place_of(*list, place.holder)) != nullptr)
    return add(place, {engine()->factory()->undefined_value(), facts::State::kAbsent});
  add(place, new_objects_.as_old([&] { return facts::read(place); }));
}

void Footprint::add(const Place& place, facts::State state) {
  const Role role = role_of(place.holder);
  const bool is_held = place.kind == kProperty || place.kind == kEntry;
  if (role == Role::kCache && is_held && is_container(state.value)) mark_cache(state.value);
  const bool is_about_items =
      place.kind == kKeys || (place.kind == kProperty && (i::IsSmi(*place.key) || !state.is_absent()));
  if (role == Role::kUnfilled && is_about_items) refuse("process.argv");
  if (is_builtin_closure(*state.value)) refuse("a promise or a proxy of an earlier module's");
  if (facts_.list.size() == kMostFacts) refuse("too much of earlier modules");

  i::PersistentHandles& kept = *facts_.handles;
  state.value = kept.NewHandle(state.value);
  numbers_.emplace(identity_of(place), facts_.list.size());
  facts_.list.push_back({{place.kind, kept.NewHandle(place.holder), kept.NewHandle(place.key)}, state, state});
}

void Footprint::use(Kind kind, Any holder, Any key) {
  // A namespace never changes. It shows the cells of its module.
  if (i::Tagged<i::JSModuleNamespace> exports; i::TryCast(*holder, &exports)) {
    if (kind == kProperty) use_export(i::handle(exports->module(), engine()), key);
  } else if (is_shared(holder)) {
    note(place_of(kind, holder, key));
  }
}

void Footprint::use_export(i::Handle<i::Module> module, Any name) {
  if (i::IsSymbol(*name)) return;
  const Any text = hold(*i::Object::ToString(engine(), name).ToHandleChecked());
  const Any cell = hold(module->exports()->Lookup(text));
  if (!i::IsAnyHole(*cell) && i::IsCell(*cell)) use(kCell, cell);
}

// Null at the end. A proxy's traps are JavaScript, and without one it goes to its target.
Any Footprint::next_in_chain(Any object) {
  if (!i::IsJSProxy(*object)) {
    use(kPrototype, object);
    return behind_global_proxy(hold(i::Cast<i::JSObject>(*object)->map()->prototype()));
  }
  use(kContents, object);
  use_whole(hold(i::Cast<i::JSProxy>(*object)->handler()));
  return behind_global_proxy(hold(i::Cast<i::JSProxy>(*object)->target()));
}

void Footprint::use_own_property(Any object, Any key) {
  if (!is_receiver(object)) return;
  object = behind_global_proxy(object);
  if (i::IsJSProxy(*object) || is_receiver(key)) return use_property(object, key);
  if (!has_interceptor(object)) use(kProperty, object, key);
}

void Footprint::use_property(Any receiver, Any key) {
  if (i::IsAnyHole(*receiver) || i::IsNullOrUndefined(*receiver)) return;
  if (is_receiver(key)) {
    use_as_primitive(key);
    return use_whole(receiver);
  }
  // An element of a new array or of a text is the usual case, and no intrinsic has any.
  if (i::IsSmi(*key) && !is_shared(receiver) &&
      (i::IsString(*receiver) || i::IsJSArray(*receiver) || i::IsJSTypedArray(*receiver))) {
    return;
  }
  Any object = is_receiver(receiver)
                   ? behind_global_proxy(receiver)
                   : hold(i::Object::ToObject(engine(), receiver).ToHandleChecked()->map()->prototype());
  for (; is_receiver(object); object = next_in_chain(object)) {
    if (i::IsJSProxy(*object) || has_interceptor(object)) continue;
    use(kProperty, object, key);
    if (i::IsJSModuleNamespace(*object)) return;
    const i::LookupIterator own(engine(), i::Cast<i::JSObject>(object), i::PropertyKey(engine(), key),
                                i::LookupIterator::OWN_SKIP_INTERCEPTOR);
    if (own.IsFound()) return;
  }
}

void Footprint::use_prototypes(Any object) {
  if (!is_receiver(object)) return;
  for (object = behind_global_proxy(object); is_receiver(object);) object = next_in_chain(object);
}

void Footprint::use_entry(Any collection, Any key) {
  if (!is_shared(collection)) return;
  if (i::IsJSWeakCollection(*collection)) {
    // Nobody else can ask for a new key.
    if (is_shared(key) || i::IsSymbol(*key)) use(kEntry, collection, key);
  } else if (i::IsHeapNumber(*key) || i::IsBigInt(*key)) {
    refuse("a large number as a key of an earlier module's");
  } else if (i::IsJSMap(*collection) || i::IsJSSet(*collection)) {
    use(kEntry, collection, key);
  }
}

void Footprint::use_as_primitive(Any value) {
  if (!is_receiver(value)) return;
  i::Factory& names = *engine()->factory();
  absl::flat_hash_set<uint64_t> arrays;
  for (std::vector<Any> pending{value}; !pending.empty();) {
    const Any object = pending.back();
    pending.pop_back();
    for (const Any key :
         std::initializer_list<Any>{names.to_primitive_symbol(), names.valueOf_string(), names.toString_string()})
      use_property(object, key);
    // V8 joins an array without calling anything.
    if (!i::IsJSArray(*object) || !arrays.insert(identity_of(object)).second) continue;
    use_whole(object);
    pending.append_range(objects_in(i::Cast<i::JSArray>(object)));
  }
}

// As it was before the code added any keys.
void Footprint::use_list(const Place& list) {
  if (find(list) != nullptr) return;
  std::vector<Any> items = items_of(facts::read(list));
  if (list.kind == kKeys || !i::IsJSRegExp(*list.holder)) {
    for (const Any key : items) {
      if (list.kind == kContents) use_entry(list.holder, key);
      if (list.kind == kKeys && *list.key == i::Smi::zero()) use(kProperty, list.holder, key);
    }
    std::erase_if(items, [&](Any key) {
      const Fact* item = find(place_of(item_kind_of(list), list.holder, key));
      return item != nullptr && item->before.is_absent();
    });
  }
  add(list, {facts::list_of(items)});
}

void Footprint::use_enumerable_keys(Any object) {
  const bool is_plain =
      is_receiver(object) && i::Cast<i::JSReceiver>(*object)->map()->instance_type() == i::JS_OBJECT_TYPE;
  if (!is_plain) return use_whole(object);
  if (is_shared(object)) use_list(place_of(kKeys, object, hold(i::Smi::FromInt(i::ENUMERABLE_STRINGS))));
}

void Footprint::use_all_of(i::Handle<i::JSObject> object) {
  // A buffer for passing bytes to a binding.
  if ((i::IsJSArrayBufferView(*object) || i::IsJSArrayBuffer(*object)) && role_of(object) == Role::kCache) return;
  if (!is_transparent(object))
    return refuse(
        {Need::Kind::kOther, "an earlier module's " + text_of(*i::JSReceiver::GetConstructorName(engine(), object))});
  use_list(place_of(kKeys, object));
  if (has_contents(object)) use_list(place_of(kContents, object));
}

void Footprint::use_whole(Any value, int depth) {
  Depths seen;
  use_whole(value, depth, seen);
}

void Footprint::use_whole(Any value, int depth, Depths& seen) {
  if (!is_receiver(value)) return;
  value = behind_global_proxy(value);
  if (depth > 1) {
    int& deepest = seen[identity_of(value)];
    if (deepest >= depth || deepest > 2) return;
    deepest = depth;
  }
  bool is_own = true;
  for (Any object = value; is_receiver(object); object = next_in_chain(object)) {
    if (i::IsJSProxy(*object) || has_interceptor(object)) continue;
    const bool is_first = std::exchange(is_own, false);
    if (i::IsJSModuleNamespace(*object)) return use_namespace(i::Cast<i::JSModuleNamespace>(object), depth, seen);
    if (is_shared(object) && (is_first || role_of(object) != Role::kIntrinsic))
      use_all_of(i::Cast<i::JSObject>(object));
    if (!is_first || depth == 1 || i::IsJSFunction(*object)) continue;
    for (const Any inner : objects_in(i::Cast<i::JSObject>(object))) {
      const i::HandleScope scope(engine());
      use_whole(inner, depth - 1, seen);
    }
  }
}

void Footprint::use_namespace(i::Handle<i::JSModuleNamespace> exports, int depth, Depths& seen) {
  for (const Any name : items_of(facts::read(place_of(kKeys, exports)))) {
    use(kProperty, exports, name);
    if (depth == 1 || !i::IsString(*name)) continue;
    const i::Tagged<i::Object> cell = exports->module()->exports()->Lookup(name);
    use_whole(hold(i::Cast<i::Cell>(cell)->value()), depth - 1, seen);
  }
}

void Footprint::change_property(Any receiver, Any key, bool is_own) {
  if (is_own)
    use_own_property(receiver, key);
  else
    use_property(receiver, key);
  if (!is_receiver(receiver) || !is_shared(receiver)) return;
  if (!i::IsJSProxy(*receiver)) use(kPrototype, behind_global_proxy(receiver));
  // Its length and its elements change one another.
  if (i::IsJSArray(*receiver)) use_whole(receiver);
  if (i::IsJSError(*receiver)) refuse("an earlier module's error");
}

// Undoing that would put the key last.
void Footprint::remove(Kind kind, Any holder, Any key) {
  if (!is_receiver(holder)) return;
  if (i::IsJSProxy(*holder)) return remove(kind, next_in_chain(holder), key);
  holder = behind_global_proxy(holder);
  if (!is_shared(holder) || has_interceptor(holder)) return;
  kind == kEntry ? use_entry(holder, key) : use_own_property(holder, key);
  if (role_of(holder) == Role::kCache || role_of(holder) == Role::kUnordered || i::IsJSWeakCollection(*holder)) return;
  const Fact* fact = kind == kProperty && is_receiver(key) ? nullptr : find(place_of(kind, holder, key));
  if (fact == nullptr || !fact->before.is_absent()) refuse("the removal of a key from an earlier module's object");
}

// The facts about keys that the code has added, in the order that those have now.
std::vector<size_t> Footprint::additions() {
  std::vector<Place> lists;
  absl::flat_hash_set<Identity> listed;
  for (const auto& [place, before, after] : facts_.list) {
    std::optional<Kind> kind =
        before.is_absent() && !facts::read(place).is_absent() ? list_kind_of(place) : std::nullopt;
    if (place.kind == kKeys || (place.kind == kContents && i::IsJSCollection(*place.holder))) kind = place.kind;
    if (kind && listed.insert(identity_of(place_of(*kind, place.holder))).second)
      lists.push_back(place_of(*kind, place.holder));
  }
  std::vector<size_t> added;
  for (const Place& list : lists) {
    const i::HandleScope scope(engine());
    const bool is_whole = find(list) != nullptr;
    for (const Any key : items_of(facts::read(list))) {
      const Place place = place_of(item_kind_of(list), list.holder, key);
      if (is_whole) note(place);
      if (const Fact* fact = find(place); fact != nullptr && fact->before.is_absent())
        added.push_back(fact - facts_.list.data());
    }
  }
  return added;
}

KeptFacts Footprint::finish() && {
  const i::HandleScope scope(engine());
  const std::vector<size_t> added = additions();
  const absl::flat_hash_set<size_t> is_added(added.begin(), added.end());
  std::vector<size_t> order(std::from_range, std::views::iota(size_t{0}, facts_.list.size()));
  std::erase_if(order, [&](size_t number) { return is_added.contains(number); });
  order.append_range(added);

  KeptFacts caches;
  std::vector<Fact> kept;
  for (const size_t number : order) {
    Fact& fact = facts_.list[number];
    if (!fact.place.is_only_read()) {
      fact.after = facts::read(fact.place);
      fact.after.value = facts_.handles->NewHandle(fact.after.value);
    }
    const bool is_sure = is_receiver(fact.place.key) && !is_shared(fact.place.key) && !fact.is_change();
    if (!is_sure) (role_of(fact.place.holder) == Role::kCache ? caches.list : kept).push_back(fact);
  }
  caches.undo_changes();
  facts_.list = std::move(kept);
  return std::move(facts_);
}

}  // namespace evpack::proof
