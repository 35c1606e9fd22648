// The words of `evpack build --explain`.
#pragma once

#include <span>
#include <string>

#include "packer/snapshot/evaluation.h"

namespace evpack {

std::string describe_guards(std::span<const Guard> guards);

std::string explain_variant(const Stop& stop, std::span<const Guard> guards, int finished_modules, bool was_made);

}  // namespace evpack
