#include "packer/build/hide_source.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/strip.h>

#include "compiler/project/glob.h"
#include "compiler/project/package_info.h"
#include "packer/report/messages.h"
#include "runtime/core/hidden_modules.h"
#include "runtime/modules/export_names.h"
#include "runtime/payload/payload.h"
#include "runtime/resolve/paths.h"

namespace evpack {
namespace {

using absl::StrAppend;

constexpr std::string_view kMapComment = "//# sourceMappingURL=";
constexpr std::string_view kInlineMap = "data:application/json;base64,";

std::string string_literal(std::string_view text) {
  return std::string(absl::StripTrailingAsciiWhitespace(Json(text).to_text()));
}

void drop_sources(Json& json) {
  std::erase_if(json.items, [](const Json& member) { return member.key == "sourcesContent"; });
  std::ranges::for_each(json.items, drop_sources);  // An index map holds maps.
}

// Nothing if it is no source map.
std::optional<std::string> map_without_sources(std::string_view map) {
  constexpr size_t kDeepest = 16;
  JsonReading reading = read_json(without_byte_order_mark(map), kDeepest);
  if (!reading.is_whole || reading.root["version"].kind == Json::Kind::kNull) return std::nullopt;
  drop_sources(reading.root);
  return reading.root.to_text();
}

// A map still gives stack traces the original names and lines.
std::string map_comment_for(std::string_view source) {
  const size_t start = source.rfind(kMapComment);
  if (start == std::string_view::npos) return "";
  const std::string_view address = absl::StripTrailingAsciiWhitespace(source.substr(start + kMapComment.size()));
  if (address.find_first_of(" \t\r\n'\"`") != std::string_view::npos) return "";
  if (!address.starts_with("data:")) return absl::StrCat(kMapComment, address, "\n");
  std::string map;
  if (!absl::Base64Unescape(address.substr(address.find(',') + 1), &map)) return "";
  const std::optional<std::string> stripped = map_without_sources(map);
  return stripped ? absl::StrCat(kMapComment, kInlineMap, absl::Base64Escape(*stripped), "\n") : "";
}

// It shows the loaders what they would learn from the source: its format, and what CommonJS exports.
std::string make_stub(const AppFile& file, std::string_view source, const SourcelessCode& code, bool is_program) {
  std::string stub(is_program && source.starts_with("#!") ? source.substr(0, source.find('\n') + 1) : "");
  const std::string message = absl::StrCat(hidden::kMark, " has left only bytecode of ", file.name,
                                           ", which runs only if this text is loaded unchanged. See --keep-source.");
  StrAppend(&stub, "throw new Error(", string_literal(message), ");");
  if (!code.module.empty()) {
    stub += " export {};";
  } else {
    const ExportNames names = find_export_names(source);
    for (const std::string& name : names.exports) StrAppend(&stub, " exports[", string_literal(name), "]=0;");
    for (const std::string& request : names.reexports)
      StrAppend(&stub, " __exportStar(require(", string_literal(request), "));");
  }
  return absl::StrCat(stub, "\n", map_comment_for(source));
}

}  // namespace

HiddenSource hide_source(App& app, std::span<const std::string> kept, const TargetTool& tool) {
  std::map<std::string_view, AppFile*> files;
  for (AppFile& file : app.files) {
    files[file.name] = &file;
    if (!file.name.ends_with(".map") || is_installed(file.source_path)) continue;
    if (auto stripped = map_without_sources(file.contents)) file.contents = *std::move(stripped);
  }

  HiddenSource result;
  std::vector<const OwnScript*> scripts;
  std::vector<ModuleText> texts;
  for (const OwnScript& script : app.own_scripts) {
    const AppFile& file = *files.at(script.name);
    const auto covers = [&](const std::string& glob) { return glob_covers(glob, file.source_path); };
    if (script.purpose == OwnScript::Purpose::kData || std::ranges::any_of(kept, covers)) {
      result.left_as_text.push_back(file.source_path);
      continue;
    }
    if (script.purpose == OwnScript::Purpose::kMayBeLoaded) result.hidden_on_a_guess.push_back(file.source_path);
    const auto stripped = app.stripped.find(script.name);
    scripts.push_back(&script);
    texts.push_back(
        {without_byte_order_mark(stripped == app.stripped.end() ? file.contents : stripped->second), script.format});
  }

  std::vector<ArchiveItem> no_sections;
  std::vector<SourcelessCode> codes = take_bytecode(no_sections, texts, tool.command());
  std::vector<ArchiveItem> for_launch;
  std::vector<ArchiveItem> for_build;
  for (const auto& [script, text, code] : std::views::zip(scripts, texts, codes)) {
    AppFile& file = *files.at(script->name);
    const bool is_compiled = !code.module.empty() || !code.commonjs.empty();
    if (!is_compiled && script->purpose == OwnScript::Purpose::kRun)
      throw Failure(messages::cannot_hide(file.source_path));
    std::string stub = make_stub(file, text.text, code, file.is_executable && file.name != app.entry);
    const std::string key = hidden::key_of(stub);
    if (is_compiled) for_launch.push_back({absl::StrCat(key, hidden::kBlankText), std::move(code.blank_text)});
    if (!code.module.empty()) for_launch.push_back({absl::StrCat(key, hidden::kModule), std::move(code.module)});
    if (!code.commonjs.empty()) for_launch.push_back({absl::StrCat(key, hidden::kCommonJs), std::move(code.commonjs)});
    // As internal/snapshot/evaluate would see in the source.
    const bool can_step = !code.stepped.empty() && !text.text.contains("arguments.callee");
    if (can_step) for_build.push_back({absl::StrCat(key, hidden::kStepped), std::move(code.stepped)});
    if (app.stripped.contains(file.name)) app.stripped[file.name] = stub;
    file.contents = std::move(stub);
  }
  result.sections = {nested(section::kHiddenModules, write_archive(for_launch)),
                     nested(section::kSteppedHiddenModules, write_archive(for_build))};
  return result;
}

}  // namespace evpack
