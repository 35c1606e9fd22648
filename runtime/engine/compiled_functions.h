// Which functions have bytecode, and so which have run.
#pragma once

#include <map>
#include <set>
#include <string>

namespace evpack {

// By the name of their script, the numbers that V8's parser gives them.
using FunctionSet = std::map<std::string, std::set<int>>;

// Every script has an entry.
FunctionSet compiled_functions();

}  // namespace evpack
