// Compiles CommonJS modules, and tells them from ES modules by their syntax.

#include "runtime/binding/binding.h"
#include "runtime/modules/compile.h"

namespace evpack {
namespace {

using v8::Local;
using Compiler = v8::ScriptCompiler;

bool has_module_syntax(Local<v8::String> text, Local<v8::Message> commonjs_error) {
  const std::string reason = from_js<std::string>(commonjs_error->Get());
  if (reason.contains("import statement outside a module") || reason.contains("Unexpected token 'export'") ||
      reason.contains("'import.meta' outside a module")) {
    return true;
  }
  // Top-level await and a redeclared `require` give errors that any script may have.
  const v8::TryCatch ignored(isolate());
  CompileRequest request(text, Record().set("filename", "").to_js(), /*is_module=*/true);
  return !Compiler::CompileModule(isolate(), request.source()).IsEmpty();
}

// Undefined if `may_be_module`, and the text is an ES module.
// A stepped wrapper has the parameter that cmake/engine/patches/05-stepped-functions.patch looks for.
Local<v8::Function> compile(Local<v8::String> text, Local<v8::String> filename, bool may_be_module, bool stepped) {
  Local<v8::String> parameters[] = {key("exports"),    key("require"),   key("module"),
                                    key("__filename"), key("__dirname"), key("evpack$steps")};
  const size_t count = std::size(parameters) - (stepped ? 0 : 1);
  Compiler::Source source(text, v8::ScriptOrigin(filename));
  v8::TryCatch caught(isolate());
  Local<v8::Function> wrapper;
  if (Compiler::CompileFunction(context(), &source, count, parameters).ToLocal(&wrapper)) return wrapper;
  if (may_be_module && !caught.Message().IsEmpty() && has_module_syntax(text, caught.Message())) return {};
  rethrow_with_place(caught);
}

}  // namespace

EVPACK_BINDINGS(commonjs, pure<compile>("compile"));

}  // namespace evpack
