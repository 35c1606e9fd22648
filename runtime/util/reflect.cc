// What inspect, util.types and deep equality need to know of a value, and JavaScript cannot ask.
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "runtime/binding/binding.h"

namespace evpack {
namespace {

using Value = v8::Local<v8::Value>;
using Object = v8::Local<v8::Object>;

// What a value is to the engine. Boxed primitives come last.
// Shared as internal/enums/value_kind.
enum class Kind : uint8_t {
  kOther,
  kProxy,
  kArray,
  kError,
  kMap,
  kSet,
  kDate,
  kRegexp,
  kPromise,
  kTypedArray,
  kDataView,
  kArrayBuffer,
  kSharedArrayBuffer,
  kWeakMap,
  kWeakSet,
  kMapIterator,
  kSetIterator,
  kGenerator,
  kArguments,
  kModuleNamespace,
  kExternal,
  kNumber,
  kString,
  kBoolean,
  kBigint,
  kSymbol,
};

constexpr std::pair<Kind, bool (v8::Value::*)() const> kKindTests[] = {
    {Kind::kProxy, &v8::Value::IsProxy},
    {Kind::kArray, &v8::Value::IsArray},
    {Kind::kError, &v8::Value::IsNativeError},
    {Kind::kMap, &v8::Value::IsMap},
    {Kind::kSet, &v8::Value::IsSet},
    {Kind::kDate, &v8::Value::IsDate},
    {Kind::kRegexp, &v8::Value::IsRegExp},
    {Kind::kPromise, &v8::Value::IsPromise},
    {Kind::kTypedArray, &v8::Value::IsTypedArray},
    {Kind::kDataView, &v8::Value::IsDataView},
    {Kind::kArrayBuffer, &v8::Value::IsArrayBuffer},
    {Kind::kSharedArrayBuffer, &v8::Value::IsSharedArrayBuffer},
    {Kind::kWeakMap, &v8::Value::IsWeakMap},
    {Kind::kWeakSet, &v8::Value::IsWeakSet},
    {Kind::kMapIterator, &v8::Value::IsMapIterator},
    {Kind::kSetIterator, &v8::Value::IsSetIterator},
    {Kind::kGenerator, &v8::Value::IsGeneratorObject},
    {Kind::kArguments, &v8::Value::IsArgumentsObject},
    {Kind::kModuleNamespace, &v8::Value::IsModuleNamespaceObject},
    {Kind::kExternal, &v8::Value::IsExternal},
    {Kind::kNumber, &v8::Value::IsNumberObject},
    {Kind::kString, &v8::Value::IsStringObject},
    {Kind::kBoolean, &v8::Value::IsBooleanObject},
    {Kind::kBigint, &v8::Value::IsBigIntObject},
    {Kind::kSymbol, &v8::Value::IsSymbolObject},
};

// Most values are ordinary objects, which would otherwise go through every test.
bool is_ordinary_object(Value value) {
  using v8::internal::Internals;
  const v8::internal::Address address = v8::internal::ValueHelper::ValueAsAddress(*value);
  return Internals::HasHeapObjectTag(address) && Internals::GetInstanceType(address) == Internals::kJSObjectType;
}

uint32_t kind_of(Value value) {
  if (is_ordinary_object(value)) return std::to_underlying(Kind::kOther);
  for (const auto& [kind, test] : kKindTests) {
    if (((*value)->*test)()) return std::to_underlying(kind);
  }
  return std::to_underlying(Kind::kOther);
}

bool is_async_function(Value value) { return value->IsAsyncFunction(); }
bool is_generator_function(Value value) { return value->IsGeneratorFunction(); }

// [target, handler]. Both are null once it is revoked.
Value proxy_parts(Value value) {
  if (!value->IsProxy()) throw_wrong_type("a proxy");
  return array_of(value.As<v8::Proxy>()->GetTarget(), value.As<v8::Proxy>()->GetHandler());
}

// [state, result], where the state is 0 for pending, 1 for fulfilled or 2 for rejected.
Value promise_state(v8::Local<v8::Promise> promise) {
  const v8::Promise::PromiseState state = promise->State();
  return array_of(state, state == v8::Promise::kPending ? Value() : promise->Result());
}

// [items, isKeyValue] of a collection or its iterator, which does not advance. Pairs come flat.
Value preview_entries(Object object) {
  bool is_key_value = false;
  const v8::Local<v8::Array> items = check(object->PreviewEntries(&is_key_value));
  return array_of(items, is_key_value);
}

Value constructor_name(Object object) { return object->GetConstructorName(); }

// The own keys that are not array indices.
Value named_keys(Object object, bool include_hidden) {
  return check(object->GetPropertyNames(context(), v8::KeyCollectionMode::kOwnOnly,
                                        include_hidden ? v8::ALL_PROPERTIES : v8::ONLY_ENUMERABLE,
                                        v8::IndexFilter::kSkipIndices));
}

Value external_address(Value value) {
  if (!value->IsExternal()) throw_wrong_type("an external value");
  const void* address = value.As<v8::External>()->Value(v8::kExternalPointerTypeTagDefault);
  return v8::BigInt::NewFromUnsigned(isolate(), reinterpret_cast<uintptr_t>(address));
}

// [functionName, scriptId, scriptName, line, column] for each frame, from the caller of the binding outwards.
std::vector<Value> stack_frames(int32_t count) {
  const v8::Local<v8::StackTrace> trace = v8::StackTrace::CurrentStackTrace(isolate(), count);
  std::vector<Value> frames;
  for (int i = 0; i < trace->GetFrameCount(); i++) {
    const v8::Local<v8::StackFrame> frame = trace->GetFrame(isolate(), i);
    frames.emplace_back(array_of(frame->GetFunctionName(), frame->GetScriptId(), frame->GetScriptName(),
                                 frame->GetLineNumber(), frame->GetColumn()));
  }
  return frames;
}

// [source line, column] of the top frame of an object's captured stack.
Value source_of_stack(Object holder) {
  const v8::Local<v8::Message> message = v8::Exception::CreateMessage(isolate(), holder);
  return array_of(message->GetSourceLine(context()).FromMaybe(v8::Local<v8::String>()), message->GetStartColumn());
}

uint32_t columns_of(UChar32 character) {
  constexpr UChar32 kSoftHyphen = 0xAD;
  constexpr uint32_t kInvisible = U_GC_CC_MASK | U_GC_CF_MASK | U_GC_ME_MASK | U_GC_MN_MASK;
  const int32_t width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
  if (width == U_EA_FULLWIDTH || width == U_EA_WIDE) return 2;
  if (character != kSoftHyphen && (U_GET_GC_MASK(character) & kInvisible) != 0) return 0;
  return u_hasBinaryProperty(character, UCHAR_EMOJI_PRESENTATION) != 0 ? 2 : 1;
}

// How many columns of a terminal the text takes.
uint32_t text_width(std::string_view text) {
  uint32_t width = 0;
  for (size_t i = 0; i < text.size();) {
    UChar32 character = 0;
    U8_NEXT_OR_FFFD(text.data(), i, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
    width += columns_of(character);
  }
  return width;
}

}  // namespace

EVPACK_BINDINGS(util, pure<kind_of>("kindOf"), pure<is_async_function>("isAsyncFunction"),
                pure<is_generator_function>("isGeneratorFunction"), pure<proxy_parts>("proxyParts"),
                pure<promise_state>("promiseState"), pure<preview_entries>("previewEntries"),
                pure<constructor_name>("constructorName"), pure<named_keys>("namedKeys"),
                launch_state<external_address>("externalAddress"), pure<stack_frames>("stackFrames"),
                pure<source_of_stack>("sourceOfStack"), pure<text_width>("textWidth"));

}  // namespace evpack
