// The loop's side of timers and immediates: one libuv handle for each kind. The queues are in internal/timers.
#include "runtime/binding/binding.h"

namespace evpack {
namespace {

template <class Uv>
void set_ref(Uv& handle, bool keeps_alive) {
  (keeps_alive ? uv_ref : uv_unref)(reinterpret_cast<uv_handle_t*>(&handle));
}

// After a callback has thrown, the runner is called again for the rest. As in Node, no ticks run in between.
void run_to_end(const Callback& runner) {
  const CallbackScope scope;
  for (bool done = false; !done && Env::current().can_call_js();) {
    done = !runner.call().IsEmpty();
  }
}

struct Timers {
  Timers() {
    uv_loop_t* loop = Env::current().loop();
    uv_timer_init(loop, &timer);
    uv_check_init(loop, &check);
    uv_idle_init(loop, &idle);
    set_ref(check, false);
  }

  uv_timer_t timer{};
  uv_check_t check{};
  uv_idle_t idle{};  // While it is active, the loop stays alive and does not block.
  Callback run_timers{Env::current().hook("runTimers").As<v8::Function>()};
  Callback run_immediates{Env::current().hook("runImmediates").As<v8::Function>()};
};

Timers& timers() { return Env::current().state<Timers>(); }

double loop_time() {
  uv_loop_t* loop = Env::current().loop();
  uv_update_time(loop);
  return static_cast<double>(uv_now(loop));
}

void wake_after(double milliseconds) {
  uv_timer_start(
      &timers().timer, [](uv_timer_t* /*unused*/) { run_to_end(timers().run_timers); },
      static_cast<uint64_t>(std::max(milliseconds, 1.0)), 0);
}

void keep_alive_for_timers(bool keeps_alive) { set_ref(timers().timer, keeps_alive); }

void schedule_immediates() {
  uv_check_start(&timers().check, [](uv_check_t* check) {
    uv_check_stop(check);
    run_to_end(timers().run_immediates);
  });
}

void keep_alive_for_immediates(bool keeps_alive) {
  if (keeps_alive) {
    uv_idle_start(&timers().idle, [](uv_idle_t* /*unused*/) {});
  } else {
    uv_idle_stop(&timers().idle);
  }
}

EVPACK_BINDINGS(timers, launch_state<loop_time>("now"), effect<wake_after>("wakeAfter"),
                effect<keep_alive_for_timers>("keepAliveForTimers"), effect<schedule_immediates>("scheduleImmediates"),
                effect<keep_alive_for_immediates>("keepAliveForImmediates"));

}  // namespace
}  // namespace evpack
