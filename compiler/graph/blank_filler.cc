#include "compiler/graph/blank_filler.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "compiler/analysis/blanks.h"
#include "compiler/analysis/words.h"
#include "compiler/graph/glob.h"
#include "compiler/resolve/json_tree.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

constexpr size_t kLargestList = 1 << 20;
constexpr size_t kDeepestName = 8;
constexpr size_t kLongestChain = 4;  // Of names that stand for each other.
constexpr size_t kMostAliases = 32;
// Past these, a blank stays open. They keep the time in step with the size of the app.
constexpr size_t kMostSteps = 20'000;
constexpr size_t kMostStepsInAll = 200'000;

}  // namespace

void BlankFiller::fill() {
  const auto& paths = follower_.loose_ends().blank_paths;
  if (paths.empty()) return;
  // What is found may be a list of more files.
  for (learn_files(); filled_paths_ < paths.size(); learn_files()) {
    // Many modules may spell the same path.
    std::map<std::pair<Use, std::string>, Outcome> known;
    size_t all_steps_left = kMostStepsInAll;
    for (; filled_paths_ < paths.size(); filled_paths_++) {
      const LooseEnds::BlankPath path = paths[filled_paths_];
      const Reference& reference = *path.reference;
      const auto [entry, is_new] =
          known.try_emplace({reference.use, resolve_path(path.folder, "." + reference.with_blanks)});
      if (is_new) {
        Texts results;
        std::vector<std::string_view> names;
        steps_left_ = std::min(kMostSteps, all_steps_left);
        expand(reference.with_blanks, Source::kCode, names, results);
        all_steps_left -= std::min(all_steps_left, results.size());
        for (const auto& [text, source] : results) entry->second = std::max(entry->second, follow(path, text, source));
      }
      Outcome& outcome = outcomes_[{path.site.module, path.site.position}];
      outcome = std::max(outcome, entry->second);
    }
  }
}

BlankFiller::Outcome BlankFiller::outcome_at(const Site& site) const {
  const auto found = outcomes_.find({site.module, site.position});
  return found == outcomes_.end() ? Outcome::kNoClue : found->second;
}

std::set<std::string> BlankFiller::aliases_of(const std::string& name) const {
  std::set<std::string> names = {name};
  for (std::vector<std::string> pending = {blank_name(name)}; !pending.empty();) {
    const auto [first, last] = aliases_.equal_range(pending.back());
    pending.pop_back();
    for (const auto& [from, alias] : std::ranges::subrange(first, last)) {
      if (names.size() < kMostAliases && names.insert(alias).second) pending.push_back(alias);
    }
  }
  return names;
}

// After any news, all paths are filled again.
void BlankFiller::learn_modules() {
  const auto& modules = graph_.own_unit().modules;
  for (; learned_modules_ < modules.size(); learned_modules_++) {
    filled_paths_ = 0;
    for (const auto& [name, text] : modules[learned_modules_]->scan.facts.named_texts) {
      texts_[name][text] = Source::kCode;
      const auto blank = first_blank(text);
      if (blank && blank->before.empty() && blank->after.empty()) aliases_.emplace(blank->name, name);
    }
  }
}

void BlankFiller::learn_files() {
  for (const FileSet::Item& item : graph_.files().files()) {
    const auto& [path, file] = item;
    const std::string_view extension = extension_of(path);
    const bool is_list = is_one_of(extension, {".json", ".yaml", ".yml", ".toml", ".ini", ".txt", ".csv", ""});
    if (!is_list || !file.is_named || file.contents.size() > kLargestList || !installed_package_of(path).empty())
      continue;
    if ((base_name(path) == "package.json" && !file.is_module) || !learned_files_.insert(&item).second) continue;
    filled_paths_ = 0;
    if (extension == ".json") {
      std::vector names = {base_name(path)};
      learn_json(read_json(without_byte_order_mark(file.contents), kDeepestName).root, names);
    } else {
      learn_lines(base_name(path), without_byte_order_mark(file.contents));
    }
  }
}

// A string goes by the name of each object that it is in, since the code may loop over any of them.
void BlankFiller::learn_json(const Json& value, std::vector<std::string_view>& names) {
  for (const std::string_view name : names) {
    if (value.kind == Json::Kind::kString) learn_data(name, value.text);
    if (value.key.contains('.')) learn_data(name, value.key);
  }
  if (!value.key.empty()) {
    if (value.kind == Json::Kind::kString) learn_data(value.key, value.text);
    names.push_back(value.key);
  }
  for (const Json& item : value.items) learn_json(item, names);
  if (!value.key.empty()) names.pop_back();
}

