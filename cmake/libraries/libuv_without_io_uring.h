// An unknown system call, which fails at once with ENOSYS.
#include <sys/syscall.h>
#undef __NR_io_uring_setup
#define __NR_io_uring_setup (-1)
