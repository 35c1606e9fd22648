#include "runtime/modules/classic.h"

#include "runtime/binding/binding.h"

namespace evpack {
namespace {

bool can_detect() { return classic_detector != nullptr && !in_sandbox; }

bool detect(std::string_view source, bool has_own_puts, bool has_posix_package) {
  return can_detect() && classic_detector(source, has_own_puts, has_posix_package);
}

// Pure for a packed app, where the answer is always no.
EVPACK_BINDINGS(classic, pure<can_detect>("canDetect"), launch_state<detect>("detect"));

}  // namespace
}  // namespace evpack
