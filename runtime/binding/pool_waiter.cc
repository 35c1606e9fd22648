#include "runtime/binding/pool_waiter.h"

#include "runtime/binding/pooled.h"

namespace evpack {

PoolWaiter* PoolWaiter::watch() {
  if (!enabled_) return nullptr;
  unclaimed_++;
  return this;
}

void PoolWaiter::has_run(PoolJob* job) {
  const std::scoped_lock lock(mutex_);
  ended_.insert(job);
  has_news_.notify_one();
}

bool PoolWaiter::claim(PoolJob* job) {
  const std::scoped_lock lock(mutex_);
  const size_t claimed = ended_.erase(job);
  unclaimed_ -= claimed;
  return claimed != 0;
}

bool PoolWaiter::finish_one(double milliseconds) {
  // The caller asks again, and in between its thread can be terminated.
  constexpr double kLongestNap = 100;
  if (unclaimed_ == 0) return false;
  std::unique_lock lock(mutex_);
  const std::chrono::duration<double, std::milli> limit(std::min(milliseconds, kLongestNap));
  if (!has_news_.wait_for(lock, limit, [&] { return !ended_.empty(); })) return true;
  PoolJob* job = *ended_.begin();
  lock.unlock();
  claim(job);
  job->finish();
  return true;
}

namespace {

void allow_waiting() { Env::current().state<PoolWaiter>().enable(); }
bool finish_one(double milliseconds) { return Env::current().state<PoolWaiter>().finish_one(milliseconds); }

EVPACK_BINDINGS(pool, effect<allow_waiting>("allowWaiting"), effect<finish_one>("finishOne"));

}  // namespace
}  // namespace evpack
