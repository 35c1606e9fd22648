#include "runtime/binding/thread_pool.h"

#include <absl/strings/numbers.h>

#include "runtime/binding/pool_jobs.h"
#include "runtime/binding/pooled.h"

namespace evpack {
namespace {

size_t configured_size() {
  constexpr int kDefault = 4;
  constexpr int kMost = 1024;
  const char* text = std::getenv("UV_THREADPOOL_SIZE");
  if (text == nullptr) return kDefault;
  int size = 0;
  return absl::SimpleAtoi(text, &size) ? std::clamp(size, 1, kMost) : 1;
}

}  // namespace

ThreadPool::ThreadPool() : thread_limit_(configured_size()) {}

ThreadPool& ThreadPool::instance() {
  [[clang::no_destroy]] static ThreadPool pool;
  return pool;
}

void ThreadPool::submit(PoolJob* job) {
  std::unique_lock lock(mutex_);
  if (busy_threads_ + queue_.size() >= threads_ && threads_ < thread_limit_) add_thread();
  queue_.push_back(job);
  const bool is_awaited = is_spinning_ && queue_.size() == 1;
  has_jobs_ = true;
  lock.unlock();
  if (!is_awaited) submitted_.notify_one();
}

void ThreadPool::add_thread() {
  uv_thread_t thread{};
  const int status = uv_thread_create(&thread, [](void* pool) { static_cast<ThreadPool*>(pool)->work(); }, this);
  if (status == 0) threads_++;
  if (threads_ == 0) throw SystemError(status, "uv_thread_create");
}

void ThreadPool::work() {
  for (;;) {
    PoolJob* job = take();
    job->run_and_catch();
    busy_threads_--;
    job->owner().has_run(job);
  }
}

PoolJob* ThreadPool::take() {
  std::unique_lock lock(mutex_);
  if (queue_.empty() && !is_spinning_) {
    is_spinning_ = true;
    lock.unlock();
    // Blocking on the lock that submit() still holds would be a sleep after all.
    spin_.wait(uv_hrtime(), [&] { return lock.owns_lock() || (has_jobs_ && lock.try_lock()); });
    if (!lock.owns_lock()) lock.lock();
    is_spinning_ = false;
  }
  submitted_.wait(lock, [&] { return !queue_.empty(); });
  PoolJob* job = queue_.front();
  queue_.pop_front();
  has_jobs_ = !queue_.empty();
  busy_threads_++;
  return job;
}

}  // namespace evpack
