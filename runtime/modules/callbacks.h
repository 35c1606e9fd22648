// What V8 asks of the module loader.
#pragma once

#include <v8.h>

namespace evpack {

// Sets the callbacks for import() and import.meta. No snapshot holds them, so call it for each isolate.
void install_module_callbacks(v8::Isolate* isolate);

}  // namespace evpack
