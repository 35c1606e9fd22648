#include "runtime/url/normal_form.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace evpack {
namespace {

using Alphabet = std::array<bool, 256>;

constexpr Alphabet alphabet_of(std::string_view characters) {
  Alphabet alphabet{};
  for (const uint8_t character : characters) alphabet[character] = true;
  return alphabet;
}

constexpr Alphabet kInDomain = alphabet_of("abcdefghijklmnopqrstuvwxyz0123456789-.");
constexpr Alphabet kInCredential = alphabet_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~%");
// These are escaped neither in a path, nor in a query, nor in a fragment.
constexpr Alphabet kInTarget =
    alphabet_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~!$&()*+,;=:@/?#%");

// Removes "name@" or "name:password@" from the text, if it starts with one.
void skip_normal_credentials(std::string_view& text) {
  std::string_view rest = text;
  const auto take_word = [&] {
    const size_t size = std::ranges::find_if_not(rest, [](uint8_t byte) { return kInCredential[byte]; }) - rest.begin();
    rest.remove_prefix(size);
    return size > 0;
  };
  if (take_word() && (!absl::ConsumePrefix(&rest, ":") || take_word()) && absl::ConsumePrefix(&rest, "@")) text = rest;
}

// Removes the domain from the text.
bool take_normal_domain(std::string_view& text) {
  size_t size = 0;
  size_t last_label = 0;
  for (; size < text.size() && kInDomain[static_cast<uint8_t>(text[size])]; size++) {
    if (text[size] == '.') last_label = size + 1;
  }
  // A number at the end would make it an IPv4 address.
  const bool is_domain = last_label < size && absl::ascii_islower(text[last_label]);
  text.remove_prefix(size);
  return is_domain;
}

bool take_normal_port(std::string_view& text, uint32_t default_port) {
  if (!absl::ConsumePrefix(&text, ":")) return true;
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, absl::ascii_isdigit));
  text.remove_prefix(digits.size());
  uint32_t port = 0;
  return absl::SimpleAtoi(digits, &port) && digits[0] != '0' && port <= UINT16_MAX && port != default_port;
}

}  // namespace

bool is_normal_target(std::string_view target) {
  if (!target.starts_with('/')) return false;
  char previous = 0;
  for (const char character : target) {
    // A "." or ".." segment may be escaped.
    const bool may_be_dots = previous == '/' && (character == '.' || character == '%');
    if (may_be_dots || !kInTarget[static_cast<uint8_t>(character)]) return false;
    previous = character;
  }
  return true;
}

bool take_normal_origin(std::string_view& text) {
  constexpr uint32_t kHttpPort = 80;
  constexpr uint32_t kHttpsPort = 443;
  const bool is_secure = absl::ConsumePrefix(&text, "https://");
  if (!is_secure && !absl::ConsumePrefix(&text, "http://")) return false;
  skip_normal_credentials(text);
  return take_normal_domain(text) && take_normal_port(text, is_secure ? kHttpsPort : kHttpPort);
}

}  // namespace evpack
