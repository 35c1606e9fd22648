// What the HTTP parser makes of some input, as text. The fuzzer and the unit tests share it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/http/parser.h"

namespace evpack::http {

template <class... Parts>
std::string concat(const Parts&... parts) {
  return (std::string() + ... + std::string(parts));
}

// Fields as "name=value;". Ends in "MALFORMED" if they are not laid out as Parser::fields() promises.
inline std::string describe_fields(std::string_view fields) {
  std::string text;
  while (!fields.empty()) {
    const size_t name_end = fields.find('\n', 1);
    const size_t end = fields.find('\n', name_end + 1);
    if (name_end == std::string_view::npos || end == std::string_view::npos) return text + "MALFORMED";
    text += concat(fields.substr(1, name_end - 1), "=", fields.substr(name_end + 1, end - name_end - 1), ";");
    fields.remove_prefix(end + 1);
  }
  return text;
}

// Feeds the input in pieces of `piece_size` bytes, then ends it.
inline std::string transcript(std::string_view input, size_t piece_size, const ParserOptions& options = {}) {
  using Event = Parser::Event;
  Parser parser(options);
  std::string text;
  for (size_t at = 0; at < input.size(); at += piece_size) {
    // A copy, so that a sanitizer sees any use of a piece that has gone.
    const std::string_view part = input.substr(at, piece_size);
    const std::vector<char> piece(part.begin(), part.end());
    std::string_view rest(piece.data(), piece.size());
    for (Event event = parser.next(rest); event != Event::kNeedMore; event = parser.next(rest)) {
      if (event == Event::kError) return concat(text, "[", parser.error_code(), "]");
      if (event == Event::kUpgrade) return concat(text, "[upgrade]", rest, input.substr(at + part.size()));
      if (event == Event::kBody) text.append(parser.body());
      if (event == Event::kEnd) text += concat("[end ", describe_fields(parser.fields()), "]");
      if (event != Event::kHead) continue;
      text += concat("[", parser.target(), " ", describe_fields(parser.fields()), "]");
      parser.decide(parser.head().asks_upgrade != 0, false);
    }
  }
  const Event last = parser.finish();
  return concat(text, last == Event::kEnd ? "[end ]" : last == Event::kError ? "[cut short]" : "");
}

}  // namespace evpack::http
