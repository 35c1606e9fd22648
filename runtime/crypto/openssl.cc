#include "runtime/crypto/openssl.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <openssl/pem.h>
#include <openssl/provider.h>

#include <climits>
#include <mutex>

namespace evpack::crypto {
namespace {

std::string_view library_prefix(unsigned long error) {
  switch (ERR_GET_LIB(error)) {
    case ERR_LIB_SSL:
      return "SSL_";
    case ERR_LIB_ASN1:
      return "OSSL_ASN1_";
    case ERR_LIB_BIO:
      return "OSSL_BIO_";
    case ERR_LIB_BN:
      return "OSSL_BN_";
    case ERR_LIB_CRYPTO:
      return "OSSL_CRYPTO_";
    case ERR_LIB_DH:
      return "OSSL_DH_";
    case ERR_LIB_DSA:
      return "OSSL_DSA_";
    case ERR_LIB_EC:
      return "OSSL_EC_";
    case ERR_LIB_EVP:
      return "OSSL_EVP_";
    case ERR_LIB_PEM:
      return "OSSL_PEM_";
    case ERR_LIB_PKCS12:
      return "OSSL_PKCS12_";
    case ERR_LIB_RSA:
      return "OSSL_RSA_";
    case ERR_LIB_X509:
      return "OSSL_X509_";
    case ERR_LIB_X509V3:
      return "OSSL_X509V3_";
    default:
      return "OSSL_";
  }
}

std::string code_of(unsigned long error) {
  const char* reason = error == 0 ? nullptr : ERR_reason_error_string(error);
  if (reason == nullptr) return {};
  return absl::StrCat("ERR_", library_prefix(error), absl::StrReplaceAll(absl::AsciiStrToUpper(reason), {{" ", "_"}}));
}

std::string text_of(unsigned long error) {
  char text[256];
  ERR_error_string_n(error, text, sizeof text);
  return text;
}

// Fetched algorithms are immutable and shared by all threads. The providers do not know every old alias.
template <class Algorithm, auto fetch, auto find_alias, auto name_of>
const Algorithm* find_algorithm(std::string_view name) {
  static std::mutex mutex;
  static auto& known = *new absl::flat_hash_map<std::string, const Algorithm*>();
  std::string folded = absl::AsciiStrToLower(name);
  const std::scoped_lock lock(mutex);
  if (const auto found = known.find(folded); found != known.end()) return found->second;
  if (folded.contains('\0')) return nullptr;
  enter_openssl();
  const Algorithm* algorithm = fetch(nullptr, folded.c_str(), nullptr);
  if (algorithm == nullptr) {
    if (const Algorithm* alias = find_alias(folded.c_str())) algorithm = fetch(nullptr, name_of(alias), nullptr);
  }
  ERR_clear_error();
  if (algorithm != nullptr) known.emplace(std::move(folded), algorithm);
  return algorithm;
}

}  // namespace

void enter_openssl() {
  [[maybe_unused]] static const bool started = [] {
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
    // As in Node, a post-quantum private key is written as its seed, if it has one.
    OSSL_PROVIDER* provider = OSSL_PROVIDER_load(nullptr, "default");
    for (const char* setting : {"ml-dsa.output_formats", "ml-kem.output_formats"}) {
      OSSL_PROVIDER_add_conf_parameter(provider, setting, "seed-only,priv-only");
    }
    return true;
  }();
  if (ERR_peek_error() != 0) ERR_clear_error();
}

OpenSslError::OpenSslError(std::string_view fallback)
    : OpenSslError(ERR_peek_error(), ERR_peek_error() == 0 ? std::string(fallback) : text_of(ERR_peek_error())) {}

OpenSslError::OpenSslError(unsigned long cause, std::string message)
    : Error(code_of(cause), std::move(message)), cause_(cause) {
  ERR_get_error();
  while (const unsigned long later = ERR_get_error()) later_errors_.insert(later_errors_.begin(), text_of(later));
}

OpenSslError OpenSslError::detailed() {
  const unsigned long cause = ERR_peek_error();
  const Bio text = memory_bio();
  ERR_print_errors(text.get());
  return {cause, std::string(written_to(text))};
}

v8::Local<v8::Object> OpenSslError::to_js() const {
  const v8::Local<v8::Object> error = Error::to_js();
  // Assigned, not defined, as in Node: an inherited setter runs.
  const auto assign = [&](std::string_view name, const auto& value) {
    check(error->Set(context(), evpack::to_js(name), evpack::to_js(value)));
  };
  if (!later_errors_.empty()) assign("opensslErrorStack", later_errors_);
  if (cause_ != 0) {
    if (const char* library = ERR_lib_error_string(cause_)) assign("library", library);
    if (const char* reason = ERR_reason_error_string(cause_)) assign("reason", reason);
  }
  return error;
}

const EVP_MD* find_digest(std::string_view name) {
  return find_algorithm<EVP_MD, EVP_MD_fetch, EVP_get_digestbyname, EVP_MD_get0_name>(name);
}

const EVP_CIPHER* find_cipher(std::string_view name) {
  return find_algorithm<EVP_CIPHER, EVP_CIPHER_fetch, EVP_get_cipherbyname, EVP_CIPHER_get0_name>(name);
}

Bio read_from(std::string_view text) {
  if (text.size() > INT_MAX) throw Error(Error::Type::kRangeError, "ERR_OUT_OF_RANGE", "The input is too big");
  return Bio(ensure(BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size()))));
}

Bio memory_bio() { return Bio(ensure(BIO_new(BIO_s_mem()))); }

std::string_view written_to(const Bio& bio) {
  char* data = nullptr;
  const long size = BIO_get_mem_data(bio.get(), &data);
  return {data, static_cast<size_t>(size)};
}

std::optional<std::string> read_pem_block(const Bio& input, const char* label) {
  uint8_t* data = nullptr;
  long size = 0;
  if (PEM_bytes_read_bio(&data, &size, nullptr, label, input.get(), supply_passphrase, nullptr) != 1)
    return std::nullopt;
  std::string der(as_text({data, static_cast<size_t>(size)}));
  OPENSSL_free(data);
  return der;
}

BigNumber big_number(std::string_view big_endian) {
  if (big_endian.size() > INT_MAX) throw Error(Error::Type::kRangeError, "ERR_OUT_OF_RANGE", "The number is too big");
  return BigNumber(ensure(BN_bin2bn(as_bytes(big_endian).data(), static_cast<int>(big_endian.size()), nullptr)));
}

OwnedBytes big_endian(const BIGNUM* number, int width) {
  OwnedBytes bytes(std::max(width, BN_num_bytes(number)));
  BN_bn2binpad(number, bytes.data(), static_cast<int>(bytes.size()));
  return bytes;
}

int supply_passphrase(char* buffer, int size, int /*for_writing*/, void* passphrase) {
  const auto* text = static_cast<const std::optional<std::string>*>(passphrase);
  if (text == nullptr || !*text || std::cmp_greater((*text)->size(), size)) return -1;
  return static_cast<int>((*text)->copy(buffer, size));
}

}  // namespace evpack::crypto
