#include "runtime/net/socket_calls.h"

#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

namespace evpack {
namespace {

// Up to this size, copying pieces together costs less than having the kernel gather them.
constexpr size_t kMostJoinedBytes = 4096;

ssize_t send_one(int fd, const char* bytes, size_t size, int flags) {
  return syscall(SYS_sendto, fd, bytes, size, flags, nullptr, 0);
}

ssize_t send_several(int fd, std::span<const uv_buf_t> buffers, int flags) {
  size_t size = 0;
  for (const uv_buf_t& buffer : buffers) size += buffer.len;
  if (size <= kMostJoinedBytes) {
    char joined[kMostJoinedBytes];
    char* end = joined;
    for (const uv_buf_t& buffer : buffers) end = std::copy_n(buffer.base, buffer.len, end);
    return send_one(fd, joined, size, flags);
  }
  // libuv lays its buffers out as iovec.
  const msghdr message = {.msg_iov = reinterpret_cast<iovec*>(const_cast<uv_buf_t*>(buffers.data())),
                          .msg_iovlen = std::min<size_t>(buffers.size(), IOV_MAX)};
  return syscall(SYS_sendmsg, fd, &message, flags);
}

}  // namespace

ssize_t try_send(int fd, std::span<const uv_buf_t> buffers, bool more_follows) {
  const int flags = MSG_NOSIGNAL | MSG_DONTWAIT | (more_follows ? MSG_MORE : 0);
  const ssize_t sent =
      buffers.size() == 1 ? send_one(fd, buffers[0].base, buffers[0].len, flags) : send_several(fd, buffers, flags);
  if (sent >= 0) return sent;
  return errno == EINTR || errno == ENOBUFS ? UV_EAGAIN : -errno;
}

ssize_t try_receive(int fd, std::span<uint8_t> room) {
  const ssize_t size = syscall(SYS_recvfrom, fd, room.data(), room.size(), MSG_DONTWAIT, nullptr, nullptr);
  if (size >= 0) return size == 0 ? UV_EOF : size;
  return errno == EAGAIN || errno == EINTR ? 0 : -errno;
}

}  // namespace evpack
