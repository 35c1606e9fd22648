#include "runtime/engine/evaluation/builtin_uses.h"

#include <src/objects/js-function-inl.h>
#include <src/objects/js-generator-inl.h>
#include <src/objects/templates-inl.h>

#include "runtime/binding/registry.h"
#include "runtime/core/lazy_properties.h"
#include "runtime/engine/evaluation/module_uses.h"

namespace evpack::proof {
namespace {

using enum i::Builtin;
using Kind = Footprint::Kind;

// Bindings whose names start so look only at their arguments. The others keep state, or run code out of our sight.
constexpr std::string_view kPlainBindings[] = {
    "buffer.",     "commonjs.",   "core.allocate", "core.arch",    "core.defineLazy",
    "core.error",  "core.extras", "core.is",       "core.machine", "core.now",
    "core.open",   "core.time",   "crypto_",       "environment.", "export_names.",
    "form.",       "fs_",         "http",          "ip.",          "options.",
    "os.",         "process.",    "resolver.",     "sandbox.",     "text.",
    "typescript.", "url.",        "util.",         "versions.",    "zlib."};
constexpr std::string_view kTypeTests[] = {"util.kindOf", "util.isAsyncFunction", "util.isGeneratorFunction"};

i::Factory& names() { return *engine()->factory(); }

void use_inputs(const BuiltinCall& call, Footprint& footprint, int depth = 1) {
  for (const Any input : call.inputs) footprint.use_whole(input, depth);
}

void note_binding(const BuiltinCall& call, Footprint& footprint) {
  const i::Address callback = call.function->api_func_data()->callback(engine());
  const std::string name = name_of_binding(reinterpret_cast<v8::FunctionCallback>(callback));
  if (std::ranges::contains(kTypeTests, name)) return;
  if (name.starts_with("esm.")) return note_module_uses(name.substr(name.find('.') + 1), call, footprint);
  if (name == "core.watchLazy") {
    return footprint.change_property(call.argument(0), v8::Utils::OpenHandle(*made_values_name()), true);
  }
  const auto is_its_start = [&](std::string_view start) { return name.starts_with(start); };
  if (name == "util.stackFrames" || (!name.empty() && std::ranges::none_of(kPlainBindings, is_its_start)))
    return footprint.refuse({Need::Kind::kEffect, name});
  // Those that V8 itself makes so are WebAssembly's.
  if (name.empty() && call.function->Name()->length() > 0) return footprint.refuse("WebAssembly");
  // The receiver of a binding is only its module.
  for (const Any input : call.inputs | std::views::drop(1)) footprint.use_whole(input);
}

void refuse_if_shared(Any object, Footprint& footprint) {
  if (footprint.is_shared(object)) footprint.refuse("a change to an earlier module's object that cannot be undone");
}

// A text that an array lacks is all that has to be checked of it.
void note_search(const BuiltinCall& call, Footprint& footprint) {
  const Any array = call.receiver();
  const Any text = call.argument(0);
  if (i::IsJSArray(*array) && i::IsString(*text) &&
      facts::read({Kind::kMember, i::Cast<i::JSArray>(array), text}).is_absent() && !footprint.has_keys_of(array)) {
    return footprint.use(Kind::kMember, array, text);
  }
  footprint.use_whole(array);
}

}  // namespace

// By default a builtin may read all of its receiver and its arguments, and of the objects in those only what it takes
// to make an array into text. The cases are those that read further, and those that read much less and are often given
// a module's exports or the global object.
void note_uses(const BuiltinCall& call, Footprint& footprint) {
  if (call.function->IsApiFunction()) return note_binding(call, footprint);
  const Any receiver = call.receiver();
  const Any first = call.argument(0);
  const Any second = call.argument(1);
  // clang-format off
  switch (call.function->builtin_id()) {
    case kFunctionPrototypeCall: case kFunctionPrototypeToString: case kArrayIsArray: case kObjectIs:
    case kObjectConstructor: case kBooleanConstructor: case kProxyConstructor: case kObjectPrototypeValueOf:
    case kArrayBufferIsView: case kWeakRefConstructor: case kWeakRefDeref:
      return;
    case kGeneratorPrototypeNext:
      // V8 runs an ES module so, and module_uses.cc has noted that.
      if (i::IsJSGeneratorObject(*receiver) && i::IsModule(i::Cast<i::JSGeneratorObject>(*receiver)->function()->shared()->kind()))
        return;
      return footprint.use_whole(receiver);
    case kArrayPrototypePush: case kArrayPrototypeUnshift: case kArrayPrototypeSplice:
      return footprint.use_whole(receiver);
    case kArrayIncludes: case kArrayIndexOf:
      return note_search(call, footprint);
    case kFunctionPrototypeApply:
      return footprint.use_whole(second);
    case kReflectApply:
      return footprint.use_whole(call.argument(2));
    case kReflectConstruct:
      footprint.use_property(call.inputs.size() > 3 ? call.argument(2) : first, names().prototype_string());
      return footprint.use_whole(second);
    case kFastFunctionPrototypeBind:
      footprint.use_prototypes(receiver);
      footprint.use_property(receiver, names().length_string());
      return footprint.use_property(receiver, names().name_string());
    case kObjectDefineProperty: case kReflectDefineProperty:
      footprint.change_property(first, second, true);
      return footprint.use_whole(call.argument(2));
    case kObjectGetOwnPropertyDescriptor: case kReflectGetOwnPropertyDescriptor: case kObjectHasOwn:
      return footprint.use_own_property(first, second);
    case kObjectPrototypeHasOwnProperty: case kObjectPrototypePropertyIsEnumerable:
      return footprint.use_own_property(receiver, first);
    case kObjectKeys:
      return footprint.use_enumerable_keys(first);
    case kReflectGet: case kReflectHas:
      return footprint.use_property(first, second);
    case kReflectDeleteProperty:
      return footprint.remove(Kind::kProperty, first, second);
    case kObjectPrototypeToString:
      return footprint.use_property(receiver, names().to_string_tag_symbol());
    case kObjectGetPrototypeOf: case kReflectGetPrototypeOf: case kObjectSetPrototypeOf: case kReflectSetPrototypeOf:
    case kObjectPrototypeGetProto: case kObjectPrototypeSetProto: case kObjectPrototypeIsPrototypeOf:
    case kObjectIsExtensible: case kReflectIsExtensible:
      for (const Any input : call.inputs) footprint.use_prototypes(input);
      return;
    case kMapPrototypeGet: case kMapPrototypeHas: case kMapPrototypeSet: case kSetPrototypeHas: case kSetPrototypeAdd:
    case kWeakMapPrototypeGet: case kWeakMapPrototypeHas: case kWeakMapPrototypeSet: case kWeakSetPrototypeHas:
    case kWeakSetPrototypeAdd:
      return footprint.use_entry(receiver, first);
    case kMapPrototypeDelete: case kSetPrototypeDelete: case kWeakMapPrototypeDelete: case kWeakSetPrototypeDelete:
      return footprint.remove(Kind::kEntry, receiver, first);
    case kMapPrototypeClear: case kSetPrototypeClear: case kRegExpPrototypeCompile:
      return refuse_if_shared(receiver, footprint);
    case kObjectFreeze: case kObjectSeal: case kObjectPreventExtensions: case kReflectPreventExtensions:
      if (i::IsJSObject(*first) && footprint.is_shared(first) &&
          i::JSObject::TestIntegrityLevel(engine(), i::Cast<i::JSObject>(first), i::FROZEN).FromJust()) {
        return;
      }
      // A proxy would pass it on.
      if (i::IsJSProxy(*first)) return footprint.refuse("a proxy that is sealed");
      return refuse_if_shared(first, footprint);
    case kErrorCaptureStackTrace:
      refuse_if_shared(first, footprint);
      [[fallthrough]];
    case kErrorConstructor: case kAggregateErrorConstructor:
      footprint.use_property(engine()->error_function(), names().stackTraceLimit_string());
      footprint.use_whole(first);
      return footprint.use_whole(second);
    case kObjectCreate:
      return footprint.use_whole(second, 2);
    case kObjectDefineProperties:
      footprint.use_whole(first);
      return footprint.use_whole(second, 2);
    case kArrayPrototypeJoin: case kArrayPrototypeToString: case kArrayPrototypeToLocaleString:
      footprint.use_as_primitive(receiver);
      [[fallthrough]];
    case kObjectFromEntries: case kMapConstructor: case kWeakMapConstructor: case kStringRaw: case kPromiseAll:
    case kPromiseAllSettled: case kPromiseAny: case kPromiseRace:
      return use_inputs(call, footprint, 2);
    case kArrayPrototypeSort: case kArrayPrototypeToSorted:
      if (i::IsUndefined(*first)) footprint.use_as_primitive(receiver);
      return use_inputs(call, footprint);
    case kArrayPrototypeConcat: case kArrayFrom: case kSetConstructor:
      return use_inputs(call, footprint);
    case kJsonStringify: case kArrayPrototypeFlat:
      return use_inputs(call, footprint, Footprint::kAnyDepth);
    default:
      for (const Any argument : call.inputs | std::views::drop(1)) {
        if (i::IsJSArray(*argument)) footprint.use_as_primitive(argument);
      }
      return use_inputs(call, footprint);
  }
  // clang-format on
}

bool reads_results(const BuiltinCall& call) {
  constexpr i::Builtin kReaders[] = {kJsonStringify,     kArrayPrototypeFlatMap, kIteratorPrototypeFlatMap,
                                     kObjectFromEntries, kMapConstructor,        kWeakMapConstructor};
  return call.function->HasBuiltinId() && std::ranges::contains(kReaders, call.function->builtin_id());
}

std::vector<Any> intrinsics() {
  const auto natives = engine()->native_context();
  std::vector<Any> objects;
  for (const auto type :
       {natives->object_function(), natives->function_function(), natives->array_function(), natives->string_function(),
        natives->number_function(), natives->regexp_function(), natives->js_map_fun(), natives->js_set_fun(),
        natives->promise_function(), natives->error_function(), natives->typed_array_function()}) {
    objects.insert(objects.end(), {hold(type), hold(type->prototype())});
  }
  for (const auto prototype : {natives->initial_iterator_prototype(), natives->initial_array_iterator_prototype(),
                               natives->initial_map_iterator_prototype(), natives->initial_set_iterator_prototype(),
                               natives->initial_string_iterator_prototype(), natives->initial_generator_prototype()}) {
    objects.push_back(hold(prototype));
  }
  return objects;
}

void note_implicit_uses(Any intrinsic, Footprint& footprint) {
  const auto natives = engine()->native_context();
  // A script's own `let` would hide a property of the global object.
  if (*intrinsic == natives->object_function()) footprint.use(Kind::kContents, natives);
  if (*intrinsic == natives->initial_object_prototype() || *intrinsic == natives->regexp_prototype())
    return footprint.use_whole(intrinsic);
  footprint.use_prototypes(intrinsic);
  if (i::IsJSFunction(*intrinsic)) return footprint.use_own_property(intrinsic, names().species_symbol());
  for (const Any key : std::initializer_list<Any>{
           names().constructor_string(), names().length_string(), names().next_string(), names().return_string(),
           names().then_string(), names().toJSON_string(), names().toString_string(), names().valueOf_string(),
           names().InternalizeUtf8String("join"), names().add_string(), names().set_string(), names().iterator_symbol(),
           names().is_concat_spreadable_symbol()}) {
    footprint.use_own_property(intrinsic, key);
  }
}

}  // namespace evpack::proof
