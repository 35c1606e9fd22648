// A structured clone on its way: bytes, and the things that travel beside them. It belongs to no thread.
#pragma once

#include <v8.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

namespace evpack {

class Endpoint;

// Frees the memory that a v8::ValueSerializer releases.
struct FreeSerialized {
  void operator()(uint8_t* bytes) const { std::free(bytes); }
};

class Message {
 public:
  // Detaches the buffers once the value is written. The stdlib's hooks describe objects that V8 cannot clone.
  Message(v8::Local<v8::Value> value, std::span<const v8::Local<v8::ArrayBuffer>> transferred);
  ~Message();
  Message(const Message&) = delete;
  Message& operator=(const Message&) = delete;

  // The stdlib must have adopted `ports` first. A message that transfers nothing may be read by many threads.
  v8::Local<v8::Value> read() const;

  std::vector<std::unique_ptr<Endpoint>> ports;

 private:
  class Writer;
  class Reader;

  std::unique_ptr<uint8_t, FreeSerialized> bytes_;
  size_t size_ = 0;
  std::vector<std::shared_ptr<v8::BackingStore>> transferred_;
  std::vector<std::shared_ptr<v8::BackingStore>> shared_;
  std::vector<v8::CompiledWasmModule> modules_;
};

}  // namespace evpack
