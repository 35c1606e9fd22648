// A TCP socket, a pipe or a terminal.
#pragma once

#include <uv.h>

#include "runtime/binding/handle.h"
#include "runtime/net/stream.h"

namespace evpack {

// The thread's one buffer for reads, so that an idle socket holds none.
void lend_read_buffer(uv_handle_t* handle, size_t suggested_size, uv_buf_t* buffer);

inline uv_buf_t to_uv_buffer(std::span<const uint8_t> bytes) {
  return {.base = const_cast<char*>(as_text(bytes).data()), .len = bytes.size()};
}

class UvStream : public Native<UvStream, Handle>, public Stream {
 public:
  using Native::from;
  using Native::Native;

  int start_reading() override;
  int stop_reading() override;
  size_t queued_size() const override;
  int shutdown() override;
  void expect_shutdown() override { expects_shutdown_ = true; }

  int listen(int backlog);
  // Sends a descriptor with the bytes, on an IPC pipe.
  int write_with_handle(const Chunk& chunk, Handle& passed);

 protected:
  int send(std::span<const Chunk> chunks) override;
  void on_closed() override { emit_closed(); }

  // An unconnected stream for a connection to this listener.
  virtual std::unique_ptr<UvStream> make_peer() { return nullptr; }

  // Starts a request whose status goes to `done`.
  template <class Start>
  static int connect_with(Callback done, Start start) {
    auto request = std::make_unique<ConnectRequest>(uv_connect_t{}, std::move(done));
    request->uv.data = request.get();
    const int status = start(&request->uv, on_connected);
    if (status == 0) std::ignore = request.release();
    return status;
  }

 private:
  struct ConnectRequest {
    uv_connect_t uv;
    Callback done;
  };

  static void on_connected(uv_connect_t* request, int status);
  void on_connection(int status);
  void receive();
  // The size of what is in the thread's read buffer, or a status.
  void report_read(ssize_t size);
  int queue(HeldChunks held, uv_stream_t* passed);

  uint32_t queued_writes_ = 0;
  bool is_reading_ = false;
  bool is_shut_down_ = false;
  bool expects_shutdown_ = false;
};

}  // namespace evpack
