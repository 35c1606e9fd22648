#include "compiler/graph/secrets.h"

#include <absl/strings/ascii.h>

#include "compiler/analysis/words.h"
#include "compiler/resolve/paths.h"

namespace evpack {
namespace {

// Code that handles keys has their header too, but no base64 after it.
bool has_base64_line(std::string_view text) {
  constexpr size_t kShortestLine = 40;
  size_t run = 0;
  for (const char letter : text) {
    run = absl::ascii_isalnum(letter) || letter == '+' || letter == '/' ? run + 1 : 0;
    if (run == kShortestLine) return true;
  }
  return false;
}

// PKCS #1, PKCS #8 and SEC 1 all start with a SEQUENCE whose first item is the version, 0 or 1.
bool is_der_key(std::string_view bytes) {
  if (bytes.size() < 32 || bytes[0] != '\x30') return false;
  const auto length = static_cast<uint8_t>(bytes[1]);
  if (length > 0x82) return false;
  const std::string_view version = bytes.substr(length < 0x80 ? 2 : length - 0x7e, 3);
  return version.starts_with("\x02\x01") && static_cast<uint8_t>(version[2]) <= 1;
}

}  // namespace

bool is_secret_name(std::string_view name) {
  return name.starts_with(".env") ||
         is_one_of(name,
                   {".npmrc", ".yarnrc", ".yarnrc.yml", ".netrc", ".pgpass", ".git", ".git-credentials", ".hg", ".svn",
                    ".ssh", ".gnupg", ".aws", ".kube", ".docker", ".pypirc", ".bash_history", ".node_repl_history"});
}

bool is_secret_type(std::string_view name) { return name.ends_with(".env") || name.contains(".tfstate"); }

bool is_private_key(std::string_view name, std::string_view contents) {
  constexpr size_t kLargestKeyFile = 256 << 10;
  constexpr size_t kLongestHeaders = 300;
  if (is_one_of(extension_of(name), {".p12", ".pfx", ".jks", ".keystore", ".ppk"})) return true;
  if (contents.size() > kLargestKeyFile) return false;
  for (const std::string_view marker : {"PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"}) {
    for (size_t at = contents.find(marker); at != std::string_view::npos; at = contents.find(marker, at + 1)) {
      if (has_base64_line(contents.substr(at, kLongestHeaders))) return true;
    }
  }
  const bool is_jwk = contents.contains(R"("kty")") && contents.contains(R"("d")") &&
                      is_one_of(extension_of(name), {".json", ".jwk", ".jwks", ".key"});
  return is_jwk || is_der_key(contents);
}

}  // namespace evpack
