// The static runtime: what a packed app without addons is.
#include "runtime/launch/launch.h"

int main(int argc, char** argv) {
  if (evpack::started_as_node(argc, argv)) evpack::run_as_node({argv, argv + argc});
  evpack::run_packed_app(argc, argv);
}

// The start files would register the unwind tables, and the first exception would spend milliseconds sorting them.
// Unregistered, they are found through the linker's sorted index. cmake/Executables.cmake redirects the two calls here.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void __wrap___register_frame_info() {}
extern "C" void __wrap___deregister_frame_info() {}

// The demangler takes 126 KB, and would only spell the type of an uncaught exception of C++.
extern "C" char* __cxa_demangle(const char* /*name*/, char* /*buffer*/, size_t* /*size*/, int* status) {
  constexpr int kNotAName = -2;
  if (status != nullptr) *status = kNotAName;
  return nullptr;
}
// NOLINTEND(bugprone-reserved-identifier)
