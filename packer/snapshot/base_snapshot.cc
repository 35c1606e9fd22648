#include "packer/snapshot/base_snapshot.h"

#include <format>

#include "packer/snapshot/heap_builder.h"
#include "runtime/core/sandbox.h"

namespace evpack {
namespace {

// No launch state may get into a snapshot that has no guards.
class StdlibOnly final : public Sandbox {
  void needs_launch(std::string_view what) override { violation_ = what; }
  void work_done() override {}
  std::optional<std::string> variable(std::string_view name) override {
    needs_launch(name);
    return std::nullopt;
  }
  std::vector<std::string> variable_names() override { return {variable("process.env").value_or("")}; }
  bool is_terminal(int /*descriptor*/) override { return variable("a terminal").has_value(); }
  bool assume_absent(std::string_view /*path*/) override { return false; }
  std::string working_directory() override { return variable("the working directory").value_or("/"); }

 public:
  std::string violation_;
};

}  // namespace

std::string make_base_snapshot() {
  StdlibOnly watcher;
  std::string snapshot = HeapBuilder(watcher).finish();
  if (!watcher.violation_.empty()) {
    throw std::runtime_error(std::format("a stdlib module uses {} at its top level", watcher.violation_));
  }
  return snapshot;
}

}  // namespace evpack
