// System calls and their statuses, which are libuv's: zero, or a negated errno.
#pragma once

#include <string>
#include <string_view>

namespace evpack {

// Such as "ENOENT".
std::string status_name(int status);
std::string status_message(int status);

// Blocks until everything is written, even if another process has made the descriptor non-blocking.
int write_fully(int descriptor, std::string_view bytes);

}  // namespace evpack
