#include "runtime/binding/bytes.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdlib>

#include "runtime/binding/ascii.h"
#include "runtime/binding/convert.h"
#include "runtime/binding/encoding.h"
#include "runtime/engine/strings.h"
#include "runtime/engine/typed_arrays.h"

namespace evpack {
namespace {

v8::Local<v8::String> string_or_throw(v8::MaybeLocal<v8::String> made) {
  if (made.IsEmpty()) {
    throw Error("ERR_STRING_TOO_LONG", absl::StrCat("Cannot create a string longer than 0x",
                                                    absl::Hex(v8::String::kMaxLength), " characters"));
  }
  return made.ToLocalChecked();
}

int capped_length(std::string_view text) { return static_cast<int>(std::min<size_t>(text.size(), INT32_MAX)); }

struct BufferModel {
  v8::Global<v8::Uint8Array> empty{isolate(), call_js(Env::current().hook("emptyBuffer")).As<v8::Uint8Array>()};
};

}  // namespace

Bytes bytes_of(v8::Local<v8::Value> value) {
  if (const std::optional<Bytes> bytes = off_heap_bytes(value)) return *bytes;
  if (value->IsArrayBufferView()) {
    const auto view = value.As<v8::ArrayBufferView>();
    return {static_cast<uint8_t*>(view->Buffer()->Data()) + view->ByteOffset(), view->ByteLength()};
  }
  if (value->IsArrayBuffer()) {
    return {static_cast<uint8_t*>(value.As<v8::ArrayBuffer>()->Data()), value.As<v8::ArrayBuffer>()->ByteLength()};
  }
  if (!value->IsSharedArrayBuffer()) throw_wrong_type("a Buffer, TypedArray, DataView or ArrayBuffer");
  const auto shared = value.As<v8::SharedArrayBuffer>();
  return {static_cast<uint8_t*>(shared->Data()), shared->ByteLength()};
}

bool lies_in_heap(v8::Local<v8::Value> value) {
  return value->IsTypedArray() && !value.As<v8::TypedArray>()->HasBuffer();
}

std::shared_ptr<v8::BackingStore> pin_bytes(v8::Local<v8::Value> value) {
  if (value->IsArrayBufferView()) return value.As<v8::ArrayBufferView>()->Buffer()->GetBackingStore();
  if (value->IsArrayBuffer()) return value.As<v8::ArrayBuffer>()->GetBackingStore();
  return value->IsSharedArrayBuffer() ? value.As<v8::SharedArrayBuffer>()->GetBackingStore() : nullptr;
}

OwnedBytes::OwnedBytes(std::span<const uint8_t> copied) : OwnedBytes(as_text(copied)) {}

OwnedBytes::OwnedBytes(std::string_view copied) : OwnedBytes(copied.size()) { std::ranges::copy(copied, data()); }

void OwnedBytes::Free::operator()(uint8_t* data) const { std::free(data); }

void OwnedBytes::resize(size_t size) {
  auto* resized = static_cast<uint8_t*>(std::realloc(data_.get(), std::max<size_t>(size, 1)));
  if (resized == nullptr) throw std::bad_alloc();
  std::ignore = data_.release();
  data_.reset(resized);
  size_ = size;
}

v8::Local<v8::ArrayBuffer> OwnedBytes::into_array_buffer() && {
  if (size_ == 0) return v8::ArrayBuffer::New(isolate(), 0);
  make_room_for_buffer();
  const auto free_memory = [](void* data, size_t /*size*/, void* /*hint*/) { std::free(data); };
  return v8::ArrayBuffer::New(
      isolate(), v8::ArrayBuffer::NewBackingStore(data_.release(), std::exchange(size_, 0), free_memory, nullptr));
}

v8::Local<v8::Uint8Array> make_buffer(v8::Local<v8::ArrayBuffer> memory, size_t offset, size_t length) {
  return view_like(Env::current().state<BufferModel>().empty.Get(isolate()), memory, offset, length);
}

Utf8::Utf8(v8::Local<v8::String> string) {
  // Short ASCII, such as a path or a URL, is copied faster than V8 converts it.
  if (const StringUnits units = units_of(string); units.is_one_byte && units.count < sizeof(small_)) {
    const std::span text(static_cast<const uint8_t*>(units.data), units.count);
    if (is_ascii(text)) {
      size_ = text.size();
      *std::ranges::copy(text, small_).out = '\0';
      return;
    }
  }
  constexpr size_t kMaxBytesPerUnit = 3;
  char* out = small_;
  size_t capacity = sizeof(small_) - 1;
  if (static_cast<size_t>(string->Length()) > capacity / kMaxBytesPerUnit) {
    capacity = string->Utf8Length(isolate());
    large_ = std::make_unique_for_overwrite<char[]>(capacity + 1);
    out = large_.get();
  }
  size_ = string->WriteUtf8(isolate(), out, capacity, v8::String::WriteFlags::kReplaceInvalidUtf8);
  out[size_] = '\0';
}

v8::Local<v8::String> utf8_string(std::string_view text) {
  return bytes_to_string({reinterpret_cast<const uint8_t*>(text.data()), text.size()}, Encoding::kUtf8);
}

v8::Local<v8::String> latin1_string(std::string_view text) {
  return string_or_throw(v8::String::NewFromOneByte(isolate(), reinterpret_cast<const uint8_t*>(text.data()),
                                                    v8::NewStringType::kNormal, capped_length(text)));
}

v8::Local<v8::String> key(std::string_view name) {
  return string_or_throw(
      v8::String::NewFromUtf8(isolate(), name.data(), v8::NewStringType::kInternalized, capped_length(name)));
}

}  // namespace evpack
