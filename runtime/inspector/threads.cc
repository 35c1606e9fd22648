#include "runtime/inspector/threads.h"

#include <absl/strings/str_cat.h>
#include <sys/auxv.h>

#include <thread>

#include "runtime/binding/binding.h"
#include "runtime/inspector/agent.h"
#include "runtime/inspector/inbox.h"
#include "runtime/system/setup.h"

namespace evpack::inspector {
namespace {

constexpr uint32_t kMainThreadId = 0;

struct Thread {
  std::shared_ptr<Inbox> inbox;
  std::string description;  // A worker's, as JSON.
};

struct Watcher {
  bool holds_workers;
  std::function<void(std::string)> tell;
};

struct Registry {
  std::mutex mutex;
  std::map<uint32_t, Thread> threads;
  std::map<uint32_t, Watcher> watchers;
};

Registry& registry() {
  [[clang::no_destroy]] static Registry instance;
  return instance;
}

std::string news_of_start(const Thread& worker, bool is_waiting) {
  return absl::StrCat(R"({"started":)", worker.description, R"(,"isWaiting":)", is_waiting ? "true" : "false", "}");
}

struct Listing {
  Listing() = default;
  ~Listing() {
    const std::scoped_lock lock(registry().mutex);
    registry().threads.erase(id);
    for (const auto& [unused, watcher] : registry().watchers) watcher.tell(absl::StrCat(R"({"ended":)", id, "}"));
  }
  Listing(const Listing&) = delete;
  Listing& operator=(const Listing&) = delete;

  uint32_t id = kMainThreadId;
};

// True if a debugger wants the thread to wait for it.
bool list_thread(uint32_t id, std::string description) {
  Env::current().state<Listing>().id = id;
  const std::scoped_lock lock(registry().mutex);
  const Thread& thread = registry().threads[id] = {Inbox::current(), std::move(description)};
  const auto watchers = registry().watchers | std::views::values;
  const bool is_held = std::ranges::any_of(watchers, &Watcher::holds_workers);
  for (const Watcher& watcher : watchers) watcher.tell(news_of_start(thread, is_held));
  return is_held;
}

// True if it has waited for a debugger.
bool list_worker(uint32_t id, std::string description, bool wants_debugger) {
  if (!list_thread(id, std::move(description)) && !wants_debugger) return false;
  Agent::current().expect_debugger(true);
  Agent::current().wait_for_debugger();
  return true;
}

EVPACK_BINDINGS(inspector_threads, effect<list_worker>("listWorker"));

}  // namespace

void list_main_thread() { list_thread(kMainThreadId, {}); }

std::shared_ptr<Inbox> inbox_of_thread(uint32_t thread_id) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().threads.find(thread_id);
  return found == registry().threads.end() ? nullptr : found->second.inbox;
}

void watch_workers(uint32_t watcher_id, bool holds_workers, std::function<void(std::string)> tell) {
  const std::scoped_lock lock(registry().mutex);
  for (const auto& [id, thread] : registry().threads) {
    if (id != kMainThreadId) tell(news_of_start(thread, false));
  }
  registry().watchers[watcher_id] = {holds_workers, std::move(tell)};
}

void unwatch_workers(uint32_t watcher_id) {
  const std::scoped_lock lock(registry().mutex);
  registry().watchers.erase(watcher_id);
}

bool are_workers_watched() {
  const std::scoped_lock lock(registry().mutex);
  return !registry().watchers.empty();
}

void serve_debug_signals() {
  constexpr std::chrono::milliseconds kWaitForMainThread{10};
  for (;;) {
    wait_for_debug_signal();
    // Whoever started a privileged executable may signal it, but must not get to run code in it.
    if (getauxval(AT_SECURE) != 0) continue;
    std::shared_ptr<Inbox> main;
    while ((main = inbox_of_thread(kMainThreadId)) == nullptr) std::this_thread::sleep_for(kWaitForMainThread);
    main->interrupt([] { call_stdlib("internal/inspector/activation", "openOnSignal"); });
  }
}

}  // namespace evpack::inspector
