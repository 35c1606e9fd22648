// The threads that can be debugged, by their threadId.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace evpack::inspector {

class Inbox;

// Lists the calling thread until it ends.
void list_main_thread();

// Null if there is no such thread.
std::shared_ptr<Inbox> inbox_of_thread(uint32_t thread_id);

// `tell` is called, on any thread, with JSON for each worker that is running, starts or ends.
// If `holds_workers`, each that starts waits for a debugger.
void watch_workers(uint32_t watcher_id, bool holds_workers, std::function<void(std::string)> tell);
void unwatch_workers(uint32_t watcher_id);
bool are_workers_watched();

// Takes over the calling thread, and has the inspector opened at each SIGUSR1.
[[noreturn]] void serve_debug_signals();

}  // namespace evpack::inspector
