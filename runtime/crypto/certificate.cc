#include "runtime/crypto/certificate.h"

#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/x509v3.h>

#include "runtime/crypto/key.h"

namespace evpack::crypto {

std::unique_ptr<Certificate> Certificate::share(X509* certificate) {
  if (certificate == nullptr) return nullptr;
  X509_up_ref(certificate);
  return std::make_unique<Certificate>(X509Pointer(certificate));
}

std::vector<X509Pointer> read_pem_certificates(std::string_view pem) {
  enter_openssl();
  const Bio input = read_from(pem);
  std::vector<X509Pointer> certificates;
  while (X509* next = PEM_read_bio_X509_AUX(input.get(), nullptr, supply_passphrase, nullptr)) {
    certificates.emplace_back(next);
  }
  return certificates;
}

void ensure_end_of_pem() {
  const unsigned long last = ERR_peek_last_error();
  ensure(ERR_GET_LIB(last) == ERR_LIB_PEM && ERR_GET_REASON(last) == PEM_R_NO_START_LINE);
  ERR_clear_error();
}

X509Pointer find_issuer(X509* certificate, const STACK_OF(X509) * candidates, X509_STORE* store) {
  for (int i = 0; i < sk_X509_num(candidates); i++) {
    X509* candidate = sk_X509_value(candidates, i);
    if (X509_check_issued(candidate, certificate) == X509_V_OK && X509_up_ref(candidate) == 1)
      return X509Pointer(candidate);
  }
  const Pointer<X509_STORE_CTX, X509_STORE_CTX_free> search(ensure(X509_STORE_CTX_new()));
  ensure(X509_STORE_CTX_init(search.get(), store, nullptr, nullptr));
  X509* issuer = nullptr;
  X509_STORE_CTX_get1_issuer(&issuer, search.get(), certificate);
  return X509Pointer(issuer);
}

std::optional<Pkcs12> read_pkcs12(std::string_view der, const std::optional<std::string>& passphrase) {
  enter_openssl();
  const Pointer<PKCS12, PKCS12_free> container(d2i_PKCS12_bio(read_from(der).get(), nullptr));
  if (container == nullptr) return std::nullopt;
  EVP_PKEY* key = nullptr;
  X509* certificate = nullptr;
  STACK_OF(X509)* others = nullptr;
  ensure(PKCS12_parse(container.get(), passphrase ? passphrase->c_str() : nullptr, &key, &certificate, &others));
  return Pkcs12{KeyPointer(key), X509Pointer(certificate), X509List(others)};
}

namespace {

// PEM or DER. The error is that of PEM.
std::unique_ptr<Certificate> parse(const std::string& data) {
  enter_openssl();
  X509Pointer certificate(from_der(data, d2i_X509));
  ERR_clear_error();
  if (certificate == nullptr) {
    certificate.reset(ensure(PEM_read_bio_X509_AUX(read_from(data).get(), nullptr, supply_passphrase, nullptr)));
  }
  return std::make_unique<Certificate>(std::move(certificate));
}

// The key, the certificate and an array of the other certificates.
v8::Local<v8::Array> parse_pkcs12(const std::string& der, const std::optional<std::string>& passphrase) {
  std::optional<Pkcs12> bundle = read_pkcs12(der, passphrase);
  if (!bundle) throw Error("ERR_CRYPTO_OPERATION_FAILED", "Input is not a valid PKCS#12 structure");
  std::vector<std::unique_ptr<Certificate>> others(std::max(sk_X509_num(bundle->others.get()), 0));
  for (int i = 0; std::cmp_less(i, others.size()); i++) {
    others[i] = Certificate::share(sk_X509_value(bundle->others.get(), i));
  }
  return array_of(bundle->key == nullptr ? nullptr : adopt_key(bundle->key.release()),
                  Certificate::share(bundle->certificate.get()), std::move(others));
}

OwnedBytes der(const Certificate& certificate) { return der_of(certificate.get(), i2d_X509); }

std::string pem(const Certificate& certificate) {
  const Bio output = memory_bio();
  ensure(PEM_write_bio_X509(output.get(), certificate.get()));
  return std::string(written_to(output));
}

std::unique_ptr<Key> public_key(const Certificate& certificate) {
  enter_openssl();
  return adopt_key(X509_get_pubkey(certificate.get()));
}

OwnedBytes public_key_der(const Certificate& certificate) {
  return der_of(X509_get_X509_PUBKEY(certificate.get()), i2d_X509_PUBKEY);
}

bool is_authority(const Certificate& certificate) { return X509_check_ca(certificate.get()) == 1; }

bool matched(int verdict) {
  if (verdict == -2) throw Error(Error::Type::kTypeError, "ERR_INVALID_ARG_VALUE", "Invalid name");
  ensure(verdict >= 0);
  return verdict == 1;
}

// The name in the certificate that matches, if any.
std::optional<std::string> match_host(const Certificate& certificate, const std::string& host, unsigned flags) {
  char* name = nullptr;
  if (!matched(X509_check_host(certificate.get(), host.c_str(), host.size(), flags, &name))) return std::nullopt;
  std::string match = name == nullptr ? host : name;
  OPENSSL_free(name);
  return match;
}

bool matches_email(const Certificate& certificate, const std::string& address, unsigned flags) {
  return matched(X509_check_email(certificate.get(), address.c_str(), address.size(), flags));
}

bool matches_ip(const Certificate& certificate, const std::string& address, unsigned flags) {
  return matched(address.contains('\0') ? -2 : X509_check_ip_asc(certificate.get(), address.c_str(), flags));
}

bool is_issued_by(const Certificate& certificate, const Certificate& issuer) {
  return X509_check_issued(issuer.get(), certificate.get()) == X509_V_OK;
}

bool has_private_key(const Certificate& certificate, const Key& key) {
  return X509_check_private_key(certificate.get(), key.get()) == 1;
}

bool is_signed_by(const Certificate& certificate, const Key& key) {
  return X509_verify(certificate.get(), key.get()) == 1;
}

// A signed public key and challenge, from the <keygen> element. Undefined if it is malformed.
std::optional<Record> parse_spkac(const std::string& base64) {
  enter_openssl();
  const int size = static_cast<int>(std::min<size_t>(base64.find_last_not_of(" \t\r\n") + 1, INT_MAX));
  const Pointer<NETSCAPE_SPKI, NETSCAPE_SPKI_free> request(NETSCAPE_SPKI_b64_decode(base64.c_str(), size));
  if (request == nullptr) return std::nullopt;
  EVP_PKEY* key = NETSCAPE_SPKI_get_pubkey(request.get());
  if (key == nullptr) return std::nullopt;
  const ASN1_STRING* challenge = request->spkac->challenge;
  return Record()
      .set("key", adopt_key(key))
      .set("valid", NETSCAPE_SPKI_verify(request.get(), key) == 1)
      .set("challenge", OwnedBytes(std::span(ASN1_STRING_get0_data(challenge), ASN1_STRING_length(challenge))));
}

EVPACK_BINDINGS(crypto_certificate, launch_state<parse>("parse"), launch_state<parse_pkcs12>("parsePkcs12"),
                launch_state<der>("der"), launch_state<pem>("pem"), launch_state<public_key>("publicKey"),
                launch_state<public_key_der>("publicKeyDer"), launch_state<is_authority>("isAuthority"),
                launch_state<match_host>("matchHost"), launch_state<matches_email>("matchesEmail"),
                launch_state<matches_ip>("matchesIp"), launch_state<is_issued_by>("isIssuedBy"),
                launch_state<has_private_key>("hasPrivateKey"), launch_state<is_signed_by>("isSignedBy"),
                launch_state<parse_spkac>("parseSpkac"));

}  // namespace
}  // namespace evpack::crypto
