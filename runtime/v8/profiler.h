// What V8's profilers give, as the JSON that Chrome's developer tools read.
#pragma once

#include <v8-profiler.h>

#include <optional>
#include <string>

namespace evpack {

void write_heap_snapshot(v8::OutputStream& output, bool expose_internals, bool expose_numbers);

// The samples so far, if allocations are being sampled.
std::optional<std::string> sampled_allocations();

}  // namespace evpack
