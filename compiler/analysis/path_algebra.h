// The operations that programs build paths with, over values that are only partly known.
#pragma once

#include <span>
#include <string>
#include <unordered_set>

#include "compiler/analysis/value.h"

namespace evpack {

// It owns the text of the values that it returns.
class PathAlgebra {
 public:
  explicit PathAlgebra(bool leaves_blanks) : leaves_blanks_(leaves_blanks) {}

  Values concat(const Values& left, const Values& right);
  Values join(std::span<const Values> parts);
  Values resolve(std::span<const Values> parts);
  Values dirname(const Values& paths);
  // new URL(relative, base)
  Values url(const Values& relative, const Values& base);
  // The same names with any other extension.
  Values siblings(const Values& paths);

  // What the value adds to a path that it is appended to.
  std::string_view text_of(const Value& value);

  std::string_view keep(std::string text) {
    return text == Value::kAnything ? Value::kAnything : *texts_.insert(std::move(text)).first;
  }

 private:
  template <class Combine>
  Values each_pair(const Values& left, const Values& right, Combine combine);
  Value append(Value value, std::string_view separator, const Value& tail);

  bool leaves_blanks_;
  std::unordered_set<std::string> texts_;
};

}  // namespace evpack
