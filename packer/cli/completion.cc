#include "packer/cli/completion.h"

#include <absl/strings/str_join.h>
#include <absl/strings/substitute.h>

namespace evpack {
namespace {

constexpr std::string_view kBash = R"(_evpack() {
  local word=$${COMP_WORDS[COMP_CWORD]} words=
  if ((COMP_CWORD == 1)); then
    words='$0 --help --version'
  elif [[ $$word == -* ]]; then
    case $${COMP_WORDS[1]} in
$1    esac
  fi
  COMPREPLY=($$(compgen -W "$$words" -- "$$word"))
}
complete -o default -F _evpack evpack
)";

constexpr std::string_view kZsh = R"(#compdef evpack
_evpack() {
  if ((CURRENT == 2)); then
    compadd -- $0 --help --version
  elif [[ $$PREFIX == -* ]]; then
    case $$words[2] in
$1    esac
  else
    _files
  fi
}
if [[ $$funcstack[1] == _evpack ]]; then _evpack "$$@"; else compdef _evpack evpack; fi
)";

constexpr std::string_view kFish = "complete -c evpack -f -n __fish_use_subcommand -a '$0'\n$1";

}  // namespace

std::string completion_script(std::string_view shell, std::span<const CommandWords> commands) {
  std::string cases;
  for (const auto& [name, options] : commands) {
    if (options.empty()) continue;
    const char* line = shell == "bash"  ? "      $0) words='--$1' ;;\n"
                       : shell == "zsh" ? "      $0) compadd -- --$1 ;;\n"
                                        : "complete -c evpack -n '__fish_seen_subcommand_from $0' -l $1\n";
    cases += absl::Substitute(std::string_view(line), name, absl::StrJoin(options, shell == "fish" ? " -l " : " --"));
  }
  const std::string names = absl::StrJoin(commands | std::views::transform(&CommandWords::name), " ");
  return absl::Substitute(shell == "bash" ? kBash : shell == "zsh" ? kZsh : kFish, names, cases);
}

}  // namespace evpack
