// The threads that run the pool jobs of every Env. Unlike libuv's, they start one by one as jobs overlap, and one
// of them stays awake for a moment after a job, since a program that awaits one usually starts the next at once.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "runtime/binding/brief_spin.h"

namespace evpack {

class PoolJob;

class ThreadPool {
 public:
  static ThreadPool& instance();

  // Throws if there is no thread and none can be started.
  void submit(PoolJob* job);

 private:
  ThreadPool();
  void add_thread();
  [[noreturn]] void work();
  PoolJob* take();

  std::mutex mutex_;
  std::condition_variable submitted_;
  std::deque<PoolJob*> queue_;
  std::atomic<bool> has_jobs_ = false;
  BriefSpin spin_;
  bool is_spinning_ = false;
  const size_t thread_limit_;
  size_t threads_ = 0;
  std::atomic<size_t> busy_threads_ = 0;
};

}  // namespace evpack
