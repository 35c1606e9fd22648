// Lets values flow from calls into the functions of the same module.
#pragma once

#include "compiler/parse/syntax.h"

namespace evpack {

// Defines each parameter as the arguments that it is given, and as unknown if its function has callers out of sight.
void link_calls(Syntax& syntax);

}  // namespace evpack
