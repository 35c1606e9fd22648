#include "compiler/analysis/path_algebra.h"

#include "compiler/analysis/blanks.h"
#include "compiler/analysis/words.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

constexpr size_t kLongestPath = 512;

// Keeps the anchored paths, and makes one unknown of the rest.
Values widened(const Values& values) {
  Values result;
  for (const Value& value : values) result.add(value.is_anchored() ? value : Value::unknown());
  return result;
}

Values as_texts(const Values& values) {
  if (values.empty()) return Value::unknown();
  if (std::ranges::all_of(values, &Value::is_text)) return values;
  Values result;
  for (const Value& value : values) result.add(value.is_text() ? value : Value::unknown());
  return result;
}

}  // namespace

template <class Combine>
Values PathAlgebra::each_pair(const Values& left, const Values& right, Combine combine) {
  Values heads = as_texts(left);
  Values tails = as_texts(right);
  if (heads.size() * tails.size() > Values::kMost) {
    Values& larger = heads.size() > tails.size() ? heads : tails;
    larger = widened(larger);
  }
  Values result;
  for (const Value& head : heads) {
    for (const Value& tail : tails) result.add(combine(head, tail));
  }
  return result;
}

std::string_view PathAlgebra::text_of(const Value& value) {
  if (value.is_plain()) return value.text;
  const bool is_blank = leaves_blanks_ && value.is_text() && value.root == Root::kName;
  return is_blank ? keep(absl::StrCat(blank_for(value.base), value.text)) : Value::kAnything;
}

Value PathAlgebra::append(Value value, std::string_view separator, const Value& tail) {
  std::string_view text = text_of(tail);
  if (value.text.size() + text.size() > kLongestPath) {
    separator = "";
    text = "*";
  }
  if (separator.empty() && value.text.ends_with('*') && text.starts_with('*')) text.remove_prefix(1);
  // Only a path goes on from a name.
  if (value.is_name() && separator.empty() && !text.empty() && !text.starts_with('/'))
    return append(Value::of(text_of(value)), "", tail);
  if (!separator.empty() || !text.empty()) value.text = keep(absl::StrCat(value.text, separator, text));
  return value;
}

Values PathAlgebra::concat(const Values& left, const Values& right) {
  return each_pair(left, right, [&](const Value& head, Value tail) -> Values {
    if (head.is_plain() && is_one_of(head.text, {"", "file:", "file://", "file:///"})) return tail;
    if (!tail.is_anchored()) return append(head, "", tail);
    tail.is_in_sentence = true;
    Values both = tail;
    if (Value earlier = head; earlier.is_anchored()) {
      earlier.is_in_sentence = true;
      both.add(earlier);
    }
    return both;
  });
}

Values PathAlgebra::join(std::span<const Values> parts) {
  Values result = parts.front();
  for (const Values& part : parts.subspan(1)) {
    result = each_pair(result, part, [&](const Value& head, const Value& tail) {
      return tail.is_anchored() ? tail : append(head, "/", tail);
    });
  }
  return result;
}

Values PathAlgebra::resolve(std::span<const Values> parts) {
  const Value launch_folder = {.root = Root::kElsewhere};
  Values result = launch_folder;
  for (const Values& part : parts) {
    const bool is_first = &part == parts.data();
    result = each_pair(result, part, [&](const Value& head, const Value& tail) {
      if (tail.is_anchored() || tail.root == Root::kElsewhere) return tail;
      if (is_first && tail.root == Root::kName && (parts.size() > 1 || !tail.text.empty())) return tail;
      return tail.is_plain() && tail.text.starts_with('/') ? launch_folder : append(head, "/", tail);
    });
  }
  return result;
}

Values PathAlgebra::dirname(const Values& paths) {
  Values result;
  for (const Value& path : as_texts(paths)) {
    // A search upwards may have found a file there.
    if (path.is_project_folder())
      result.add(path);
    else
      result.add(path.is_plain() ? Value::unknown() : append(path, "/", Value::of("..")));
  }
  return result;
}

Values PathAlgebra::url(const Values& relative, const Values& base) {
  return each_pair(base, relative, [&](const Value& head, const Value& tail) {
    if (tail.is_anchored()) return tail;
    std::string_view text = text_of(tail);
    text = text.substr(0, text.find_first_of("?#"));
    if (head.is_plain() || text.starts_with('/') || text.contains(':')) return Value{.root = Root::kElsewhere};
    if (text.empty()) return head;
    // A folder's URL ends in a slash.
    const char* end = is_one_of(text.substr(text.rfind('/') + 1), {".", ".."}) ? "/" : "";
    return append(head, head.text.ends_with('/') ? "" : "/../", Value::of(keep(percent_decode(text) + end)));
  });
}

Values PathAlgebra::siblings(const Values& paths) {
  Values result;
  for (Value path : paths) {
    const std::string_view extension = extension_of(path.text);
    if (!path.is_anchored() || extension.size() < 2) continue;
    path.text.remove_suffix(extension.size());
    result.add(append(path, "", Value::of("*")));
  }
  return result;
}

}  // namespace evpack
