// The words of `evpack build --explain`.
#pragma once

#include <span>
#include <string>

#include "packer/snapshot/evaluation.h"
#include "runtime/engine/evaluation/heap_surgery.h"

namespace evpack {

std::string describe_guards(std::span<const Guard> guards);

std::string explain_variant(const Stop& stop, std::span<const Guard> guards, int finished_modules, bool was_made);

std::string explain_failure(std::string_view failure);

// Names the packages and own modules that run most functions at launch.
std::string explain_launch_work(const FunctionSet& functions);

// A module that could not be evaluated out of order.
struct LeftModule {
  std::string name;  // A path or a URL.
  Need cause;
};
std::string explain_subtrees(int evaluated_modules, std::span<const LeftModule> left);

}  // namespace evpack
