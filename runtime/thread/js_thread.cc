#include "runtime/thread/js_thread.h"

#include <sys/random.h>

#include "runtime/binding/binding.h"
#include "runtime/binding/jobs.h"
#include "runtime/binding/platform.h"
#include "runtime/engine/bindings/resumption.h"
#include "runtime/engine/pointer_tables.h"
#include "runtime/modules/callbacks.h"
#include "runtime/process/exit.h"
#include "runtime/system/clock.h"
#include "runtime/system/memory_limits.h"
#include "runtime/util/loop_times.h"

namespace evpack {
namespace {

struct DisposeIsolate {
  void operator()(v8::Isolate* isolate) const {
    isolate->Deinitialize();
    ForegroundTasks::forget(isolate);
    v8::Isolate::Free(isolate);
  }
};

v8::Isolate* create_isolate(Snapshot& snapshot, const v8::ResourceConstraints* limits) {
  static v8::ArrayBuffer::Allocator* const allocator = v8::ArrayBuffer::Allocator::NewDefaultAllocator();
  v8::Isolate::CreateParams parameters;
  parameters.array_buffer_allocator = allocator;
  parameters.constraints = limits != nullptr ? *limits : default_heap_limits();
  parameters.oom_error_callback = exit_out_of_memory;
  v8::Isolate* isolate = snapshot.make_isolate(parameters);
  const v8::Isolate::Scope entered(isolate);
  install_callbacks(isolate);
  if (limits == nullptr) let_heap_outgrow_default(isolate);
  trace_startup("heap restored");
  return isolate;
}

void call_hook(std::string_view name, auto... arguments) {
  if (!Env::current().can_call_js()) return;
  const CallbackScope scope;
  Callback(Env::current().hook(name).As<v8::Function>()).call(arguments...);
  // An error of the main module holds back no tick.
  last_callback_threw = false;
}

bool loop_is_alive(Env& env) { return env.has_loop() && uv_loop_alive(env.loop()) != 0; }

void run_until_idle(Env& env) {
  const auto tasks = ForegroundTasks::of(env.isolate());
  while (env.can_call_js()) {
    if (loop_is_alive(env)) {
      uv_run(env.loop(), UV_RUN_DEFAULT);
    } else if (env.isolate()->HasPendingBackgroundTasks()) {
      // WebAssembly is being compiled.
      tasks->wait_briefly();
      tasks->run_due();
    } else {
      // Such as the callbacks of a FinalizationRegistry, which may start more work.
      tasks->run_due();
      if (!loop_is_alive(env)) return;
    }
  }
}

}  // namespace

void initialize_engine(std::span<const std::string> extra_flags) {
  v8::V8::SetFlagsFromString(
      // Flushed bytecode would have to be compiled again from a source that is still compressed.
      "--no-flush-bytecode"
      // A hardening for browsers, which costs a system call for each of V8's hole values.
      " --no-unmap-holes"
      // Otherwise a program that churns through Buffers outruns the sweeper and triples its memory.
      " --no-concurrent-array-buffer-sweeping"
      // The pool must hold all that a young collection frees, or each new large string pays for its page faults.
      " --max-large-page-pool-size=64"
      // A pattern is interpreted only once before it is compiled, so tuning its bytecode never pays.
      " --no-regexp-peephole-optimization"
      // Or every launch would have the same, known hash seed, and a client could choose keys that collide.
      " --rehash-snapshot"
      // `import source`, which Node has.
      " --js-source-phase-imports"
      // For v8.setFlagsFromString().
      " --no-freeze-flags-after-init");
  for (std::string flag : extra_flags) {
    char* words[] = {program_invocation_name, flag.data(), nullptr};
    int count = 2;
    v8::V8::SetFlagsFromCommandLine(&count, words, true);
    if (count > 1) throw Error("", "bad option: " + flag);
  }
  v8::V8::SetEntropySource(
      [](unsigned char* out, size_t size) { return getrandom(out, size, 0) == static_cast<ssize_t>(size); });
  v8::V8::SetFatalMemoryErrorCallback(exit_out_of_memory);
  v8::V8::InitializePlatform(&platform());
  if (are_addresses_scarce()) shrink_pointer_tables();
#if !__has_feature(address_sanitizer)
  // Its guard regions spare WebAssembly the bounds checks, but take 8 GB of addresses for each memory.
  if (!are_addresses_scarce()) v8::V8::EnableWebAssemblyTrapHandler(true);
#endif
  v8::V8::Initialize();
  trace_startup("engine initialised");
}

void install_callbacks(v8::Isolate* isolate) {
  install_error_callbacks(isolate);
  install_module_callbacks(isolate);
}

struct JsThread::Parts {
  Parts(Snapshot& snapshot, bool is_main_thread, const v8::ResourceConstraints* limits)
      : isolate(create_isolate(snapshot, limits)),
        context(snapshot.make_context(isolate.get())),
        env(isolate.get(), context, is_main_thread) {}

  std::unique_ptr<v8::Isolate, DisposeIsolate> isolate;
  v8::Isolate::Scope entered{isolate.get()};
  v8::HandleScope handles{isolate.get()};
  v8::Local<v8::Context> context;
  v8::Context::Scope entered_context{context};
  Env env;
};

JsThread::JsThread(Snapshot& snapshot, bool is_main_thread, const v8::ResourceConstraints* limits) {
  const double engine_started = milliseconds_since_start();
  parts_ = std::make_unique<Parts>(snapshot, is_main_thread, limits);
  parts_->env.state<LoopTimes>() = {.engine_started = engine_started, .environment_made = milliseconds_since_start()};
  restore_caches();
  trace_startup("context restored");
}

JsThread::~JsThread() = default;

int JsThread::run(std::string_view mode) {
  Env& env = parts_->env;
  env.state<LoopTimes>().program_started = milliseconds_since_start();
  call_hook("start", mode);
  trace_startup("main module done");
  env.state<LoopTimes>().started = milliseconds_since_start();
  do {
    run_until_idle(env);
    call_hook("loopEmpty");
  } while (env.can_call_js() && loop_is_alive(env));
  env.state<LoopTimes>().ended = milliseconds_since_start();
  // Two calls, because microtasks that the 'exit' listeners queue still run.
  call_hook("finish");
  call_hook("leave");
  return env.state<ThreadExit>().code;
}

}  // namespace evpack
