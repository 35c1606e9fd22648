#include "compiler/analysis/reference_log.h"

#include "compiler/analysis/blanks.h"

namespace evpack {
namespace {

std::string_view path_in(const Value& value) {
  return value.is_in_sentence ? value.text.substr(0, value.text.find_first_of(" \n\"'`;)")) : value.text;
}

}  // namespace

Place place_of(const Value& value) {
  return {.root = value.root, .base = std::string(value.base), .text = without_blanks(path_in(value))};
}

void ReferenceLog::use_paths(Use use, const Syntax::Node& at, const Values& values, std::string_view stored_as) {
  for (const Value& value : values) {
    const bool builds_on_name = value.is_text() && value.root == Root::kName && !value.text.empty();
    if (!value.is_anchored() && !builds_on_name) continue;
    add({.use = value.is_in_sentence ? Use::kPass : use, .stored_as = std::string(stored_as)}, value, at);
  }
}

// In a large module one path flows to thousands of places, and the first tells as much as all.
void ReferenceLog::add(Reference reference, const Value& target, const Syntax::Node& at) {
  if (target.text.contains('\0')) return;
  reference.target = place_of(target);
  if (target.root != Root::kNone && first_blank(path_in(target))) reference.with_blanks = path_in(target);
  reference.position = at.position;
  if (!is_load(reference.use)) reference.certainty = std::max(at.certainty, Certainty::kSometimes);
  const uint32_t site = reference.use == Use::kPass ? 0 : at.position;
  if (seen_.emplace(reference.use, reference.target, reference.stored_as + reference.with_blanks, site).second) {
    references_.push_back(std::move(reference));
  }
}

}  // namespace evpack
