#include "compiler/analysis/blanks.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "compiler/analysis/words.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

constexpr std::string_view kOpening = "\x01";
constexpr std::string_view kClosing = "\x02*";

}  // namespace

std::string blank_name(std::string_view name) {
  std::string spelled(name);
  std::ranges::replace_if(spelled, [](char letter) { return !absl::ascii_isalnum(letter) && letter != '@'; }, '_');
  return spelled;
}

std::string blank_for(std::string_view name) { return absl::StrCat(kOpening, blank_name(name), kClosing); }

std::string parameter_name(std::string_view function, size_t index) {
  return absl::StrCat(arguments_name(function), index);
}

std::string arguments_name(std::string_view function) {
  return absl::StrCat(function == "exports" ? "default" : function, "@");
}

std::string_view export_name(std::string_view specifier) {
  if (specifier.ends_with(".json")) return base_name(specifier);
  const bool finds_root = !is_relative_specifier(specifier) && is_word_of("root", specifier);
  return finds_root ? kProjectFolder : "default";
}

std::optional<Blank> first_blank(std::string_view text) {
  const size_t open = text.find(kOpening);
  const size_t close = text.find(kClosing, open);
  if (close == std::string_view::npos) return std::nullopt;
  return Blank{text.substr(0, open), text.substr(open + 1, close - open - 1), text.substr(close + kClosing.size())};
}

std::string without_blanks(std::string_view text) {
  std::string result;
  while (const auto blank = first_blank(text)) {
    result += blank->before;
    if (!result.ends_with('*')) result += '*';
    text = blank->after;
  }
  return result.append(text);
}

}  // namespace evpack
