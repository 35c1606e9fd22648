// Lets values flow from calls into the functions of the same module.
#pragma once

#include "compiler/parse/syntax.h"

namespace evpack {

// Defines each parameter as the arguments that it is given. If its function has callers out of sight, it may also be
// anything, or in the app's own code whatever they give a function of that name.
void link_calls(Syntax& syntax, bool is_own);

}  // namespace evpack
