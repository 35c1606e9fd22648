// What each of V8's bytecodes reads or changes, apart from the functions that it calls.
#pragma once

#include <vector>

#include "runtime/engine/evaluation/footprint.h"
#include "runtime/engine/evaluation/instruction.h"

namespace evpack::proof {

// Those that touch any object.
std::vector<Bytecode> bytecodes_with_uses();

void note_uses(const Instruction& instruction, Any accumulator, Footprint& footprint);

}  // namespace evpack::proof
