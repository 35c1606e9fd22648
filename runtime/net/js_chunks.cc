#include "runtime/net/js_chunks.h"

#include <absl/container/fixed_array.h>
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
  // What has to be copied shares one allocation.
  size_t copied_size = 0;
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    if (items[i]->IsString()) copied_size += byte_length(items[i].As<v8::String>(), from_js<Encoding>(items[i + 1]));
    if (lies_in_heap(items[i])) copied_size += items[i].As<v8::TypedArray>()->ByteLength();
  }
  absl::FixedArray<uint8_t, 1024> copies(copied_size);
  Bytes room(copies);
  absl::InlinedVector<Chunk, 16> chunks;
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    if (!items[i]->IsString() && !lies_in_heap(items[i])) {
      chunks.emplace_back(bytes_of(items[i]), items[i]);
      continue;
    }
    const size_t size = items[i]->IsString()
                            ? write_string(items[i].As<v8::String>(), from_js<Encoding>(items[i + 1]), room)
                            : items[i].As<v8::TypedArray>()->CopyContents(room.data(), room.size());
    chunks.emplace_back(room.first(size));
    room = room.subspan(size);
  }
  return use(chunks);
}

}  // namespace evpack
