#include "packer/snapshot/confinement.h"

#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>

#include <cerrno>
#include <memory>

namespace evpack {
namespace {

// The work budget ends app code long before these do, except inside one call of V8's.
constexpr time_t kWatchdogSeconds = 3;
constexpr rlim_t kSeconds = 15;
[[maybe_unused]] constexpr rlim_t kBytes = rlim_t{3} << 30;

constexpr int kAllowedCalls[] = {SCMP_SYS(brk),          SCMP_SYS(clock_gettime),
                                 SCMP_SYS(clone),        SCMP_SYS(close),
                                 SCMP_SYS(exit_group),   SCMP_SYS(futex),
                                 SCMP_SYS(getpid),       SCMP_SYS(getrandom),
                                 SCMP_SYS(gettid),       SCMP_SYS(lseek),
                                 SCMP_SYS(madvise),      SCMP_SYS(mincore),
                                 SCMP_SYS(mmap),         SCMP_SYS(mprotect),
                                 SCMP_SYS(mremap),       SCMP_SYS(munmap),
                                 SCMP_SYS(pipe2),        SCMP_SYS(read),
                                 SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask),
                                 SCMP_SYS(rt_sigreturn), SCMP_SYS(set_robust_list),
                                 SCMP_SYS(setitimer),    SCMP_SYS(wait4),
                                 SCMP_SYS(write)};

bool limit(auto resource, rlim_t most) {
  rlimit current{};
  getrlimit(resource, &current);
  current.rlim_cur = current.rlim_max = std::min(most, current.rlim_max);
  return setrlimit(resource, &current) == 0;
}

}  // namespace

bool confine_process() {
  if (!limit(RLIMIT_CPU, kSeconds) || !limit(RLIMIT_CORE, 0)) return false;
#if !__has_feature(address_sanitizer)
  if (!limit(RLIMIT_DATA, kBytes)) return false;
#endif
  const std::unique_ptr<void, decltype(&seccomp_release)> filter(seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release);
  if (filter == nullptr) return false;
  for (const int call : kAllowedCalls) seccomp_rule_add(filter.get(), SCMP_ACT_ALLOW, call, 0);
  seccomp_rule_add(filter.get(), SCMP_ACT_ALLOW, SCMP_SYS(prctl), 1, scmp_arg_cmp{0, SCMP_CMP_EQ, PR_SET_PDEATHSIG, 0});
  return seccomp_load(filter.get()) == 0;
}

void renew_watchdog() {
  const itimerval timer{.it_value = {.tv_sec = kWatchdogSeconds}};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

}  // namespace evpack
