// A JavaScript thread, as its parent holds it.
#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <atomic>
#include <mutex>

#include "runtime/binding/binding.h"
#include "runtime/binding/native_objects.h"
#include "runtime/binding/shared_heap.h"
#include "runtime/core/heap_options.h"
#include "runtime/core/options.h"
#include "runtime/process/environment.h"
#include "runtime/process/exit.h"
#include "runtime/system/clock.h"
#include "runtime/system/memory_limits.h"
#include "runtime/thread/js_thread.h"
#include "runtime/worker/port.h"
#include "runtime/worker/worker_snapshot.h"

namespace evpack {
namespace {

using Object = v8::Local<v8::Object>;

constexpr double kMegabyte = 1024 * 1024;
constexpr double kDefaultStackMegabytes = 4;
// Native code runs beyond JavaScript's limit.
constexpr size_t kStackReserve = size_t{192} * 1024;

constinit std::atomic<uint32_t> last_thread_id = 0;

// In a worker's Env: the endpoints that its parent made for it, until the stdlib takes them.
struct Inheritance {
  std::vector<std::unique_ptr<Endpoint>> endpoints;
};

struct Limits {
  // Sizes that are left out get V8's defaults for this machine.
  explicit Limits(Object given) {
    const auto bytes = [&](std::string_view name, double fallback) {
      const double megabytes = property<std::optional<double>>(given, name).value_or(0);
      return static_cast<size_t>(megabytes > 0 ? megabytes * kMegabyte : fallback);
    };
    if (const size_t young = bytes("maxYoungGenerationSizeMb", 0)) heap.set_max_young_generation_size_in_bytes(young);
    if (const size_t old = bytes("maxOldGenerationSizeMb", 0)) {
      heap.set_max_old_generation_size_in_bytes(fit_old_space(old, "resourceLimits.maxOldGenerationSizeMb"));
    }
    if (const size_t code = bytes("codeRangeSizeMb", 0)) heap.set_code_range_size_in_bytes(code);
    stack = std::max(bytes("stackSizeMb", kDefaultStackMegabytes * kMegabyte), kStackReserve * 3 / 2);
  }

  Record describe() const {
    const auto megabytes = [](size_t bytes) { return static_cast<double>(bytes) / kMegabyte; };
    return Record()
        .set("maxYoungGenerationSizeMb", megabytes(heap.max_young_generation_size_in_bytes()))
        .set("maxOldGenerationSizeMb", megabytes(heap.max_old_generation_size_in_bytes()))
        .set("codeRangeSizeMb", megabytes(heap.code_range_size_in_bytes()))
        .set("stackSizeMb", megabytes(stack));
  }

  v8::ResourceConstraints heap = default_heap_limits();
  size_t stack = 0;
};

// `source` names the words in an error, and is empty if V8's flags among them are to be passed over.
void add_options(std::span<const std::string> words, std::string_view source, LaunchArguments& launch,
                 OptionSource kind = OptionSource::kCommandLine) {
  const auto refuse = [&](std::string_view reason) {
    return Error("ERR_WORKER_INVALID_EXEC_ARGV", absl::StrCat("Initiated Worker with invalid ", source, ": ", reason));
  };
  LaunchArguments added;
  try {
    parse_node_options(words, added, kind);
  } catch (const Error& error) {
    throw refuse(error.message());
  }
  // These belong to the whole process. NODE_OPTIONS may hold those of V8, to no effect.
  if (kind == OptionSource::kEnvironment) added.engine_flags.clear();
  for (const NodeOption& option : added.options) {
    if (option.name == "--title") added.engine_flags.push_back(option.name + "=" + option.value);
  }
  if (!added.engine_flags.empty() && !source.empty()) throw refuse(absl::StrJoin(added.engine_flags, ", "));
  launch.options.append_range(added.options);
}

LaunchArguments launch_arguments(Object settings, const Environment& environment) {
  LaunchArguments launch = Env::current().state<LaunchArguments>();
  launch.arguments = property<std::vector<std::string>>(settings, "argv");
  const auto exec_arguments = property<std::optional<std::vector<std::string>>>(settings, "execArgv");
  if (exec_arguments) launch.options.clear();
  add_options_of_variables(launch, [&](const char* name) { return environment.get(name) == "1"; });
  if (const auto text = property<std::optional<std::string>>(settings, "nodeOptions")) {
    const bool is_inherited = text == Env::current().state<Environment>().get("NODE_OPTIONS");
    if (exec_arguments || !is_inherited) {
      add_options(split_option_words(*text), is_inherited ? "" : "NODE_OPTIONS env variable", launch,
                  is_inherited ? OptionSource::kCommandLine : OptionSource::kEnvironment);
    }
  }
  if (exec_arguments) {
    add_options(*exec_arguments, "execArgv flags", launch);
    launch.exec_arguments.assign(exec_arguments->begin(), std::ranges::find(*exec_arguments, "--"));
  }
  return launch;
}

// The `env` setting is [name, value] pairs, or undefined to share the parent's.
Environment environment_of(Object settings) {
  const auto pairs = property<std::optional<std::vector<std::vector<std::string>>>>(settings, "env");
  if (!pairs) return Env::current().state<Environment>();
  Environment environment{std::make_shared<decltype(Environment::own)::element_type>()};
  for (const std::vector<std::string>& pair : *pairs) environment.set(pair.at(0), pair.at(1));
  return environment;
}

struct Plan {
  LaunchArguments launch;
  Environment environment;
  Limits limits;
};

class Worker final : public Native<Worker, Handle> {
 public:
  explicit Worker(Plan plan) : Native("Worker"), plan_(std::move(plan)) {
    uv_async_init(Env::current().loop(), as<uv_async_t>(),
                  [](uv_async_t* ended) { owner_of<Worker>(ended).on_ended(); });
  }

