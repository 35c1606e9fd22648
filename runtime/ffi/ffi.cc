// Calls between JavaScript and C functions, through libffi. The stdlib has checked every value against its type.
#include <absl/container/inlined_vector.h>
#include <absl/strings/str_cat.h>
#include <dlfcn.h>
#include <ffi.h>

#include <bit>
#include <cstdio>
#include <cstring>
#include <thread>

#include "runtime/addons/library.h"
#include "runtime/binding/binding.h"

namespace evpack {
namespace {

using Value = v8::Local<v8::Value>;

// Wide enough for any argument or result. A narrower value is in its first bytes.
using Word = uint64_t;

template <class T>
Value load(const void* source) {
  T value;
  std::memcpy(&value, source, sizeof value);
  if constexpr (std::same_as<T, int64_t>) {
    return v8::BigInt::New(isolate(), value);
  } else if constexpr (std::same_as<T, uint64_t>) {
    return v8::BigInt::NewFromUnsigned(isolate(), value);
  } else {
    return to_js(value);
  }
}

template <class T>
Word encode(Value value) {
  if constexpr (std::same_as<T, float>) {
    return std::bit_cast<uint32_t>(static_cast<float>(from_js<double>(value)));
  } else if constexpr (std::same_as<T, double>) {
    return std::bit_cast<Word>(from_js<double>(value));
  } else {
    return value->IsObject() ? reinterpret_cast<Word>(bytes_of(value).data()) : from_js<Word>(value);
  }
}

struct Type {
  ffi_type* layout;
  Value (*load)(const void* source);
  Word (*encode)(Value value);
};

template <class T>
constexpr Type type_of(ffi_type& layout) {
  return {&layout, load<T>, encode<T>};
}

// In the order of TYPES in stdlib/internal/ffi/types.js.
constexpr Type kTypes[] = {
    {&ffi_type_void, [](const void*) { return to_js(std::nullopt); }, [](Value) { return Word{}; }},
    type_of<int8_t>(ffi_type_sint8),
    type_of<uint8_t>(ffi_type_uint8),
    type_of<int16_t>(ffi_type_sint16),
    type_of<uint16_t>(ffi_type_uint16),
    type_of<int32_t>(ffi_type_sint32),
    type_of<uint32_t>(ffi_type_uint32),
    type_of<int64_t>(ffi_type_sint64),
    type_of<uint64_t>(ffi_type_uint64),
    type_of<float>(ffi_type_float),
    type_of<double>(ffi_type_double),
    type_of<uint64_t>(ffi_type_pointer)};

// A BigInt in JavaScript.
void* pointer_at(uintptr_t address) { return std::bit_cast<void*>(address); }
Value address_of(const void* pointer) { return load<uint64_t>(static_cast<const void*>(&pointer)); }

class Signature {
 public:
  Signature(uint8_t result, const std::vector<uint8_t>& parameters) : result_(kTypes[result]) {
    for (const uint8_t type : parameters) {
      parameters_.push_back(kTypes[type]);
      layouts_.push_back(kTypes[type].layout);
    }
    if (ffi_prep_cif(&interface_, FFI_DEFAULT_ABI, layouts_.size(), result_.layout, layouts_.data()) != FFI_OK) {
      throw Error("ERR_FFI_CALL_FAILED", "libffi refuses the signature");
    }
  }

 protected:
  Type result_;
  std::vector<Type> parameters_;
  ffi_cif interface_{};

 private:
  std::vector<ffi_type*> layouts_;
};

class ForeignFunction final : public Native<ForeignFunction>, Signature {
 public:
  ForeignFunction(uintptr_t address, uint8_t result, const std::vector<uint8_t>& parameters)
      : Signature(result, parameters), code_(std::bit_cast<void (*)()>(address)) {}

  Value call(v8::Local<v8::Array> values) {
    constexpr size_t kUsualCount = 8;
    absl::InlinedVector<Word, kUsualCount> words(parameters_.size());
    absl::InlinedVector<void*, kUsualCount> places(parameters_.size());
    for (size_t i = 0; i < words.size(); i++) {
      words[i] = parameters_[i].encode(check(values->Get(context(), i)));
      places[i] = &words[i];
    }
    Word result = 0;
    ffi_call(&interface_, code_, &result, places.data());
    return result_.load(&result);
  }

