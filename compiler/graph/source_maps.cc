#include "compiler/graph/source_maps.h"

#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

// Either the app turns on Node's support, or a library rewrites stack traces through the source-map API.
bool reads_source_maps(const Module& module) {
  const std::string_view text = module.text;
  if (module.unit->is_own && text.contains("setSourceMaps")) return true;
  return text.contains("originalPositionFor") && text.contains("prepareStackTrace");
}

}  // namespace

void SourceMaps::carry_if_used() {
  const auto& modules = graph_.scanned_modules();
  while (!are_used_ && searched_modules_ < modules.size()) are_used_ = reads_source_maps(*modules[searched_modules_++]);
  const auto& own = graph_.own_unit().modules;
  while (are_used_ && served_modules_ < own.size()) carry_map_of(*own[served_modules_++]);
}

void SourceMaps::carry_map_of(Module& module) {
  constexpr std::string_view kMark = "# sourceMappingURL=";
  const size_t mark = module.text.rfind(kMark);
  if (mark == std::string_view::npos) return;
  const std::string_view rest = module.text.substr(mark + kMark.size());
  const std::string_view url = rest.substr(0, rest.find_first_of(" \t\r\n*"));
  if (!url.ends_with(".map") || url.starts_with('/') || url.contains(':')) return;
  const std::string path = resolve_path(module.folder(), percent_decode(url));
  if (graph_.disk().kind(path) != FileKind::kFile) return;
  graph_.files().layout().keep_way(module.folder(), path);
  carrier_.carry_file({.module = &module, .certainty = Certainty::kGuessed}, path, Naming::kSwept);
}

}  // namespace evpack
