// The names of the algorithms that OpenSSL offers.
#include <absl/strings/ascii.h>
#include <openssl/ec.h>

#include "runtime/crypto/openssl.h"

namespace evpack::crypto {
namespace {

using Names = std::vector<std::string>;

// Lists the classic names first. Those of the providers are in capitals, and include object identifiers.
template <class Algorithm, auto for_each_classic, auto for_each_provided, auto for_each_name, auto find>
Names list_names() {
  enter_openssl();
  Names names;
  for_each_classic([](const Algorithm*, const char* name, const char*,
                      void* list) { static_cast<Names*>(list)->emplace_back(name); },
                   &names);
  for_each_provided(
      nullptr,
      [](Algorithm* algorithm, void* list) {
        for_each_name(
            algorithm,
            [](const char* name, void* list) {
              if (!absl::ascii_isdigit(*name)) static_cast<Names*>(list)->push_back(absl::AsciiStrToLower(name));
            },
            list);
      },
      &names);
  // The ciphers that are joined with an HMAC work only on TLS records.
  std::erase_if(names, [](const std::string& name) {
    return name == "null" || absl::AsciiStrToLower(name).contains("-hmac-") || find(name) == nullptr;
  });
  return names;
}

Names curve_names() {
  std::vector<EC_builtin_curve> curves(EC_get_builtin_curves(nullptr, 0));
  EC_get_builtin_curves(curves.data(), curves.size());
  enter_openssl();
  Names names;
  for (const EC_builtin_curve& curve : curves) names.emplace_back(OBJ_nid2sn(curve.nid));
  return names;
}

constexpr auto digest_names =
    list_names<EVP_MD, EVP_MD_do_all_sorted, EVP_MD_do_all_provided, EVP_MD_names_do_all, find_digest>;
constexpr auto cipher_names =
    list_names<EVP_CIPHER, EVP_CIPHER_do_all_sorted, EVP_CIPHER_do_all_provided, EVP_CIPHER_names_do_all, find_cipher>;

uint32_t version_number() { return OPENSSL_VERSION_NUMBER; }

EVPACK_BINDINGS(crypto_catalogue, pure<digest_names>("digests"), pure<cipher_names>("ciphers"),
                pure<curve_names>("curves"), pure<version_number>("versionNumber"));

}  // namespace
}  // namespace evpack::crypto
