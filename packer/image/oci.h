// Writes a container image of one executable, as a tar archive of the OCI image layout.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace evpack {

// If `runtime` is linked to glibc, the image gets this machine's copy, and of `libraries` too. Throws Failure.
std::string make_oci_archive(std::string_view name, std::span<const std::string_view> executable,
                             std::string_view runtime, std::span<const std::string> libraries);

// True for what make_oci_archive() wrote.
bool is_our_image(std::string_view bytes);

}  // namespace evpack
