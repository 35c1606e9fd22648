// The small things that every part of the stdlib may need.
#include <fcntl.h>
#include <unistd.h>

#include "runtime/binding/binding.h"
#include "runtime/binding/jobs.h"
#include "runtime/binding/registry.h"
#include "runtime/binding/sandbox.h"
#include "runtime/binding/system.h"
#include "runtime/core/lazy_properties.h"
#include "runtime/core/output.h"
#include "runtime/engine/typed_arrays.h"
#include "runtime/resolve/target.h"
#include "runtime/system/clock.h"

namespace evpack {
namespace {

void set_hook(std::string_view name, v8::Local<v8::Value> value) { Record(Env::current().hooks()).set(name, value); }

v8::Local<v8::Object> extras() { return context()->GetExtrasBindingObject(); }

bool is_main_thread() { return Env::current().is_main_thread(); }

v8::Local<v8::ArrayBuffer> allocate_uninitialized(size_t size) {
  constexpr auto kMode = v8::BackingStoreInitializationMode::kUninitialized;
  make_room_for_buffer();
  v8::Local<v8::ArrayBuffer> memory;
  if (size > v8::ArrayBuffer::kMaxByteLength || !v8::ArrayBuffer::MaybeNew(isolate(), size, kMode).ToLocal(&memory)) {
    throw Error(Error::Type::kRangeError, "", "Array buffer allocation failed");
  }
  return memory;
}

std::vector<v8::Local<v8::Array>> error_map() {
  struct Row {
    int status;
    const char* name;
    const char* message;
  };
#define EVPACK_ROW(name, message) {UV_##name, #name, message},
  static constexpr Row kRows[] = {UV_ERRNO_MAP(EVPACK_ROW)};
#undef EVPACK_ROW
  std::vector<v8::Local<v8::Array>> rows;
  for (const Row& row : kRows) rows.push_back(array_of(row.status, row.name, row.message));
  return rows;
}

int write_all(int descriptor, v8::Local<v8::Value> data) {
  return data->IsString() ? write_output(descriptor, Utf8(data.As<v8::String>()))
                          : write_output(descriptor, as_text(bytes_of(data)));
}

std::string descriptor_kind(int descriptor) {
  switch (uv_guess_handle(descriptor)) {
    case UV_TTY:
      return "TTY";
    case UV_FILE:
      return "FILE";
    case UV_NAMED_PIPE:
      return "PIPE";
    case UV_TCP:
      return "TCP";
    case UV_UDP:
      return "UDP";
    default:
      return "INVALID";
  }
}

template <auto clock, LaunchRead read>
double read_clock() {
  if (!in_sandbox) return clock();
  sandbox->read(read);
  return stand_in_time(read);
}

bool is_terminal(int descriptor) { return in_sandbox ? sandbox->is_terminal(descriptor) : isatty(descriptor) == 1; }

// For a blocking wait: true while the loop has more to wait for.
bool run_loop_once() {
  const int depth = std::exchange(callback_depth, 0);
  {
    const CallbackScope runs_pending_jobs;
  }
  const bool is_alive = uv_run(Env::current().loop(), UV_RUN_ONCE) != 0;
  callback_depth = depth;
  return is_alive;
}

std::string_view architecture() { return kOwnTarget.node_name; }
std::string_view machine_name() { return kOwnTarget.machine; }

// The flags of open() that differ between processors.
Record open_flags() {
  return Record().set("O_DIRECTORY", O_DIRECTORY).set("O_NOFOLLOW", O_NOFOLLOW).set("O_DIRECT", O_DIRECT);
}

EVPACK_BINDINGS(core, pure<architecture>("arch"), pure<machine_name>("machine"), pure<open_flags>("openFlags"),
                pure<set_hook>("setHook"), pure<extras>("extras"), pure<is_main_thread>("isMainThread"),
                pure<define_lazy>("defineLazy"), pure<is_lazy>("isLazy"), pure<watch_lazy>("watchLazy"),
                pure<allocate_uninitialized>("allocateUninitialized"), pure<status_name>("errorName"),
                pure<status_message>("errorMessage"), pure<error_map>("errorMap"), pure<is_terminal>("isTerminal"),
                launch_state<descriptor_kind>("descriptorKind"),
                pure<read_clock<milliseconds_since_start, LaunchRead::kMonotonicClock>>("now"),
                pure<read_clock<start_time, LaunchRead::kStartTime>>("timeOrigin"), effect<write_all>("writeAll"),
                effect<run_loop_once>("runLoopOnce"));

}  // namespace
}  // namespace evpack
