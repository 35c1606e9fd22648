// Sends and receives on a socket. libuv goes through the kernel's file layer, and libc makes each call a cancellation
// point. Together they cost a small exchange about a tenth of its time.
#pragma once

#include <uv.h>

#include <cstdint>
#include <span>

namespace evpack {

// Returns how many bytes were sent, UV_EAGAIN or an error. With `more_follows`, they wait to share a packet.
ssize_t try_send(int fd, std::span<const uv_buf_t> buffers, bool more_follows);

// Returns how many bytes came, which is 0 if none are there yet, UV_EOF or an error.
ssize_t try_receive(int fd, std::span<uint8_t> room);

}  // namespace evpack
