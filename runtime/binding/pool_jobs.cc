#include "runtime/binding/pool_jobs.h"

#include <cmath>

#include "runtime/binding/pooled.h"
#include "runtime/binding/thread_pool.h"

namespace evpack {

void PoolJobs::attach(uv_loop_t* loop) {
  const auto on_wake = [](uv_async_t* wake) { static_cast<PoolJobs*>(wake->data)->finish_ended(); };
  check_status(uv_async_init(loop, &wake_, on_wake), "uv_async_init");
  uv_prepare_init(loop, &before_poll_);
  wake_.data = before_poll_.data = this;
  // The other handle, which is active only while there are jobs, is the one that keeps the loop alive.
  uv_unref(reinterpret_cast<uv_handle_t*>(&wake_));
}

void PoolJobs::start(std::unique_ptr<PoolJob> job) {
  if (wake_.data == nullptr) attach(Env::current().loop());
  ThreadPool::instance().submit(job.get());
  std::ignore = job.release();
  count_++;
  last_start_ = uv_hrtime();
  uv_prepare_start(&before_poll_, [](uv_prepare_t* handle) {
    auto* self = static_cast<PoolJobs*>(handle->data);
    if (uv_backend_timeout(handle->loop) == 0) return;
    self->spin_.wait(self->last_start_, [self] { return self->has_ended_.load(); });
  });
}

void PoolJobs::has_run(PoolJob* job) {
  // All under the lock, for the Env may be destroyed as soon as it has the job back.
  const std::scoped_lock lock(mutex_);
  ended_.push_back(job);
  uv_async_send(&wake_);
  has_news_.notify_one();
  has_ended_ = true;
}

void PoolJobs::finish_next(std::unique_lock<std::mutex> lock) {
  const std::unique_ptr<PoolJob> job(ended_.front());
  ended_.pop_front();
  has_ended_ = !ended_.empty();
  lock.unlock();
  if (--count_ == 0) uv_prepare_stop(&before_poll_);
  job->finish();
}

void PoolJobs::finish_ended() {
  std::unique_lock lock(mutex_);
  // Jobs that end meanwhile wait for the next turn, so that the loop is not starved.
  for (size_t left = ended_.size(); left > 0 && !ended_.empty(); left--) {
    finish_next(std::move(lock));
    lock = std::unique_lock(mutex_);
  }
}

bool PoolJobs::finish_one(double milliseconds) {
  // The caller asks again, and in between its thread can be terminated.
  constexpr double kLongestNap = 100;
  if (count_ == 0) return false;
  std::unique_lock lock(mutex_);
  const std::chrono::duration<double, std::milli> limit(std::min(milliseconds, kLongestNap));
  if (has_news_.wait_for(lock, limit, [&] { return !ended_.empty(); })) finish_next(std::move(lock));
  return true;
}

void PoolJobs::wait_for_all() {
  while (count_ > 0) finish_one(HUGE_VAL);
}

namespace {

bool finish_one(double milliseconds) { return Env::current().state<PoolJobs>().finish_one(milliseconds); }

EVPACK_BINDINGS(pool, effect<finish_one>("finishOne"));

}  // namespace
}  // namespace evpack
