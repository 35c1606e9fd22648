#include "compiler/analysis/stdlib_areas.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

namespace evpack {
namespace {

// Each is a list between spaces.
struct Area {
  std::string_view modules;  // With all that is in the folders of these names.
  std::string_view words;    // The modules, without "node:", and the globals and methods that lead there.
};

constexpr Area kAreas[] = {
    {"internal/web/fetch vendor/undici",
     "fetch Headers Request Response FormData WebSocket EventSource compileStreaming instantiateStreaming"},
    {"internal/webstreams",
     "fetch Request Response Blob stream/web stream/consumers toWeb fromWeb readableWebStream ReadableStream "
     "WritableStream TransformStream CompressionStream DecompressionStream TextDecoderStream TextEncoderStream"},
    {"internal/tls", "tls _tls_wrap https http2 fetch WebSocket EventSource"},
    {"internal/crypto", "crypto tls _tls_wrap https http2 fetch WebSocket createObjectURL enableCompileCache"},
    {"internal/http2", "http2"},
    {"internal/child_process", "child_process cluster node:test"},
    {"internal/cluster", "cluster"},
    {"internal/dgram", "dgram"},
    {"internal/inspector", "inspector inspector/promises"},
    {"internal/readline", "readline readline/promises readLines tty repl stdin"},
    {"internal/repl repl", "repl"},
    {"internal/assert assert", "assert assert/strict isDeepStrictEqual fetch node:test"},
    {"internal/test test", "node:test test/reporters"},
    {"internal/sqlite sqlite", "node:sqlite localStorage sessionStorage"},
    {"internal/ffi", "node:ffi"},
    {"internal/zip", "ZipBuffer ZipEntry ZipFile createZipArchive createZipArchiveSync zipFiles"},
    {"internal/histogram", "createHistogram importHistogram createSlidingWindowHistogram monitorEventLoopDelay"},
    {"vendor/minimatch vendor/brace-expansion", "glob globSync matchesGlob node:test"},
    {"vendor/temporal-polyfill", "Temporal toTemporalInstant"},
    {"vendor/urlpattern-polyfill", "URLPattern"},
};
static_assert(std::size(kAreas) <= StdlibAreas().size());

using AreasByName = absl::flat_hash_map<std::string_view, StdlibAreas>;

AreasByName index_by(std::string_view Area::* list) {
  AreasByName areas;
  for (size_t index = 0; index < std::size(kAreas); index++) {
    for (const std::string_view name : absl::StrSplit(kAreas[index].*list, ' ')) areas[name].set(index);
  }
  return areas;
}

}  // namespace

StdlibAreas areas_named_in(std::span<const std::string> words) {
  [[clang::no_destroy]] static const AreasByName by_word = index_by(&Area::words);
  StdlibAreas areas;
  for (const std::string_view word : words) {
    auto found = by_word.find(word);
    if (found == by_word.end() && word.starts_with("node:")) found = by_word.find(absl::StripPrefix(word, "node:"));
    if (found != by_word.end()) areas |= found->second;
  }
  return areas;
}

bool is_in_reach(std::string_view id, StdlibAreas areas) {
  [[clang::no_destroy]] static const AreasByName by_module = index_by(&Area::modules);
  for (;; id = id.substr(0, id.rfind('/'))) {
    if (const auto found = by_module.find(id); found != by_module.end()) return (found->second & areas).any();
    if (!id.contains('/')) return true;
  }
}

}  // namespace evpack
