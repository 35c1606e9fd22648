#include "runtime/engine/evaluation/unknown_places.h"

#include <src/objects/contexts-inl.h>
#include <src/objects/js-generator-inl.h>
#include <src/objects/lookup-inl.h>
#include <src/objects/scope-info-inl.h>

#include "runtime/binding/convert.h"
#include "runtime/engine/bindings/resumption.h"

namespace evpack::proof {
namespace {

// `arguments` can read a parameter of a sloppy function without naming it.
bool is_aliased(i::Tagged<i::ScopeInfo> scope, int slot) {
  return i::is_sloppy(scope->language_mode()) && scope->ContextLocalIsParameter(slot - scope->ContextHeaderLength());
}

bool is_ordinary(i::Tagged<i::Object> value) {
  if (!i::IsJSObject(value)) return false;
  const auto map = i::Cast<i::JSObject>(value)->map();
  return (map->instance_type() == i::JS_OBJECT_TYPE || i::IsJSFunction(value)) && map->is_extensible() &&
         !map->is_prototype_map();
}

// Leaves no map that describes the accessor, because a snapshot cannot hold its function.
void make_data_property(i::DirectHandle<i::JSObject> object, i::DirectHandle<i::Name> name,
                        i::DirectHandle<i::Object> value) {
  const bool was_fast = object->HasFastProperties();
  i::JSObject::NormalizeProperties(engine(), object, i::KEEP_INOBJECT_PROPERTIES, 0, /*use_cache=*/false, "Unknown");
  i::LookupIterator property(engine(), object, name, i::LookupIterator::OWN);
  property.ReconfigureDataProperty(value, property.property_attributes());
  if (was_fast) i::JSObject::MigrateSlowToFast(object, 0, "Unknown");
}

}  // namespace

UnknownPlaces::UnknownPlaces(v8::Local<v8::Value> prototype, v8::AccessorNameGetterCallback on_read)
    : prototype_(isolate(), prototype), on_read_(on_read) {}

bool UnknownPlaces::is_unknown(i::Tagged<i::Object> value) const {
  return !i::IsAnyHole(value) && i::IsJSObject(value) &&
         i::Cast<i::JSObject>(value)->map()->prototype() == *open<i::Object>(prototype_);
}

bool UnknownPlaces::add_variable(i::Tagged<i::Context> scope, int index) {
  const std::string name = facts::name_of_variable(scope, index);
  // Other scripts read a script's variables as globals.
  if (name.empty() || is_aliased(scope->scope_info(), index) || scope->scope_info()->is_script_scope()) return false;
  const auto is_same = [&](const Variable& known) {
    return known.index == index && *open<i::Context>(known.scope) == scope;
  };
  if (std::ranges::none_of(variables_, is_same)) variables_.push_back({keep(scope), index});
  indices_.insert(index);
  names_.insert(name);
  return true;
}

bool UnknownPlaces::loads_unknown(const Instruction& load) const {
  return indices_.contains(load.scope_slot()) &&
         is_unknown(*i::Context::Get(i::handle(load.scope(), engine()), load.scope_slot(), engine()));
}

void UnknownPlaces::add_generator(i::Tagged<i::Object> generator) {
  const auto is_same = [&](const auto& known) { return *open<i::Object>(known) == generator; };
  if (std::ranges::none_of(generators_, is_same)) generators_.push_back(keep(generator));
}

bool UnknownPlaces::store_property(const Instruction& store, i::Handle<i::Object> unknown) {
  const auto key = store.bytecode() == Bytecode::kSetKeyedProperty ? store.value(1) : store.constant(1);
  size_t element = 0;
  if (!is_ordinary(store.value(0)) || !i::IsString(key) || i::Cast<i::String>(key)->AsIntegerIndex(&element))
    return false;
  const i::DirectHandle<i::JSObject> object(i::Cast<i::JSObject>(store.value(0)), engine());
  const i::DirectHandle<i::String> name =
      engine()->factory()->InternalizeString(i::handle(i::Cast<i::String>(key), engine()));
  const bool defines = store.bytecode() == Bytecode::kDefineNamedOwnProperty;
  const i::LookupIterator old(engine(), object, name,
                              defines ? i::LookupIterator::OWN : i::LookupIterator::PROTOTYPE_CHAIN);
  if (old.IsFound() && (old.state() != i::LookupIterator::DATA || old.property_attributes() != i::NONE)) return false;
  add_property(v8::Utils::ToLocal(object), v8::Utils::ToLocal(name), to_local(*unknown), v8::None);
  return true;
}

void UnknownPlaces::add_property(v8::Local<v8::Object> object, v8::Local<v8::String> name, v8::Local<v8::Value> unknown,
                                 v8::PropertyAttribute attributes) {
  object->SetNativeDataProperty(context(), name, on_read_, nullptr, unknown, attributes).Check();
  properties_.push_back({{isolate(), object}, {isolate(), name}, {isolate(), unknown}});
}

void UnknownPlaces::add_list(i::Tagged<i::FixedArray> list) {
  for (uint32_t index = 0; index < list->ulength().value(); index++) {
    const i::Tagged<i::Object> item = list->get(index);
    if (!i::IsAnyHole(item) && i::IsAccessorInfo(item) && is_unknown(i::Cast<i::AccessorInfo>(item)->data()))
      list->set(index, i::Cast<i::AccessorInfo>(item)->data());
  }
  lists_.push_back(keep(list));
}

bool UnknownPlaces::reopen() {
  const auto saved = i::Cast<i::FixedArray>(v8::Utils::OpenHandle(*context()->GetEmbedderDataV2(kUnknownPlacesSlot)));
  for (uint32_t start = 0; start < saved->ulength().value(); start += kFieldsOfUnknownPlace) {
    const i::Tagged<i::Object> holder = saved->get(start);
    if (i::IsContext(holder)) {
      add_variable(i::Cast<i::Context>(holder), i::Smi::ToInt(saved->get(start + 1)));
    } else if (i::IsFixedArray(holder)) {
      if (lists_.empty() || *open<i::Object>(lists_.back()) != holder) lists_.push_back(keep(holder));
    } else {
      const auto object = to_local(holder).As<v8::Object>();
      const auto name = to_local(saved->get(start + 1)).As<v8::String>();
      const v8::Local<v8::Value> unknown = to_local(saved->get(start + 2));
      // The process's id has one of this tracker's own by now.
      if (!check(object->HasRealNamedCallbackProperty(context(), name)))
        add_property(object, name, unknown, check(object->GetPropertyAttributes(context(), name)));
    }
  }
  return !variables_.empty();
}

void UnknownPlaces::forget_since(const Mark& mark) {
  variables_.resize(mark.variables);
  generators_.resize(mark.generators);
  properties_.resize(mark.properties);
}

bool UnknownPlaces::save() {
  std::vector<i::Handle<i::Object>> places;
  const auto add = [&](i::DirectHandle<i::Object> holder, i::Tagged<i::Object> key, i::Tagged<i::Object> value) {
    if (!is_unknown(value)) return;
    const i::Handle<i::JSObject> unknown(i::Cast<i::JSObject>(value), engine());
    places.insert(places.end(), {i::handle(*holder, engine()), i::handle(key, engine()), unknown});
    places.push_back(
        i::JSReceiver::GetDataProperty(engine(), unknown, engine()->factory()->InternalizeUtf8String("subtree")));
  };
  for (const auto& [kept, index] : variables_) {
    const auto scope = open<i::Context>(kept);
    add(scope, i::Smi::FromInt(index), *i::Context::Get(scope, index, engine()));
  }
  for (const auto& kept : generators_) {
    const auto generator = open<i::JSGeneratorObject>(kept);
    if (generator->is_suspended()) lists_.push_back(keep(generator->parameters_and_registers()));
  }
  for (const auto& kept : lists_) {
    const auto list = open<i::FixedArray>(kept);
    for (uint32_t index = 0; index < list->ulength().value(); index++)
      add(list, i::Smi::FromInt(static_cast<int>(index)), list->get(index));
  }
  for (const Property& kept : properties_) {
    const auto object = open<i::JSObject>(kept.object);
    const auto name = open<i::Name>(kept.name);
    const auto unknown = open<i::Object>(kept.unknown);
    const i::LookupIterator now(engine(), object, name, i::LookupIterator::OWN);
    if (now.state() != i::LookupIterator::ACCESSOR || !i::IsAccessorInfo(*now.GetAccessors()) ||
        i::Cast<i::AccessorInfo>(now.GetAccessors())->data() != *unknown) {
      continue;
    }
    // Object.isFrozen() would have overlooked that it is writable.
    if (!object->map()->is_extensible() && !now.IsReadOnly()) return false;
    make_data_property(object, name, unknown);
    add(object, *name, *unknown);
  }
  save_list(kUnknownPlacesSlot, places);
  return true;
}

}  // namespace evpack::proof
