#include <absl/container/inlined_vector.h>

#include "runtime/binding/binding.h"
#include "runtime/net/address.h"
#include "runtime/net/uv_stream.h"

namespace evpack {
namespace {

class Udp final : public Native<Udp, Handle> {
 public:
  Udp() : Native("UDPWrap") { uv_udp_init(Env::current().loop(), udp()); }

  int open(int fd) { return uv_udp_open(udp(), fd); }

  int bind(const std::string& ip, int port, bool is_ipv6, unsigned flags) {
    const auto address = parse(ip, port, is_ipv6);
    return address ? uv_udp_bind(udp(), address->get(), flags) : UV_EINVAL;
  }

  int connect(const std::string& ip, int port, bool is_ipv6) {
    const auto address = parse(ip, port, is_ipv6);
    return address ? uv_udp_connect(udp(), address->get()) : UV_EINVAL;
  }

  int disconnect() { return uv_udp_connect(udp(), nullptr); }

  // `on_message` gets (status) or (0, data, address, is IPv6, port).
  int start_receiving(Callback on_message) {
    on_message_ = std::move(on_message);
    const int status = uv_udp_recv_start(udp(), lend_read_buffer, on_received);
    return status == UV_EALREADY ? 0 : status;
  }

  int stop_receiving() { return uv_udp_recv_stop(udp()); }

  // Without an address, sends to the connected peer. After Stream::kQueued, `done` gets the status.
  int send(const std::vector<v8::Local<v8::Value>>& parts, const std::optional<std::string>& ip, int port, bool is_ipv6,
           v8::Local<v8::Function> done) {
    const auto address = ip ? parse(*ip, port, is_ipv6) : std::nullopt;
    if (ip && !address) return UV_EINVAL;
    if (is_closing()) return UV_EBADF;
    const sockaddr* peer = address ? address->get() : nullptr;
    absl::InlinedVector<uv_buf_t, 4> buffers;
    for (const v8::Local<v8::Value> part : parts) buffers.push_back(to_uv_buffer(bytes_of(part)));
    if (buffers.empty()) buffers.emplace_back();
    const int sent = uv_udp_try_send(udp(), buffers.data(), buffers.size(), peer);
    if (sent != UV_EAGAIN) return std::min(sent, Stream::kWritten);

    auto request = std::make_unique<SendRequest>(uv_udp_send_t{}, Callback(done));
    request->uv.data = request.get();
    for (const uv_buf_t& buffer : buffers) request->datagram.append(buffer.base, buffer.len);
    const uv_buf_t whole = {.base = request->datagram.data(), .len = request->datagram.size()};
    const int status = uv_udp_send(&request->uv, udp(), &whole, 1, peer, [](uv_udp_send_t* uv, int result) {
      std::unique_ptr<SendRequest>(static_cast<SendRequest*>(uv->data))->done(result);
    });
    if (status < 0) return status;
    std::ignore = request.release();
    return Stream::kQueued;
  }

  v8::Local<v8::Value> local_address() { return query_address(udp(), uv_udp_getsockname); }
  v8::Local<v8::Value> remote_address() { return query_address(udp(), uv_udp_getpeername); }
  size_t queued_size() { return uv_udp_get_send_queue_size(udp()); }
  size_t queued_count() { return uv_udp_get_send_queue_count(udp()); }

  template <int (*setter)(uv_udp_t*, int)>
  int set(int value) {
    return setter(udp(), value);
  }

  int set_multicast_interface(const std::string& ip) { return uv_udp_set_multicast_interface(udp(), ip.c_str()); }

  int set_membership(bool join, const std::string& group, const std::optional<std::string>& interface,
                     const std::optional<std::string>& source) {
    const char* interface_ip = interface ? interface->c_str() : nullptr;
    const uv_membership change = join ? UV_JOIN_GROUP : UV_LEAVE_GROUP;
    if (!source) return uv_udp_set_membership(udp(), group.c_str(), interface_ip, change);
    return uv_udp_set_source_membership(udp(), group.c_str(), interface_ip, source->c_str(), change);
  }

  // Sets the size, or with 0 reads it.
  int buffer_size(bool for_receiving, int size) {
    if (size < 0) return UV_EINVAL;
    const int status = for_receiving ? uv_recv_buffer_size(as(), &size) : uv_send_buffer_size(as(), &size);
    return status < 0 ? status : size;
  }

 private:
  struct SendRequest {
    uv_udp_send_t uv;
    Callback done;
    std::string datagram;
  };

  static std::optional<SocketAddress> parse(const std::string& ip, int port, bool is_ipv6) {
    return ip.contains(':') == is_ipv6 ? SocketAddress::parse(ip, port) : std::nullopt;
  }

  static void on_received(uv_udp_t* handle, ssize_t size, const uv_buf_t* buffer, const sockaddr* sender,
                          unsigned /*flags*/) {
    const Callback& on_message = owner_of<Udp>(handle).on_message_;
    if (size < 0) return on_message(size);
    if (sender == nullptr || !Env::current().can_call_js()) return;
    const CallbackScope scope;
    const SocketAddress from(sender);
    on_message.call(0, OwnedBytes(std::string_view(buffer->base, size)).into_array_buffer(), from.scoped_ip(),
                    from.is_ipv6(), from.port());
  }

  void on_closed() override { on_message_.reset(); }
  uv_udp_t* udp() { return as<uv_udp_t>(); }

  Callback on_message_;
};

std::unique_ptr<Udp> create() { return std::make_unique<Udp>(); }

}  // namespace

EVPACK_BINDINGS(udp, effect<create>("create"), effect<&Udp::open>("open"), effect<&Udp::bind>("bind"),
                effect<&Udp::connect>("connect"), effect<&Udp::disconnect>("disconnect"),
                effect<&Udp::start_receiving>("startReceiving"), effect<&Udp::stop_receiving>("stopReceiving"),
                effect<&Udp::send>("send"), launch_state<&Udp::local_address>("localAddress"),
                launch_state<&Udp::remote_address>("remoteAddress"), launch_state<&Udp::queued_size>("queuedSize"),
                launch_state<&Udp::queued_count>("queuedCount"),
                effect<&Udp::set<uv_udp_set_broadcast>>("setBroadcast"), effect<&Udp::set<uv_udp_set_ttl>>("setTTL"),
                effect<&Udp::set<uv_udp_set_multicast_ttl>>("setMulticastTTL"),
                effect<&Udp::set<uv_udp_set_multicast_loop>>("setMulticastLoopback"),
                effect<&Udp::set_multicast_interface>("setMulticastInterface"),
                effect<&Udp::set_membership>("setMembership"), effect<&Udp::buffer_size>("bufferSize"));

}  // namespace evpack
