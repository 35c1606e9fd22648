// Answers the reads of launch state that a launch can check or do again, and gathers the guards for those answers.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "packer/snapshot/assumptions.h"
#include "runtime/binding/convert.h"
#include "runtime/binding/sandbox.h"
#include "runtime/core/guards.h"
#include "runtime/engine/evaluation/tracer.h"

namespace evpack {

class GuardedReads : public Sandbox {
 public:
  const std::set<Guard>& guards() const { return guards_; }

  void assume(Assumptions assumptions) { assumptions_ = std::move(assumptions); }
  // With the changes that the code has made to the variables.
  Assumptions assumptions_afterwards() const;

 protected:
  // In units of 64 KB of bytecode run: about a second. The largest packages load within a fifth of it.
  static constexpr int kWorkBudget = 6000;
  static constexpr int kReadsPerUnitOfWork = 64;
  // About half a millisecond. Less than that is lost in what a clock shows of a start anyway.
  static constexpr int kWorkWorthTiming = 3;
  static constexpr const char* kTimedWork = "the clock, perhaps to time this work";

  explicit GuardedReads(Assumptions assumptions);

  // Of internal/snapshot/evaluate. No other JavaScript runs on the way.
  v8::Local<v8::Value> call_evaluate(std::string_view function, const auto&... arguments) const {
    return call_js(property<v8::Local<v8::Value>>(evaluate_.Get(isolate()), function), arguments...);
  }

  v8::Global<v8::Object> evaluate_;
  int work_ = 0;  // In reads.
  std::set<Guard> guards_;
  std::shared_ptr<Tracer> tracer_;

 private:
  std::optional<std::string> variable(std::string_view name) override;
  void set_variable(const std::string& name, const std::optional<std::string>& value) override;
  std::vector<std::string> variable_names() override;
  bool is_terminal(int descriptor) override;
  bool assume_absent(std::string_view path) override;
  bool answers_for_file(std::string_view name, FileRead read) override;
  void assume_no_argument(std::string_view word) override;

  Assumptions assumptions_;
  std::map<std::string, std::optional<std::string>, std::less<>> changed_variables_;
};

}  // namespace evpack