  Record limits() const { return plan_.limits.describe(); }

  // The thread gets the ports. `on_exit` gets (exit code, whether it ran out of memory).
  void start(const std::vector<Port*>& ports, Callback on_exit) {
    for (Port* port : ports) inheritance_.endpoints.push_back(port->detach());
    on_exit_ = std::move(on_exit);
    snapshot_ =
        &choose_worker_snapshot(plan_.launch, plan_.environment, plan_.limits.heap.max_old_generation_size_in_bytes());
    if (Env::current().is_main_thread()) {
      [[clang::no_destroy]] static HeapTenant main_thread(nullptr);
      main_thread.set_isolate(isolate());
      Env::current().state<ThreadExit>().end_workers = end_all;
    }
    const uv_thread_options_t options{.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = plan_.limits.stack};
    const int status =
        uv_thread_create_ex(&thread_, &options, [](void* self) { static_cast<Worker*>(self)->run(); }, this);
    is_joinable_ = status == 0;
    if (status < 0)
      throw Error("ERR_WORKER_INIT_FAILED", absl::StrCat("Worker initialization failure: ", uv_err_name(status)));
  }

  Record loop_metrics() {
    constexpr double kNanosecondsPerMillisecond = 1e6;
    const std::scoped_lock lock(mutex_);
    if (env_ == nullptr) return Record().set("loopStart", -1);
    const auto idle = static_cast<double>(uv_metrics_idle_time(env_->loop()));
    return Record().set("loopStart", loop_start_).set("idleTime", idle / kNanosecondsPerMillisecond);
  }

  // Has the thread's "interrupt" hook called with the text, even in the middle of its JavaScript.
  void interrupt(std::string text) {
    const std::scoped_lock lock(mutex_);
    if (env_ == nullptr) return;
    interruptions_.push_back(std::move(text));
    env_->isolate()->RequestInterrupt([](v8::Isolate*, void* self) { static_cast<Worker*>(self)->on_interrupt(); },
                                      this);
  }

  // Any thread may call it.
  void stop() {
    const std::scoped_lock lock(mutex_);
    is_stop_requested_ = true;
    if (env_ == nullptr || !env_->can_call_js()) return;
    was_stopped_ = true;
    env_->stop();
    uv_async_send(&stop_loop_);
  }

  void shut_down() override {
    stop();
    join();
    Handle::shut_down();
  }

 private:
  void join() {
    if (std::exchange(is_joinable_, false)) uv_thread_join(&thread_);
  }

  void on_interrupt() {
    std::unique_lock lock(mutex_);
    const std::vector<std::string> texts = std::exchange(interruptions_, {});
    lock.unlock();
    if (!Env::exists() || !Env::current().can_call_js()) return;
    const v8::TryCatch caught(isolate());
    try {
      for (const std::string& text : texts) call_js(Env::current().hook("interrupt"), text);
    } catch (...) {
      // The thread has no hook yet, or no stack left. If it is being ended, the interrupted code has to see that too.
      if (caught.HasTerminated()) isolate()->TerminateExecution();
    }
  }

