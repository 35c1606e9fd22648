// This executable's own payload: an archive of the sections in docs/payload.md.
#pragma once

#include <string_view>

#include "runtime/payload/archive.h"

namespace evpack {

// Where the embedded files appear. An entry "a/b" of the files archive is kVirtualRoot + "/a/b".
// It lies deep because path.join() takes ".." away as text, and would otherwise land in the machine's root.
inline constexpr std::string_view kVirtualRoot = "/__evpack__/_/_/_/_/_/_";

namespace section {
inline constexpr std::string_view kStdlib = "stdlib";             // Nested archive.
inline constexpr std::string_view kFiles = "files";               // Nested archive; every folder has an entry.
inline constexpr std::string_view kStrippedSources = "stripped";  // Nested archive: TypeScript without its types.
inline constexpr std::string_view kHiddenModules = "hidden";      // Nested archive: runtime/core/hidden_modules.h.
inline constexpr std::string_view kSteppedHiddenModules = "hidden-stepped";  // The same, only in the build.
inline constexpr std::string_view kEntry = "entry";                          // The main module's virtual path.
inline constexpr std::string_view kDefaults = "environment";  // NAME=VALUE and a zero byte, for each --env.
inline constexpr std::string_view kOptions = "options";       // Node options that the app runs with, one on each line.
inline constexpr std::string_view kManifest = "manifest";     // JSON, for evpack inspect.
inline constexpr std::string_view kSnapshots = "snapshot/";   // The prefix of the next three.
inline constexpr std::string_view kBaseSnapshot = "snapshot/base";    // The stdlib alone.
inline constexpr std::string_view kAppSnapshots = "snapshot/app/";    // Followed by a number.
inline constexpr std::string_view kHeapPages = "snapshot/pages/";     // Followed by the same number.
inline constexpr std::string_view kGuards = "guards";                 // Which app snapshot suits a launch.
inline constexpr std::string_view kStaticRuntime = "static-runtime";  // Only in the evpack tool.
// ICU's data, in parts of which an app gets the first one, two or three. Each is a nested archive of one entry.
inline constexpr std::string_view kLocaleData[] = {"stdlib/locales/basic", "stdlib/locales/languages",
                                                   "stdlib/locales/dictionaries"};
}  // namespace section

// These end the process with a message if the executable is damaged. An absent section is an empty archive.
const Archive& payload();
const Archive& stdlib_archive();
const Archive& embedded_files();
const Archive& stripped_sources();
const Archive& hidden_modules();
const Archive& stepped_hidden_modules();
Archive open_section(std::string_view name);

// The virtual path of a packed app's main module.
std::string entry_path();

// False in an executable as the linker left it.
bool has_payload();

// False in the evpack tool.
bool is_packed_app();

// Makes this process use other bytes as its payload. Only the build's child processes do, before anything reads it.
// The nested archives that they lack, such as the stdlib, stay those of the tool.
void replace_payload(std::string_view bytes);

// After this, bytes that have been decompressed no longer count as resident memory. They can still be read.
void release_payload_pages(std::string_view bytes);

[[noreturn]] void exit_damaged(const DamagedArchive& error);

}  // namespace evpack
