#include "runtime/dns/answers.h"

#include <ares.h>
#include <arpa/inet.h>
#include <arpa/nameser.h>

#include <string_view>

namespace evpack {
namespace {

struct Malformed {};

// One letter per field: 1, 2 and 4 are numbers of that size; a and A are IPv4 and IPv6 addresses; n is a name; s is a
// counted string and S any number of them; t and b are the rest of the record as text and as bytes.
std::string_view layout_of(uint16_t type) {
  switch (type) {
    case ns_t_a:
      return "a";
    case ns_t_aaaa:
      return "A";
    case ns_t_cname:
    case ns_t_ns:
    case ns_t_ptr:
      return "n";
    case ns_t_caa:
      return "1st";
    case ns_t_mx:
      return "2n";
    case ns_t_naptr:
      return "22sssn";
    case ns_t_soa:
      return "nn44444";
    case ns_t_srv:
      return "222n";
    case ns_t_tlsa:
      return "111b";
    case ns_t_txt:
      return "S";
    default:
      return "";
  }
}

class Reader {
 public:
  Reader(std::span<const uint8_t> message, std::span<const uint8_t> part) : message_(message), rest_(part) {}

  std::span<const uint8_t> take(size_t size) {
    if (size > rest_.size()) throw Malformed{};
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }

  uint32_t number(size_t size) {
    uint32_t value = 0;
    for (const uint8_t byte : take(size)) value = value << 8 | byte;
    return value;
  }

  std::string name() {
    char* expanded = nullptr;
    long size = 0;
    if (ares_expand_name(rest_.data(), message_.data(), static_cast<int>(message_.size()), &expanded, &size) != 0) {
      throw Malformed{};
    }
    std::string result = expanded;
    ares_free_string(expanded);
    take(size);
    return result;
  }

  std::vector<DnsAnswer::Field> fields(std::string_view layout) {
    std::vector<DnsAnswer::Field> result;
    for (const char kind : layout) {
      if (kind != 'S') result.push_back(field(kind));
      while (kind == 'S' && !rest_.empty()) result.push_back(field('s'));
    }
    return result;
  }

 private:
  DnsAnswer::Field field(char kind) {
    switch (kind) {
      case 'a':
        return address(AF_INET, sizeof(in_addr));
      case 'A':
        return address(AF_INET6, sizeof(in6_addr));
      case 'n':
        return name();
      case 's':
        return std::string(std::from_range, take(number(1)));
      case 't':
        return std::string(std::from_range, take(rest_.size()));
      case 'b':
        return DnsAnswer::Opaque(std::from_range, take(rest_.size()));
      default:
        return number(kind - '0');
    }
  }

  std::string address(int family, size_t size) {
    char text[INET6_ADDRSTRLEN];
    return inet_ntop(family, take(size).data(), text, sizeof text);
  }

  std::span<const uint8_t> message_;
  std::span<const uint8_t> rest_;
};

}  // namespace

std::optional<std::vector<DnsAnswer>> read_dns_answers(std::span<const uint8_t> message) try {
  Reader reader(message, message);
  reader.take(4);  // The id and the flags.
  const uint32_t question_count = reader.number(2);
  const uint32_t answer_count = reader.number(2);
  reader.take(4);  // The counts of the other sections.
  for (uint32_t i = 0; i < question_count; i++) {
    reader.name();
    reader.take(NS_QFIXEDSZ);
  }
  std::vector<DnsAnswer> answers;
  for (uint32_t i = 0; i < answer_count; i++) {
    reader.name();
    const auto type = static_cast<uint16_t>(reader.number(2));
    const bool is_internet = reader.number(2) == ns_c_in;
    const uint32_t ttl = reader.number(4);
    Reader data(message, reader.take(reader.number(2)));
    if (is_internet) answers.push_back({type, ttl, data.fields(layout_of(type))});
  }
  return answers;
} catch (const Malformed&) {
  return std::nullopt;
}

}  // namespace evpack
