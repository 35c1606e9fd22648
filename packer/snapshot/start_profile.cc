#include "packer/snapshot/start_profile.h"

#include "packer/snapshot/fields.h"

namespace evpack {
namespace {

std::string encode_functions(const FunctionSet& functions) {
  std::vector<std::string> fields;
  for (const auto& [script, numbers] : functions) fields.append_range(std::array{script, join_numbers(numbers)});
  return join_fields(fields);
}

FunctionSet decode_functions(std::string_view encoded) {
  const std::vector<std::string> fields = split_fields(encoded);
  FunctionSet functions;
  for (size_t i = 0; i < fields.size(); i += 2) functions[fields[i]].insert_range(split_numbers(fields[i + 1]));
  return functions;
}

std::string encode_patterns(const PatternUses& patterns) {
  std::vector<std::string> fields;
  for (const auto& [key, uses] : patterns) fields.append_range(std::array{join_numbers(key), std::string(1, uses)});
  return join_fields(fields);
}

PatternUses decode_patterns(std::string_view encoded) {
  const std::vector<std::string> fields = split_fields(encoded);
  PatternUses patterns;
  for (size_t i = 0; i < fields.size(); i += 2)
    patterns[{std::from_range, split_numbers(fields[i])}] = fields[i + 1][0];
  return patterns;
}

}  // namespace

void StartProfile::add(const StartProfile& other) {
  notes.append_range(other.notes);
  for (const auto& [script, numbers] : other.functions) functions[script].insert_range(numbers);
  for (const auto& [script, numbers] : other.located) located[script].insert_range(numbers);
  for (const auto& [key, uses] : other.patterns) patterns[key] = static_cast<char>(patterns[key] | uses);
}

std::string StartProfile::encode() const {
  std::vector<std::string> fields{join_fields(notes),
                                  encode_functions(functions),
                                  encode_functions(located),
                                  encode_patterns(patterns),
                                  failure,
                                  lacked_setting ? "yes" : ""};
  for (const Scenario& child : children)
    fields.append_range(std::array{join_fields(child.arguments), join_pairs(child.variables)});
  return join_fields(fields);
}

StartProfile StartProfile::decode(std::string_view encoded) {
  const std::vector<std::string> fields = split_fields(encoded);
  StartProfile profile{split_fields(fields[0]),
                       decode_functions(fields[1]),
                       decode_functions(fields[2]),
                       decode_patterns(fields[3]),
                       fields[4],
                       !fields[5].empty()};
  for (size_t i = 6; i < fields.size(); i += 2)
    profile.children.push_back({split_fields(fields[i]), split_pairs<Assumptions::Variables>(fields[i + 1])});
  return profile;
}

}  // namespace evpack
