// The limits beneath the bindings on a process that runs app code.
#pragma once

namespace evpack {

// From now on this process and its children cannot open, connect, execute or signal, and have bounded time and memory.
// False if the kernel has no seccomp; no app code may run then.
bool confine_process();

// Ends the process if it computes for some seconds before the next call, as in a runaway regular expression.
void renew_watchdog();

}  // namespace evpack
