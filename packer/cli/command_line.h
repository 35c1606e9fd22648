#pragma once

namespace evpack {

// Every command but `run` and `repl`, whose arguments are Node's. Returns the exit code.
int run_command_line(int argc, char** argv);

}  // namespace evpack
