// Compiles the stdlib's modules and builds a context from them.
#pragma once

#include <v8.h>

#include <string_view>

namespace evpack {

// Names in the stdlib archive. Code caches sort last, so adding them moves no source's index.
inline constexpr std::string_view kStdlibSourcePrefix = "js/";
inline constexpr std::string_view kStdlibCachePrefix = "v8/";
inline constexpr std::string_view kStdlibWebAssemblyPrefix = "wasm/";

// The module's wrapper, from its code cache if that suits this process. Empty if there is no such module.
v8::Local<v8::Function> compile_stdlib(std::string_view id, bool eagerly);

// Turns the current Env's bare context into Node's.
void bootstrap_stdlib();

}  // namespace evpack
