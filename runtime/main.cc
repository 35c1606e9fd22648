// The static runtime: what a packed app without addons is.
#include "runtime/core/boot.h"

int main(int argc, char** argv) {
  if (evpack::started_as_node(argc, argv)) evpack::run_as_node({argv, argv + argc});
  evpack::run_packed_app(argc, argv);
}
