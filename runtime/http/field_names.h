// The header names that are common enough to have a number, so that JavaScript need not make a string for them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace evpack::http {

// Number 0 stands for any other name.
inline constexpr auto kFieldNames = std::to_array<std::string_view>({
    "",
    "accept",
    "accept-encoding",
    "accept-language",
    "accept-ranges",
    "access-control-allow-origin",
    "age",
    "authorization",
    "cache-control",
    "connection",
    "content-encoding",
    "content-length",
    "content-type",
    "cookie",
    "date",
    "dnt",
    "etag",
    "expect",
    "expires",
    "forwarded",
    "host",
    "if-match",
    "if-modified-since",
    "if-none-match",
    "if-unmodified-since",
    "keep-alive",
    "last-modified",
    "location",
    "origin",
    "pragma",
    "priority",
    "range",
    "referer",
    "sec-ch-ua",
    "sec-ch-ua-mobile",
    "sec-ch-ua-platform",
    "sec-fetch-dest",
    "sec-fetch-mode",
    "sec-fetch-site",
    "sec-fetch-user",
    "server",
    "set-cookie",
    "traceparent",
    "transfer-encoding",
    "upgrade",
    "upgrade-insecure-requests",
    "user-agent",
    "vary",
    "via",
    "x-forwarded-for",
    "x-forwarded-host",
    "x-forwarded-proto",
    "x-powered-by",
    "x-real-ip",
    "x-request-id",
    "x-requested-with",
});

namespace detail {

// Of the characters that a name may have, only letters change into one that a known name has.
constexpr char to_lower(char c) { return static_cast<char>(c | 0x20); }

constexpr uint8_t hash_name(std::string_view name) {
  return static_cast<uint8_t>((name.size() * 37) + (to_lower(name.front()) * size_t{11}) + to_lower(name.back()));
}

// Open addressing. The index wraps, because it is a byte.
inline constexpr auto kFieldSlots = [] {
  std::array<uint8_t, 256> slots{};
  for (size_t id = 1; id < kFieldNames.size(); id++) {
    uint8_t slot = hash_name(kFieldNames[id]);
    while (slots[slot] != 0) slot++;
    slots[slot] = static_cast<uint8_t>(id);
  }
  return slots;
}();

}  // namespace detail

// The index in kFieldNames of a name in any case.
constexpr uint8_t field_id(std::string_view name) {
  if (name.empty()) return 0;
  for (uint8_t slot = detail::hash_name(name);; slot++) {
    const uint8_t id = detail::kFieldSlots[slot];
    if (id == 0 || std::ranges::equal(name, kFieldNames[id], {}, detail::to_lower)) return id;
  }
}

}  // namespace evpack::http
