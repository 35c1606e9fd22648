// Where evaluation has to end, and why.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/binding/sandbox.h"
#include "runtime/engine/evaluation/proofs.h"

namespace evpack {

struct Stop {
  // The number of the step to stop before, in the entry, in the module that this step requires, and so on.
  std::vector<int> steps;
  Need cause = Need::Kind::kNothing;
  CodePlace place;
  int offset = 0;    // If not 0, the last step goes as far as this instruction of its module's top level.
  size_t trail = 0;  // A hash of the steps up to the last, which tells whether another run has come the same way.

  // The first step is before the entry's first statement.
  bool evaluates_anything() const { return !steps.empty() && (steps.back() > 1 || offset != 0); }

  // For the way from one of the build's processes to another.
  std::string encode() const;
  static Stop decode(std::string_view encoded);
};

}  // namespace evpack