 private:
  void (*code_)();
};

// C code that calls a JavaScript function.
class Closure final : public Native<Closure>, Signature {
 public:
  Closure(Callback body, uint8_t result, const std::vector<uint8_t>& parameters)
      : Signature(result, parameters), body_(std::move(body)) {
    closure_.reset(static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &code_)));
    if (closure_ == nullptr || ffi_prep_closure_loc(closure_.get(), &interface_, enter, this, code_) != FFI_OK) {
      throw Error("ERR_FFI_CALL_FAILED", "libffi cannot make a callback");
    }
  }

  Value address() const { return address_of(code_); }

 private:
  static void enter(ffi_cif* /*interface*/, void* result, void** arguments, void* data) {
    const auto& self = *static_cast<Closure*>(data);
    if (std::this_thread::get_id() != self.thread_) {
      std::fputs("An FFI callback was called on another thread than the one that registered it\n", stderr);
      std::abort();
    }
    const v8::HandleScope handles(isolate());
    std::vector<Value> values;
    values.reserve(self.parameters_.size());
    for (size_t i = 0; i < self.parameters_.size(); i++) values.push_back(self.parameters_[i].load(arguments[i]));
    const Value returned = self.body_.call(std::move(values));
    const Word word = returned.IsEmpty() || returned->IsUndefined() ? 0 : self.result_.encode(returned);
    if (self.result_.layout != &ffi_type_void) std::memcpy(result, &word, sizeof word);
  }

  Callback body_;
  std::thread::id thread_ = std::this_thread::get_id();
  void* code_ = nullptr;
  std::unique_ptr<ffi_closure, void (*)(void*)> closure_{nullptr, ffi_closure_free};
};

std::unique_ptr<ForeignFunction> create_function(uintptr_t address, uint8_t result,
                                                 const std::vector<uint8_t>& parameters) {
  return std::make_unique<ForeignFunction>(address, result, parameters);
}

std::unique_ptr<Closure> create_closure(Callback body, uint8_t result, const std::vector<uint8_t>& parameters) {
  return std::make_unique<Closure>(std::move(body), result, parameters);
}

// An empty path means the process itself.
Value open_library(const std::string& path) {
  try {
    return address_of(path.empty() ? dlopen(nullptr, RTLD_LAZY) : addons::open_library(path, RTLD_LAZY));
  } catch (const Error& error) {
    throw Error("ERR_FFI_CALL_FAILED", "dlopen failed: " + error.message());
  }
}

void close_library(uintptr_t library) { dlclose(pointer_at(library)); }

Value find_symbol(uintptr_t library, const std::string& name) {
  dlerror();
  const void* symbol = dlsym(pointer_at(library), name.c_str());
  if (const char* reason = dlerror()) throw Error("ERR_FFI_CALL_FAILED", absl::StrCat("dlsym failed: ", reason));
  return address_of(symbol);
}

Value read_value(uintptr_t address, uint8_t type) { return kTypes[type].load(pointer_at(address)); }

void write_value(uintptr_t address, uint8_t type, Value value) {
  const Word word = kTypes[type].encode(value);
  std::memcpy(pointer_at(address), &word, kTypes[type].layout->size);
}

std::string_view read_string(uintptr_t address) { return static_cast<const char*>(pointer_at(address)); }

// Nothing is copied, and nothing is freed with it.
v8::Local<v8::ArrayBuffer> view(uintptr_t address, size_t length) {
  return v8::ArrayBuffer::New(isolate(), v8::ArrayBuffer::NewBackingStore(pointer_at(address), length,
                                                                          v8::BackingStore::EmptyDeleter, nullptr));
}

Value address_of_bytes(Bytes bytes) { return address_of(bytes.data()); }
Value event_loop() { return address_of(Env::current().loop()); }

EVPACK_BINDINGS(ffi, effect<open_library>("open"), effect<close_library>("close"), effect<find_symbol>("findSymbol"),
                effect<create_function>("createFunction"), effect<&ForeignFunction::call>("call"),
                effect<create_closure>("createClosure"), effect<&Closure::address>("closureAddress"),
                effect<read_value>("read"), effect<write_value>("write"), effect<read_string>("readString"),
                effect<view>("view"), effect<address_of_bytes>("addressOf"), effect<event_loop>("eventLoop"));

}  // namespace
}  // namespace evpack
