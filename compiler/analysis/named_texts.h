// The texts that a module of the app keeps under a name or gives to a function, which may fill blanks elsewhere.
#pragma once

#include <set>
#include <string>

#include "compiler/analysis/evaluator.h"
#include "compiler/analysis/references.h"

namespace evpack {

std::set<NamedText> find_named_texts(const Syntax& syntax, Evaluator& evaluator);

}  // namespace evpack
