// The seam through which the build watches app code. At launch there is no sandbox and none of this is called.
#pragma once

#include <v8.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace evpack {

// Reads that have a plausible answer in the sandbox, so that a rehearsal gets past them.
enum class LaunchRead : uint8_t { kDirectory, kWallClock, kMonotonicClock, kStartTime };

// How likely the disk is to give another answer than the embedded files.
enum class FileRead : uint8_t { kRoutine, kData, kLikelyOnDisk };

inline constexpr std::string_view kStandInDirectory = "/launch";
constexpr double stand_in_time(LaunchRead read) {
  return read == LaunchRead::kMonotonicClock ? 0.5 : 1'800'000'000'001;
}

// Why app code cannot go on without the launch.
struct Need {
  enum class Kind : uint8_t {
    kNothing,      // It has come to the end of what may be evaluated.
    kEffect,       // The subject is the binding that has one.
    kLaunchState,  // The subject is the binding that reads it.
    kVariable,     // The subject is its name in the environment.
    kExit,
    kOther,  // The subject completes the sentence "it uses ...", and nothing is decided by it.
  };

  Need(Kind of_kind, std::string_view about = {}) : kind(of_kind), subject(about) {}
  Need(const char* other) : Need(Kind::kOther, other) {}
  // From the stdlib: a subject of kOther, or { variable }.
  static Need from_script(v8::Local<v8::Value> cause);

  // Completes the sentence "it uses ...".
  std::string describe() const;

  Kind kind;
  std::string subject;
};

// By default every read needs the launch, and gets an empty answer.
class Sandbox {
 public:
  virtual ~Sandbox() = default;

  // App code needs the real launch.
  virtual void needs_launch(const Need& need) = 0;
  // The same from inside V8, where the heap and the stack must not be touched.
  virtual void engine_needs_launch(const Need& need) { needs_launch(need); }
  virtual void work_done() {}
  void read(LaunchRead read);
  virtual void exit() { needs_launch(Need::Kind::kExit); }

  // Reads that the launch can check or do again.
  virtual std::optional<std::string> variable(std::string_view name);
  virtual void set_variable(const std::string& name, const std::optional<std::string>& value);
  virtual std::vector<std::string> variable_names();
  virtual bool is_terminal(int descriptor);
  virtual bool assume_absent(std::string_view /*path*/) { return false; }
  // False leaves the name to the check that all of the app's snapshots share.
  virtual bool answers_for_file(std::string_view /*name*/, FileRead /*read*/) { return false; }
  virtual void assume_no_argument(std::string_view word);
  // True if the property that app code is now fetching is called, and not kept.
  virtual bool is_called_at_once() { return false; }

  // From internal/snapshot/evaluate. A step is a top-level statement of CommonJS, or a whole ES module. Its body is the
  // generator or the record that runs it, if it can be stopped midway.
  virtual void enter_module(std::string_view /*filename*/) {}
  virtual void leave_module() {}
  virtual void step(int /*position*/, v8::Local<v8::Value> /*body*/, bool /*must_not_end*/) {}

  // From internal/snapshot/out_of_order.
  virtual void set_recording(bool /*is_on*/) {}

  // From internal/snapshot/rehearse: something that the launch will want ready.
  virtual void note(std::string_view /*text*/) {}
  virtual void note_lazy(std::string_view /*name*/) {}
  virtual void note_child(const std::vector<std::string>& /*words*/, const std::vector<std::string>& /*environment*/) {}
  virtual void note_failure(std::string_view /*text*/) {}
  virtual uint32_t refusal_count() const { return 0; }
};

inline constinit Sandbox* sandbox = nullptr;

// In the sandbox: true if code may go on as if nothing were at this absolute path of the disk.
inline bool assume_absent(std::string_view path) { return sandbox->assume_absent(path); }

}  // namespace evpack
