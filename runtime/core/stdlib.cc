#include "runtime/core/stdlib.h"

#include <absl/strings/str_cat.h>

#include "runtime/binding/binding.h"
#include "runtime/binding/registry.h"
#include "runtime/core/sources.h"
#include "runtime/payload/payload.h"
#include "runtime/system/clock.h"

namespace evpack {
namespace {

v8::Local<v8::Function> compile_lazily(std::string_view id) { return compile_stdlib(id, false); }

bool has_module(std::string_view id) { return stdlib_archive().find(absl::StrCat(kStdlibSourcePrefix, id)) != nullptr; }

// What packer/build/assemble.cc has moved out of that module's source.
OwnedBytes webassembly_of(std::string_view id) {
  const Archive::Entry& entry = stdlib_archive().at(absl::StrCat(kStdlibWebAssemblyPrefix, id));
  OwnedBytes bytes(entry.size);
  stdlib_archive().read(entry, 0, {reinterpret_cast<char*>(bytes.data()), bytes.size()});
  return bytes;
}

EVPACK_BINDINGS(stdlib, pure<compile_lazily>("compile"), pure<has_module>("has"), pure<load_binding>("loadBinding"),
                pure<webassembly_of>("webAssemblyOf"));

}  // namespace

v8::Local<v8::Function> compile_stdlib(std::string_view id, bool eagerly) {
  using Compiler = v8::ScriptCompiler;
  const v8::Local<v8::String> text = stdlib_text(id);
  if (text.IsEmpty()) return {};

  trace_startup("not in the snapshot: node:", id);
  // A snapshot holds only the functions that the start runs, and a cache has them all.
  const Archive::Entry* entry = in_sandbox ? nullptr : stdlib_archive().find(absl::StrCat(kStdlibCachePrefix, id));
  const std::string cache = entry == nullptr ? std::string() : stdlib_archive().read(*entry);
  Compiler::CompileOptions options = eagerly ? Compiler::kEagerCompile : Compiler::kNoCompileOptions;
  Compiler::CachedData* cached = nullptr;
  if (!cache.empty()) {
    options = Compiler::kConsumeCodeCache;
    cached = new Compiler::CachedData(reinterpret_cast<const uint8_t*>(cache.data()), static_cast<int>(cache.size()));
  }
  Compiler::Source source(text, v8::ScriptOrigin(utf8_string(absl::StrCat("node:", id))), cached);
  v8::Local<v8::String> parameters[] = {key("exports"), key("require"), key("module"), key("binding"),
                                        key("process"), key("Promise"), key("Object")};
  return check(Compiler::CompileFunction(context(), &source, std::size(parameters), parameters, 0, nullptr, options));
}

void bootstrap_stdlib() {
  context()->SetEmbedderDataV2(Env::kHooksSlot, v8::Object::New(isolate(), v8::Null(isolate()), nullptr, nullptr, 0));
  // The first module has no require(), so its `exports` are the bindings to make one from.
  call_js(compile_lazily("internal/require"), load_binding("stdlib"));
}

}  // namespace evpack
