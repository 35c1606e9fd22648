#include "packer/snapshot/variant.h"

#include "packer/snapshot/fields.h"

namespace evpack {

std::string Variant::encode() const {
  return join_fields({stop.encode(), encode_guards(std::array{guards}), std::to_string(finished_modules), launch_work,
                      snapshot, starts_itself ? "yes" : "", loads_many_modules ? "yes" : ""});
}

Variant Variant::decode(std::string_view encoded) {
  std::vector<std::string> fields = split_fields(encoded);
  // A probe gives only the first two.
  fields.resize(7);
  return {Stop::decode(fields[0]),
          decode_guards(fields[1])[0],
          fields[2].empty() ? 0 : std::stoi(fields[2]),
          fields[3],
          std::move(fields[4]),
          !fields[5].empty(),
          !fields[6].empty()};
}

}  // namespace evpack
