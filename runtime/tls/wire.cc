#include "runtime/tls/wire.h"

namespace evpack::tls {
namespace {

// A connection has an output buffer only while it has output, so a thread's connections pass one around.
struct SpareBuffer {
  std::string bytes;
};

}  // namespace

BIO* Wire::make_bio() {
  static BIO_METHOD* const method = [] {
    BIO_METHOD* made = crypto::ensure(BIO_meth_new(BIO_TYPE_SOURCE_SINK, "wire"));
    BIO_meth_set_read(made, [](BIO* bio, char* target, int limit) {
      const int size = static_cast<Wire*>(BIO_get_data(bio))->read(target, limit);
      BIO_clear_retry_flags(bio);
      if (size > 0) return size;
      BIO_set_retry_read(bio);
      return -1;
    });
    BIO_meth_set_write(made, [](BIO* bio, const char* data, int size) {
      return static_cast<Wire*>(BIO_get_data(bio))->write(data, size);
    });
    BIO_meth_set_ctrl(made, [](BIO*, int command, long, void*) -> long { return command == BIO_CTRL_FLUSH ? 1 : 0; });
    return made;
  }();
  BIO* bio = crypto::ensure(BIO_new(method));
  BIO_set_data(bio, this);
  BIO_set_init(bio, 1);
  return bio;
}

void Wire::lend_input(std::span<const uint8_t> bytes) {
  if (input_.empty()) {
    drop_input();
    input_ = bytes;
    return;
  }
  keep_input();
  const size_t unread = input_.size() + bytes.size();
  kept_input_.append_range(bytes);
  input_ = std::span(kept_input_).last(unread);
}

void Wire::keep_input() {
  if (input_.empty()) {
    drop_input();
  } else if (kept_input_.empty()) {
    kept_input_.assign_range(input_);
    input_ = kept_input_;
  }
}

void Wire::drop_input() {
  input_ = {};
  kept_input_ = std::vector<uint8_t>();
}

int Wire::read(char* target, int limit) {
  const size_t size = std::min<size_t>(limit, input_.size());
  std::ranges::copy(input_.first(size), reinterpret_cast<uint8_t*>(target));
  input_ = input_.subspan(size);
  return static_cast<int>(size);
}

int Wire::write(const char* data, int size) {
  if (output_.empty()) output_.swap(Env::current().state<SpareBuffer>().bytes);
  output_.append(data, size);
  return size;
}

int Wire::send_output(Stream& stream) {
  if (output_.empty()) return Stream::kWritten;
  // A stream written in JavaScript may call back and add more.
  std::string leaving = std::exchange(output_, {});
  const int status = stream.write(Chunk(leaving));
  leaving.clear();
  Env::current().state<SpareBuffer>().bytes = std::move(leaving);
  return status;
}

}  // namespace evpack::tls
