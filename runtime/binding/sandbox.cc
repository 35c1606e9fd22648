#include "runtime/binding/sandbox.h"

#include <absl/strings/str_cat.h>

#include "runtime/binding/binding.h"

namespace evpack {

Need Need::from_script(v8::Local<v8::Value> cause) {
  if (cause->IsString()) return {Kind::kOther, from_js<std::string>(cause)};
  return {Kind::kVariable, property<std::string>(cause.As<v8::Object>(), "variable")};
}

std::string Need::describe() const {
  switch (kind) {
    case Kind::kNothing:
      return "nothing";
    case Kind::kEffect:
      return absl::StrCat("an effect (", subject, ")");
    case Kind::kLaunchState:
      return absl::StrCat("launch state (", subject, ")");
    case Kind::kVariable:
      return absl::StrCat("process.env.", subject);
    case Kind::kExit:
      return "process.exit()";
    case Kind::kOther:
      return subject;
  }
  std::unreachable();
}

std::optional<std::string> Sandbox::variable(std::string_view name) {
  needs_launch({Need::Kind::kVariable, name});
  return std::nullopt;
}

void Sandbox::set_variable(const std::string& name, const std::optional<std::string>& value) {
  if (variable(name) != value) needs_launch("a change to process.env");
}

std::vector<std::string> Sandbox::variable_names() {
  needs_launch("the list of environment variables");
  return {};
}

bool Sandbox::is_terminal(int /*descriptor*/) {
  needs_launch("a terminal");
  return false;
}

void Sandbox::read(LaunchRead read) {
  needs_launch(read == LaunchRead::kDirectory ? "the working directory" : "the clock");
}

void Sandbox::assume_no_argument(std::string_view /*word*/) { needs_launch("process.argv"); }

namespace {

// These are in the runtime, because a stack trace that an app keeps may hold them in the snapshot.
void refuse(v8::Local<v8::Value> cause) { sandbox->needs_launch(Need::from_script(cause)); }
void assume_no_argument(const std::string& word) { sandbox->assume_no_argument(word); }
void enter_module(const std::string& filename) { sandbox->enter_module(filename); }
bool is_called_at_once() { return sandbox->is_called_at_once(); }
void leave_module() { sandbox->leave_module(); }
void step(int position, v8::Local<v8::Value> body, bool must_not_end) { sandbox->step(position, body, must_not_end); }
void set_recording(bool is_on) { sandbox->set_recording(is_on); }
void note(const std::string& text) { sandbox->note(text); }
void note_child(const std::vector<std::string>& words, const std::vector<std::string>& environment) {
  sandbox->note_child(words, environment);
}
void note_failure(const std::string& text) { sandbox->note_failure(text); }
uint32_t refusal_count() { return sandbox->refusal_count(); }

EVPACK_BINDINGS(sandbox, pure<refuse>("refuse"), pure<assume_no_argument>("assumeNoArgument"),
                pure<enter_module>("enterModule"), pure<leave_module>("leaveModule"), pure<step>("step"),
                pure<is_called_at_once>("isCalledAtOnce"), pure<set_recording>("setRecording"), pure<note>("note"),
                pure<note_child>("noteChild"), pure<note_failure>("noteFailure"), pure<refusal_count>("refusalCount"));

}  // namespace
}  // namespace evpack

// Called by cmake/engine/patches/03-report-launch-state.patch and 04-work-budget.patch.
extern "C" void evpack_uses_launch_state(const char* what) {
  if (evpack::sandbox != nullptr) evpack::sandbox->engine_needs_launch(what);
}

extern "C" void evpack_work_done() {
  if (evpack::sandbox != nullptr) evpack::sandbox->work_done();
}