// Lines such as "name: value", "name = [a, b]" and "- item", or one name on each.
void BlankFiller::learn_lines(std::string_view file_name, std::string_view text) {
  std::string_view key = file_name;
  const auto bare = [](std::string_view word) {
    constexpr std::string_view kPadding = " \t\r\"'[]";
    word = absl::StripPrefix(absl::StripAsciiWhitespace(word), "- ");
    word.remove_prefix(std::min(word.find_first_not_of(kPadding), word.size()));
    return word.substr(0, word.find_last_not_of(kPadding) + 1);
  };
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    if (const size_t mark = line.find_first_of(":="); mark != std::string_view::npos) {
      key = bare(line.substr(0, mark));
      line.remove_prefix(mark + 1);
    }
    for (const std::string_view word : absl::StrSplit(line, ',')) {
      for (const std::string_view name : {key, file_name}) learn_data(name, bare(word));
    }
  }
}

void BlankFiller::learn_data(std::string_view name, std::string_view text) {
  if (text.empty() || text.size() > PATH_MAX || std::ranges::any_of(text, absl::ascii_iscntrl)) return;
  texts_[blank_name(name)].emplace(text, Source::kData);
}

// `names` are those that are being filled. A blank for which there is no text stays.
void BlankFiller::expand(std::string_view text, Source source, std::vector<std::string_view>& names, Texts& results) {
  const auto blank = first_blank(text);
  if (!blank || steps_left_ == 0) {
    results.emplace(without_blanks(text), source);
    return;
  }
  if (std::ranges::contains(names, blank->name)) return;
  Texts fillings;
  if (const auto known = texts_.find(blank->name); known != texts_.end() && names.size() < kLongestChain) {
    names.push_back(blank->name);
    for (const auto& [filling, its_source] : known->second | std::views::take(steps_left_)) {
      steps_left_ -= steps_left_ > 0 ? 1 : 0;
      expand(filling, std::max(source, its_source), names, fillings);
    }
    names.pop_back();
  } else if (!names.empty() && blank->name.contains('@')) {
    return;  // No module calls that function, or none by this of its names.
  }
  if (fillings.empty() && (!names.empty() || !blank->after.empty())) fillings.emplace("*", source);
  if (steps_left_ == 0) fillings.emplace("*", source);
  Texts endings;
  if (!fillings.empty()) expand(blank->after, source, names, endings);
  for (const auto& [filling, its_source] : fillings) {
    for (const auto& [ending, last_source] : endings | std::views::take(kMostSteps / fillings.size() + 1)) {
      results.emplace(absl::StrCat(blank->before, filling, ending), std::max(its_source, last_source));
    }
  }
}

BlankFiller::Outcome BlankFiller::follow(const LooseEnds::BlankPath& path, const std::string& text, Source source) {
  const std::string target = resolve_path(path.folder, "." + text);
  if (!is_within(target, graph_.own_unit().folder) && !is_within(target, path.folder)) return Outcome::kNoClue;
  const Use use = path.reference->use;
  const auto exists = [&](std::string_view it) { return graph_.disk().kind(std::string(it)) != FileKind::kMissing; };

  if (const size_t wildcard = target.find('*'); wildcard != std::string::npos) {
    const std::string_view fixed = parent_path(std::string_view(target).substr(0, wildcard + 1));
    const bool is_in_home = follower_.is_home(path.site, fixed);
    if (is_in_home && is_open_pattern(target.substr(fixed.size()))) return Outcome::kOpen;
    // A pattern that only a data file spells is no reason to search the app's own folder.
    if (!exists(fixed) || (is_in_home && source == Source::kData)) return Outcome::kNoClue;
  } else if (!(exists(target) || (is_load(use) && exists(target + ".js"))) || follower_.is_home(path.site, target)) {
    return Outcome::kNoClue;
  }
  if (followed_.emplace(use, target, source).second) {
    const Certainty certainty = source == Source::kCode ? Certainty::kTried : Certainty::kGuessed;
    follower_.use_path(path.site.no_surer_than(certainty), use, path.folder, text);
  }
  return Outcome::kFound;
}

}  // namespace evpack
