// What each function of V8's, and each binding, reads or changes, apart from the functions that it calls.
#pragma once

#include "runtime/engine/evaluation/builtin_calls.h"

namespace evpack::proof {

void note_uses(const BuiltinCall& call, Footprint& footprint);

// Whether it looks into what its callbacks return.
bool reads_results(const BuiltinCall& call);

// The objects whose keys builtins and bytecodes look up of their own accord, such as `constructor` or Symbol.iterator.
std::vector<Any> intrinsics();
void note_implicit_uses(Any intrinsic, Footprint& footprint);

}  // namespace evpack::proof
