#include "runtime/modules/export_names.h"

#include <merve.h>

#include <unordered_set>

#include "runtime/binding/binding.h"

namespace evpack {
namespace {

// Each once, in the order of the text.
std::vector<std::string> names_of(const std::vector<lexer::export_entry>& entries) {
  std::vector<std::string> names;
  std::unordered_set<std::string_view> seen;
  for (const lexer::export_entry& entry : entries) {
    if (const std::string_view name = lexer::get_string_view(entry); seen.insert(name).second) names.emplace_back(name);
  }
  return names;
}

Record scan(const std::string& source) {
  const ExportNames found = find_export_names(source);
  return Record().set("exports", found.exports).set("reexports", found.reexports);
}

EVPACK_BINDINGS(export_names, pure<scan>("scan"));

}  // namespace

ExportNames find_export_names(std::string_view source) {
  const lexer::lexer_analysis found = lexer::parse_commonjs(source).value_or(lexer::lexer_analysis());
  return {names_of(found.exports), names_of(found.re_exports)};
}

}  // namespace evpack
