#include "packer/snapshot/compiling_ahead.h"

#include "packer/snapshot/script_calls.h"

namespace evpack {

void prepare_noted_modules(const StartProfile& profile) {
  const v8::HandleScope handles(isolate());
  // Modules are loaded first, so that the bytecode of that is dropped again.
  call_stdlib("internal/snapshot/prepare", "initializeNoted", profile.notes);
  discard_bytecode();
  call_stdlib("internal/snapshot/prepare", "compileNoted", profile.notes);
}

void compile_rehearsed_functions(const StartProfile& profile) {
  {
    const v8::HandleScope handles(isolate());
    call_stdlib("internal/snapshot/prepare", "leave");
  }
  compile_functions(profile.functions);
  prepare_positions(profile.located);
}

}  // namespace evpack
