// Reads the answer section of a DNS response (RFC 1035).
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace evpack {

struct DnsAnswer {
  // Bytes that are no text.
  using Opaque = std::vector<uint8_t>;
  using Field = std::variant<uint32_t, std::string, Opaque>;

  uint16_t type = 0;
  uint32_t ttl = 0;
  // In the order of the record's RFC. None for a type that `dns` has no use for.
  std::vector<Field> fields;
};

// Empty if the message is malformed.
std::optional<std::vector<DnsAnswer>> read_dns_answers(std::span<const uint8_t> message);

}  // namespace evpack
