#include "runtime/net/uv_stream.h"

#include <absl/container/inlined_vector.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "runtime/binding/binding.h"
#include "runtime/binding/encoding.h"
#include "runtime/net/socket_calls.h"

namespace evpack {
namespace {

// Bulk transfers cost the kernel half as much in large reads. Only the pages that a read fills take up memory.
constexpr size_t kReadSize = size_t{256} * 1024;
// So that one quick sender cannot starve the others.
constexpr int kMostReadsInARow = 32;

struct ReadBuffer {
  OwnedBytes memory{kReadSize};
};

struct WriteRequest {
  uv_write_t uv;
  HeldChunks held;
};

absl::InlinedVector<uv_buf_t, 16> to_uv_buffers(std::span<const Chunk> chunks) {
  absl::InlinedVector<uv_buf_t, 16> buffers;
  for (const Chunk& chunk : chunks) {
    if (!chunk.bytes.empty()) buffers.push_back(to_uv_buffer(chunk.bytes));
  }
  return buffers;
}

ssize_t try_write(uv_stream_t* stream, std::span<uv_buf_t> buffers, bool more_follows) {
  uv_os_fd_t fd = -1;
  const bool is_idle_socket = stream->type == UV_TCP && stream->write_queue_size == 0 && stream->connect_req == nullptr;
  if (!is_idle_socket || uv_fileno(reinterpret_cast<uv_handle_t*>(stream), &fd) < 0) {
    return uv_try_write(stream, buffers.data(), buffers.size());
  }
  return try_send(fd, buffers, more_follows);
}

int descriptor_of(Handle& handle) {
  uv_os_fd_t fd = -1;
  const int status = uv_fileno(handle.as(), &fd);
  return status < 0 ? status : fd;
}

Bytes read_buffer() { return Env::current().state<ReadBuffer>().memory.bytes(); }

// libuv then reads nothing, and reports UV_ENOBUFS whenever there is input.
void withhold_read_buffer(uv_handle_t* /*handle*/, size_t /*suggested_size*/, uv_buf_t* buffer) { *buffer = {}; }

}  // namespace

void lend_read_buffer(uv_handle_t* /*handle*/, size_t /*suggested_size*/, uv_buf_t* buffer) {
  *buffer = to_uv_buffer(read_buffer());
}

int UvStream::start_reading() {
  const uv_alloc_cb allocate = as()->type == UV_TCP ? withhold_read_buffer : lend_read_buffer;
  const int status =
      uv_read_start(as<uv_stream_t>(), allocate, [](uv_stream_t* handle, ssize_t size, const uv_buf_t* buffer) {
        auto& self = owner_of<UvStream>(handle);
        if (size == UV_ENOBUFS && buffer->base == nullptr) return self.receive();
        self.report_read(size);
      });
  is_reading_ = status == 0 || status == UV_EALREADY;
  return is_reading_ ? 0 : status;
}

// Draining one socket before the next keeps fewer large bodies in memory at once.
void UvStream::receive() {
  for (int reads = 0; reads < kMostReadsInARow && is_reading_ && !is_closing(); reads++) {
    const ssize_t size = try_receive(descriptor_of(*this), read_buffer());
    if (size < 0) stop_reading();
    report_read(size);
    if (std::cmp_less(size, kReadSize)) return;
  }
}

void UvStream::report_read(ssize_t size) {
  if (size < 0) {
    emit_end(static_cast<int>(size));
  } else if (std::cmp_equal(size, kReadSize) && listener() == nullptr) {
    // JavaScript gets a full buffer rather than a copy of it.
    emit_read(std::exchange(Env::current().state<ReadBuffer>().memory, OwnedBytes(kReadSize)));
  } else if (size > 0) {
    emit_read(read_buffer().first(size));
  }
}

int UvStream::stop_reading() {
  is_reading_ = false;
  return uv_read_stop(as<uv_stream_t>());
}

size_t UvStream::queued_size() const { return const_cast<UvStream*>(this)->as<uv_stream_t>()->write_queue_size; }

int UvStream::send(std::span<const Chunk> chunks) {
  if (is_closing()) return UV_EBADF;
  if (is_shut_down_) return UV_EPIPE;
  auto buffers = to_uv_buffers(chunks);
  if (buffers.empty()) return queued_writes_ > 0 ? kQueued : kWritten;
  size_t size = 0;
  for (const uv_buf_t& buffer : buffers) size += buffer.len;

  const ssize_t sent = try_write(as<uv_stream_t>(), buffers, std::exchange(expects_shutdown_, false));
  if (sent < 0 && sent != UV_EAGAIN) return static_cast<int>(sent);
  if (std::cmp_equal(sent, size)) return kWritten;
  return queue(HeldChunks(chunks, std::max<ssize_t>(sent, 0)), nullptr);
}

int UvStream::write_with_handle(const Chunk& chunk, Handle& passed) {
  if (is_closing() || passed.is_closing()) return UV_EBADF;
  if (chunk.bytes.empty()) return UV_EINVAL;
  return queue(HeldChunks({&chunk, 1}), passed.as<uv_stream_t>());
}

int UvStream::queue(HeldChunks held, uv_stream_t* passed) {
  auto request = std::make_unique<WriteRequest>(uv_write_t{}, std::move(held));
  request->uv.data = request.get();
  const auto buffers = to_uv_buffers(request->held.chunks());
  const int status = uv_write2(&request->uv, as<uv_stream_t>(), buffers.data(), buffers.size(), passed,
                               [](uv_write_t* uv, int result) {
                                 auto& self = owner_of<UvStream>(uv->handle);
                                 delete static_cast<WriteRequest*>(uv->data);
                                 if (--self.queued_writes_ == 0 || result < 0) self.emit_drain(result);
                               });
  if (status < 0) return status;
  std::ignore = request.release();
  queued_writes_++;
  return kQueued;
}

int UvStream::shutdown() {
  uv_os_fd_t fd = -1;
  if (is_shut_down_ || uv_fileno(as(), &fd) < 0) return UV_ENOTCONN;
  is_shut_down_ = true;
  if (queued_writes_ == 0 && as<uv_stream_t>()->connect_req == nullptr) {
    // A peer that has gone shows in the next read.
    ::shutdown(fd, SHUT_WR);
    return kWritten;
  }
  auto request = std::make_unique<uv_shutdown_t>();
  const int status = uv_shutdown(request.get(), as<uv_stream_t>(), [](uv_shutdown_t* uv, int result) {
    auto& self = owner_of<UvStream>(uv->handle);
    delete uv;
    self.emit_shutdown(result);
  });
  if (status < 0) return status;
  std::ignore = request.release();
  return kQueued;
}

void UvStream::on_connected(uv_connect_t* request, int status) {
  const std::unique_ptr<ConnectRequest> owned(static_cast<ConnectRequest*>(request->data));
  owned->done(status);
}

int UvStream::listen(int backlog) {
  if (is_closing()) return UV_EBADF;
  return uv_listen(as<uv_stream_t>(), backlog,
                   [](uv_stream_t* handle, int status) { owner_of<UvStream>(handle).on_connection(status); });
}

void UvStream::on_connection(int status) {
  if (!Env::current().can_call_js()) return;
  if (status < 0) return js_callback()(Event::kConnection, status);
  const CallbackScope scope;
  std::unique_ptr<UvStream> made = make_peer();
  UvStream& peer = *made;
  const v8::Local<v8::Object> object = wrap(std::move(made));
  if (uv_accept(as<uv_stream_t>(), peer.as<uv_stream_t>()) < 0) return peer.close(std::nullopt);
  js_callback().call(Event::kConnection, object);
}

namespace {

// Whether the kernel holds input that the loop has yet to see.
bool has_unread_input(UvStream& stream) {
  int size = 0;
  return ioctl(descriptor_of(stream), FIONREAD, &size) == 0 && size > 0;
}

int set_blocking(UvStream& stream, bool blocking) {
  return stream.is_closing() ? UV_EINVAL : uv_stream_set_blocking(stream.as<uv_stream_t>(), static_cast<int>(blocking));
}

void shut_down_descriptor(int fd) { ::shutdown(fd, SHUT_WR); }

int write_with_handle(UvStream& stream, v8::Local<v8::Value> data, Handle& passed) {
  const int status = stream.write_with_handle(Chunk(InputBytes(data, Encoding::kUtf8).bytes()), passed);
  if (status == Stream::kQueued) stream.report_drain_to_js();
  return status;
}

}  // namespace

EVPACK_BINDINGS(socket, launch_state<descriptor_of>("fd"), launch_state<has_unread_input>("hasUnreadInput"),
                effect<&UvStream::listen>("listen"), effect<set_blocking>("setBlocking"),
                effect<write_with_handle>("writeWithHandle"), effect<shut_down_descriptor>("shutDownDescriptor"));

}  // namespace evpack