  void on_ended() {
    join();
    const Callback on_exit = std::move(on_exit_);
    on_exit(was_stopped_ || is_out_of_memory_ ? 1 : exit_code_, is_out_of_memory_.load());
    close(std::nullopt);
  }

  // False if the thread has been asked to stop.
  bool set_env(Env* env) {
    const std::scoped_lock lock(mutex_);
    env_ = env;
    loop_start_ = milliseconds_since_start();
    return !is_stop_requested_;
  }

  static void end_all() {
    const v8::HandleScope handles(isolate());
    NativeObjects::for_each([](NativeObject& native) {
      if (Worker* worker = Worker::from(native.object())) worker->shut_down();
    });
  }

  void stop_for_memory() {
    is_out_of_memory_ = true;
    stop();
  }

  static size_t on_heap_full(void* self, size_t limit, size_t /*initial*/) {
    static_cast<Worker*>(self)->stop_for_memory();
    // Room to get as far as the next check for termination.
    return limit * 2;
  }

  void run_js() {
    const auto stack_top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    if (!HeapTenant::has_room()) return stop_for_memory();
    HeapTenant tenant([this] { stop_for_memory(); });
    JsThread thread(*snapshot_, false, &plan_.limits.heap);
    Env& env = Env::current();
    tenant.set_isolate(env.isolate());
    const absl::Cleanup leave = [&] { tenant.set_isolate(nullptr); };
    env.isolate()->SetStackLimit(stack_top - (plan_.limits.stack - kStackReserve));
    env.isolate()->AddNearHeapLimitCallback(on_heap_full, this);
    env.state<LaunchArguments>() = std::move(plan_.launch);
    env.state<Environment>() = std::move(plan_.environment);
    env.state<Inheritance>() = std::move(inheritance_);

    uv_async_init(env.loop(), &stop_loop_, [](uv_async_t* handle) { uv_stop(handle->loop); });
    uv_unref(reinterpret_cast<uv_handle_t*>(&stop_loop_));
    if (set_env(&env)) exit_code_ = thread.run("worker");
    set_env(nullptr);
  }

  void run() {
    try {
      run_js();
    } catch (const Error&) {
      // There was no descriptor left for an event loop.
      exit_code_ = 1;
    }
    uv_async_send(as<uv_async_t>());
  }

  Plan plan_;
  Snapshot* snapshot_ = nullptr;
  Inheritance inheritance_;
  Callback on_exit_;
  uv_thread_t thread_{};
  bool is_joinable_ = false;

  // The parent reads these after the join.
  int exit_code_ = 0;
  std::atomic<bool> is_out_of_memory_ = false;

  std::mutex mutex_;
  Env* env_ = nullptr;
  std::vector<std::string> interruptions_;
  double loop_start_ = 0;
  uv_async_t stop_loop_{};
  bool is_stop_requested_ = false;
  bool was_stopped_ = false;
};

std::unique_ptr<Worker> create(Object settings) {
  Environment environment = environment_of(settings);
  return std::make_unique<Worker>(Plan{.launch = launch_arguments(settings, environment),
                                       .environment = std::move(environment),
                                       .limits = Limits(property<Object>(settings, "resourceLimits"))});
}

uint32_t next_thread_id() { return ++last_thread_id; }

std::vector<std::unique_ptr<Port>> take_ports() {
  std::vector<std::unique_ptr<Port>> ports;
  for (auto& endpoint : std::exchange(Env::current().state<Inheritance>().endpoints, {}))
    ports.push_back(std::make_unique<Port>(std::move(endpoint)));
  return ports;
}

EVPACK_BINDINGS(worker, effect<create>("create"), launch_state<&Worker::limits>("limits"),
                effect<&Worker::start>("start"), effect<&Worker::stop>("stop"), effect<&Worker::interrupt>("interrupt"),
                effect<next_thread_id>("nextThreadId"), effect<take_ports>("takePorts"),
                launch_state<&Worker::loop_metrics>("loopMetrics"));

}  // namespace
}  // namespace evpack
