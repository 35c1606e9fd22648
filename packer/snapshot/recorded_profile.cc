#include "packer/snapshot/recorded_profile.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <format>
#include <stdexcept>

#include "packer/snapshot/script_calls.h"
#include "runtime/launch/profile_recorder.h"

namespace evpack {

FunctionSet parse_recorded_profile(std::string_view text) {
  FunctionSet functions;
  for (int number = 0; std::string_view line : absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"), '\n')) {
    line = absl::StripSuffix(line, "\r");
    const auto wrong = [at = ++number] {
      return std::runtime_error(
          std::format("line {} is not as EVPACK_RECORD_PROFILE writes it. Record the file again", at));
    };
    if (line == kProfileHeading || (number > 1 && line.empty())) continue;
    const size_t tab = line.find('\t');
    if (number == 1 || tab == std::string_view::npos) throw wrong();
    std::set<int>& numbers = functions[std::string(line.substr(0, tab))];
    for (const std::string_view word : absl::StrSplit(line.substr(tab + 1), ' ', absl::SkipEmpty())) {
      int function = 0;
      if (!absl::SimpleAtoi(word, &function)) throw wrong();
      numbers.insert(function);
    }
  }
  return functions;
}

void add_recorded(const FunctionSet& recorded, StartProfile& profile) {
  const v8::HandleScope handles(isolate());
  for (const auto& [script, numbers] : recorded) {
    if (!is_packed_script(script)) continue;
    if (!profile.functions.contains(script))
      profile.notes.push_back(from_js<std::string>(call_stdlib("internal/snapshot/prepare", "noteOfScript", script)));
    profile.functions[script].insert_range(numbers);
  }
}

}  // namespace evpack
