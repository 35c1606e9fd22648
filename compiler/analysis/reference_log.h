// Turns the values that a module uses into its references, each once.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/analysis/references.h"

namespace evpack {

Place place_of(const Value& value);

class ReferenceLog {
 public:
  explicit ReferenceLog(std::vector<Reference>& references) : references_(references) {}

  void add(Reference reference, const Value& target, const Syntax::Node& at);

  // Adds those of the values that may lead to the app's files.
  void use_paths(Use use, const Syntax::Node& at, const Values& values, std::string_view stored_as = "");

 private:
  std::vector<Reference>& references_;
  std::set<std::tuple<Use, Place, std::string, uint32_t>> seen_;
};

}  // namespace evpack
