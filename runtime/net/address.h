// IP socket addresses, to and from text.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <v8.h>

#include <optional>
#include <string>

namespace evpack {

class SocketAddress {
 public:
  SocketAddress() = default;
  explicit SocketAddress(const sockaddr* address);

  // Empty unless `ip` is an IPv4 or IPv6 literal.
  static std::optional<SocketAddress> parse(const std::string& ip, int port);

  const sockaddr* get() const { return &any_; }
  bool is_ipv6() const { return any_.sa_family == AF_INET6; }
  int port() const { return ntohs(is_ipv6() ? ipv6_.sin6_port : ipv4_.sin_port); }
  std::string ip() const;
  // A link-local address is followed by its interface.
  std::string scoped_ip() const;

  // [address, family, port]
  v8::Local<v8::Value> to_js() const;

 private:
  union {
    sockaddr any_;
    sockaddr_in ipv4_;
    sockaddr_in6 ipv6_{};
  };
};

// What a libuv function such as uv_tcp_getsockname() reports: an address, or a negative status.
template <class Uv>
v8::Local<v8::Value> query_address(const Uv* handle, int (*query)(const Uv*, sockaddr*, int*)) {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  int size = sizeof storage;
  const int status = query(handle, address, &size);
  if (status < 0) return v8::Integer::New(v8::Isolate::GetCurrent(), status);
  return SocketAddress(address).to_js();
}

}  // namespace evpack
