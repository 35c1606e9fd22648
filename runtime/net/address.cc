#include "runtime/net/address.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <arpa/inet.h>
#include <uv.h>

#include <algorithm>
#include <cstring>

#include "runtime/binding/binding.h"

namespace evpack {

SocketAddress::SocketAddress(const sockaddr* address) {
  std::memcpy(&ipv6_, address, address->sa_family == AF_INET6 ? sizeof ipv6_ : sizeof ipv4_);
}

std::optional<SocketAddress> SocketAddress::parse(const std::string& ip, int port) {
  SocketAddress address;
  if (ip.contains('\0')) return std::nullopt;
  const int status =
      ip.contains(':') ? uv_ip6_addr(ip.c_str(), port, &address.ipv6_) : uv_ip4_addr(ip.c_str(), port, &address.ipv4_);
  if (status < 0) return std::nullopt;
  return address;
}

std::string SocketAddress::ip() const {
  char text[INET6_ADDRSTRLEN] = "";
  uv_ip_name(get(), text, sizeof text);
  return text;
}

std::string SocketAddress::scoped_ip() const {
  char name[UV_IF_NAMESIZE];
  size_t size = sizeof name;
  const bool is_scoped = is_ipv6() && IN6_IS_ADDR_LINKLOCAL(&ipv6_.sin6_addr) && ipv6_.sin6_scope_id != 0;
  if (!is_scoped || uv_if_indextoiid(ipv6_.sin6_scope_id, name, &size) < 0) return ip();
  return absl::StrCat(ip(), "%", name);
}

v8::Local<v8::Value> SocketAddress::to_js() const {
  return array_of(scoped_ip(), key(is_ipv6() ? "IPv6" : "IPv4"), port());
}

namespace {

bool is_zone_character(char c) { return absl::ascii_isalnum(c) || c == '-' || c == '.' || c == ':'; }

// Writes the 16 bytes of the address, with IPv4 mapped into IPv6. Returns 4, 6, or 0 if it is no address.
int32_t parse_ip(std::string_view text, in6_addr& out) {
  const std::string_view ip = text.substr(0, text.find('%'));
  if (ip.size() >= INET6_ADDRSTRLEN || ip.contains('\0')) return 0;
  char terminated[INET6_ADDRSTRLEN] = "";
  std::ranges::copy(ip, terminated);
  if (ip.size() < text.size()) {
    const std::string_view zone = text.substr(ip.size() + 1);
    if (zone.empty() || !std::ranges::all_of(zone, is_zone_character)) return 0;
  } else if (inet_pton(AF_INET, terminated, &out.s6_addr[12]) == 1) {
    out.s6_addr[10] = out.s6_addr[11] = 0xff;
    return 4;
  }
  return inet_pton(AF_INET6, terminated, &out) == 1 ? 6 : 0;
}

int32_t ip_version(std::string_view text) {
  in6_addr ignored{};
  return parse_ip(text, ignored);
}

// The address as one 128-bit number, which JavaScript can compare and mask.
v8::Local<v8::Value> ip_number(std::string_view text) {
  in6_addr address{};
  if (parse_ip(text, address) == 0) return {};
  uint64_t words[2];
  std::reverse_copy(std::begin(address.s6_addr), std::end(address.s6_addr), reinterpret_cast<uint8_t*>(words));
  return check(v8::BigInt::NewFromWords(context(), 0, 2, words));
}

std::optional<std::string> canonical_ip(const std::string& text) {
  return SocketAddress::parse(text.substr(0, text.find('%')), 0).transform(&SocketAddress::ip);
}

}  // namespace

EVPACK_BINDINGS(ip, pure<ip_version>("version"), pure<ip_number>("toNumber"), pure<canonical_ip>("canonical"));

}  // namespace evpack
