// Lets JavaScript block until a pool job ends, for wait() of the classic API. It must not run the loop to do so:
// the caller may be inside one of the loop's callbacks, and neither libuv nor the parsers above it are re-entrant.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <condition_variable>
#include <mutex>

namespace evpack {

class PoolJob;

class PoolWaiter {
 public:
  // Until this is called, jobs pay nothing.
  void enable() { enabled_ = true; }

  // For each job that starts. Null while not enabled.
  PoolWaiter* watch();
  // On the pool thread.
  void has_run(PoolJob* job);
  // Whether the job's callback is still to be called, which is then up to the caller.
  bool claim(PoolJob* job);

  // Calls back the next job that ends within the time. False if there is no job to wait for.
  bool finish_one(double milliseconds);

 private:
  std::mutex mutex_;
  std::condition_variable has_news_;
  absl::flat_hash_set<PoolJob*> ended_;
  size_t unclaimed_ = 0;
  bool enabled_ = false;
};

}  // namespace evpack
