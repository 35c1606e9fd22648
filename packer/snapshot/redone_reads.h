// Reads of the clock or the working directory that the launch can do again, because their results are only kept.
#pragma once

#include <v8.h>

#include <set>
#include <string>
#include <vector>

#include "runtime/core/sandbox.h"

namespace evpack {

// A variable that a closure can see, and that holds the result of such a read.
struct WaitingVariable {
  v8::Global<v8::Data> scope;
  v8::Global<v8::Data> script;
  int index;
  std::string name;
  RedoneRead read;
  std::set<std::pair<int, int>> followed_uses;  // Function and bytecode offset.
  bool has_own_declaration;                     // Apart from those uses.
};

// Called during a read. Follows its result through the bytecode, and adds the variables that it goes into.
// True if nothing else that the code does could depend on which of the possible results it was.
bool follow_read(RedoneRead read, std::vector<WaitingVariable>& variables);

// True if, apart from the followed uses, the name appears only in functions that have never run.
bool is_otherwise_unread(const WaitingVariable& variable);

// False if something else has been assigned since.
bool still_holds_result(const WaitingVariable& variable);

}  // namespace evpack
