// Lets a rehearsal go on past what it cannot act out, such as a database's answer.
#pragma once

#include <v8.h>

#include <functional>
#include <string_view>
#include <vector>

namespace evpack {

// The functions that would resume the code of some scripts where it waits for a promise that other code made.
// Those promises will no longer call them.
std::vector<v8::Local<v8::Value>> take_continuations(const std::function<bool(std::string_view script)>& is_wanted);

}  // namespace evpack
