#include "packer/snapshot/guarded_reads.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "packer/snapshot/likely_variables.h"
#include "runtime/binding/binding.h"
#include "runtime/engine/evaluation/proofs.h"
#include "runtime/payload/payload.h"

namespace evpack {
namespace {

constexpr size_t kMostGuards = 256;

Guard guard_for(std::string_view variable, const std::optional<std::string>& value) {
  return {value ? Guard::Kind::kVariableIs : Guard::Kind::kVariableUnset, std::string(variable), value.value_or("")};
}

}  // namespace

GuardedReads::GuardedReads(Assumptions assumptions) : assumptions_(std::move(assumptions)) {
  const v8::HandleScope handles(isolate());
  evaluate_.Reset(isolate(), call_js(Env::current().hook("require"), "internal/snapshot/evaluate").As<v8::Object>());
}

Assumptions GuardedReads::assumptions_afterwards() const {
  Assumptions afterwards = assumptions_;
  for (const auto& [name, value] : changed_variables_) {
    afterwards.variables.erase(name);
    if (value) afterwards.variables.emplace(name, *value);
  }
  return afterwards;
}

std::optional<std::string> GuardedReads::variable(std::string_view name) {
  work_++;
  if (const auto changed = changed_variables_.find(name); changed != changed_variables_.end()) return changed->second;
  std::optional<std::string> value = assumptions_.variable(name);
  const Guard guard = guard_for(name, value);
  if (guards_.contains(guard)) return value;
  // A guard that usually fails would lose what was evaluated before it.
  const bool is_own_code = !innermost_app_file().contains("/node_modules/");
  const bool is_doubtful =
      !value && is_likely_set(name, is_own_code) && !(assumptions_.is_service && describes_terminal(name));
  if (is_doubtful || guards_.size() >= kMostGuards || name.contains('\0')) {
    return tracer_->unknowns().stand_in_for_variable(name, is_own_code) ? "" : Sandbox::variable(name);
  }
  guards_.insert(guard);
  return value;
}

// The launch makes the change, after it has checked the guards and redone the reads that came before.
void GuardedReads::set_variable(const std::string& name, const std::optional<std::string>& value) {
  if (!changed_variables_.contains(name) && guards_.contains(guard_for(name, value))) return;
  // The system would refuse it, or a read that is redone might depend on it, as the locale does.
  const bool is_plain = !name.empty() && !name.contains('=') && !(name + value.value_or("")).contains('\0');
  if (!is_plain || is_likely_set(name, false) || name.starts_with("LC_")) return Sandbox::set_variable(name, value);
  changed_variables_[name] = value;
  call_evaluate("changeVariableAtLaunch", name, value);
}

std::vector<std::string> GuardedReads::variable_names() {
  const std::optional<std::string> prefix = prefix_that_names_are_filtered_by();
  const auto has_prefix = [&](const auto& variable) { return absl::StartsWithIgnoreCase(variable.first, *prefix); };
  if (!prefix || is_likely_prefix(*prefix) || std::ranges::any_of(assumptions_.variables, has_prefix) ||
      std::ranges::any_of(changed_variables_, has_prefix) || !call_evaluate("filteringIsUnpatched")->IsTrue()) {
    return Sandbox::variable_names();
  }
  guards_.insert({Guard::Kind::kNoVariableStartsWith, absl::AsciiStrToUpper(*prefix)});
  return {};
}

bool GuardedReads::is_terminal(int descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO) return Sandbox::is_terminal(descriptor);
  guards_.insert(
      {assumptions_.has_terminal ? Guard::Kind::kIsTerminal : Guard::Kind::kIsNotTerminal, std::to_string(descriptor)});
  return assumptions_.has_terminal;
}

bool GuardedReads::assume_absent(std::string_view path) {
  // Only a path made from the embedded files' own, such as a test of whether names are case-sensitive.
  if (!absl::StartsWithIgnoreCase(path, kVirtualRoot) || guards_.size() >= kMostGuards) return false;
  guards_.insert({Guard::Kind::kPathAbsent, std::string(path.substr(0, path.find('/', 1)))});
  return true;
}

bool GuardedReads::answers_for_file(std::string_view name, FileRead read) {
  constexpr ptrdiff_t kMostFileGuards = 16;
  if (read == FileRead::kLikelyOnDisk)
    require_launch(absl::StrCat("a file that may lie in the app's folder (", name, ")"));
  if (read != FileRead::kData || std::ranges::count_if(guards_, &Guard::is_about_files) >= kMostFileGuards)
    return false;
  guards_.insert({Guard::Kind::kFileAsBuilt, std::string(name)});
  return true;
}

void GuardedReads::assume_no_argument(std::string_view word) {
  if (!word.starts_with('-') || word.contains('\0') || guards_.size() >= kMostGuards) Sandbox::assume_no_argument(word);
  guards_.insert({Guard::Kind::kArgumentAbsent, std::string(word)});
}

}  // namespace evpack
