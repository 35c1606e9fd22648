// V8 learns which locales an Intl class supports by opening the data of each, which would decompress nearly all of it.
// So the tool asks once, when it is assembled, and the stdlib's archive has the answers.
#pragma once

#include <map>
#include <string>

namespace evpack {

// By their names in that archive, which must not have them yet. The payload must have all of ICU's data.
std::map<std::string, std::string> list_available_locales();

}  // namespace evpack
