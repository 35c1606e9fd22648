#include "runtime/binding/system.h"

#include <poll.h>
#include <unistd.h>
#include <uv.h>

#include <cerrno>

namespace evpack {

std::string status_name(int status) {
  char name[64];
  return uv_err_name_r(status, name, sizeof(name));
}

std::string status_message(int status) {
  char text[128];
  return uv_strerror_r(status, text, sizeof(text));
}

int write_fully(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return -errno;
    }
  }
  return 0;
}

}  // namespace evpack
