#include "runtime/net/js_chunks.h"

#include <absl/container/inlined_vector.h>

namespace evpack {

int with_chunks(v8::Local<v8::Value> data, Encoding encoding, absl::FunctionRef<int(std::span<const Chunk>)> use) {
  if (!data->IsArray()) {
    const InputBytes input(data, encoding);
    const Chunk chunk(input.bytes(), data->IsString() ? v8::Local<v8::Value>() : data);
    return use({&chunk, 1});
  }
  const auto array = data.As<v8::Array>();
  absl::InlinedVector<v8::Local<v8::Value>, 32> items(array->Length());
  for (uint32_t i = 0; i < items.size(); i++) items[i] = element_of(array, i);
  // The strings share one allocation.
  size_t text_size = 0;
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    if (items[i]->IsString()) text_size += byte_length(items[i].As<v8::String>(), from_js<Encoding>(items[i + 1]));
  }
  const OwnedBytes text = text_size > 0 ? OwnedBytes(text_size) : OwnedBytes();
  Bytes room = text.bytes();
  absl::InlinedVector<Chunk, 16> chunks;
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    if (items[i]->IsString()) {
      const size_t size = write_string(items[i].As<v8::String>(), from_js<Encoding>(items[i + 1]), room);
      chunks.emplace_back(room.first(size));
      room = room.subspan(size);
    } else {
      chunks.emplace_back(bytes_of(items[i]), items[i]);
    }
  }
  return use(chunks);
}

}  // namespace evpack
