#include "runtime/tls/roots.h"

#include <openssl/pem.h>

#include <mutex>

#include "runtime/crypto/certificate.h"

// From cmake/libraries/root_certificates.py: the DER of each root's subject, then of each root.
extern "C" {
extern const unsigned evpack_root_count;
extern const unsigned short evpack_root_sizes[];
extern const char evpack_root_bytes[];
}

namespace evpack::tls {
namespace {

using crypto::ensure;

// Parsing all the roots would take tens of milliseconds, so each is parsed when a chain first names it as an issuer.
struct BundledRoot {
  X509_NAME* subject = nullptr;
  std::string_view der;
  X509* certificate = nullptr;
  std::once_flag parsed;
};

std::span<BundledRoot> bundled_roots() {
  static const std::span<BundledRoot> all = [] {
    const std::span roots(new BundledRoot[evpack_root_count], evpack_root_count);
    const char* cursor = evpack_root_bytes;
    const unsigned short* size = evpack_root_sizes;
    const auto next = [&] {
      const std::string_view part(cursor, *size++);
      cursor += part.size();
      return part;
    };
    for (BundledRoot& root : roots) root.subject = crypto::from_der(next(), d2i_X509_NAME);
    for (BundledRoot& root : roots) root.der = next();
    return roots;
  }();
  return all;
}

int find_bundled_root(X509_LOOKUP* lookup, X509_LOOKUP_TYPE type, const X509_NAME* subject, X509_OBJECT* result) {
  if (type != X509_LU_X509) return 0;
  X509* found = nullptr;
  for (BundledRoot& root : bundled_roots()) {
    if (X509_NAME_cmp(root.subject, subject) != 0) continue;
    std::call_once(root.parsed, [&] { root.certificate = crypto::from_der(root.der, d2i_X509); });
    if (X509_STORE_add_cert(X509_LOOKUP_get_store(lookup), root.certificate) == 1) found = root.certificate;
  }
  if (found == nullptr || X509_OBJECT_set1_X509(result, found) != 1) return 0;
  X509_free(found);  // The caller takes the result as borrowed, and adds a reference of its own.
  return 1;
}

X509_LOOKUP_METHOD* bundled_lookup() {
  static X509_LOOKUP_METHOD* const method = [] {
    X509_LOOKUP_METHOD* made = ensure(X509_LOOKUP_meth_new("bundled roots"));
    X509_LOOKUP_meth_set_get_by_subject(made, find_bundled_root);
    return made;
  }();
  return method;
}

struct Defaults {
  bool has_bundled = true;
  std::vector<crypto::X509Pointer> others;
  Store shared;
};

std::string pem_of(std::string_view der) {
  const crypto::Bio output = crypto::memory_bio();
  ensure(PEM_write_bio(output.get(), PEM_STRING_X509, "", crypto::as_bytes(der).data(), static_cast<long>(der.size())));
  return std::string(crypto::written_to(output));
}

std::vector<std::string> bundled_pems() {
  crypto::enter_openssl();
  std::vector<std::string> pems;
  for (const BundledRoot& root : bundled_roots()) {
    pems.push_back(pem_of(root.der));
    pems.back().pop_back();  // Node's have no final line feed.
  }
  return pems;
}

// Each certificate of a bundle by itself. Throws for a malformed one.
std::vector<std::string> split_bundle(const std::string& bundle) {
  const auto certificates = crypto::read_pem_certificates(bundle);
  crypto::ensure_end_of_pem();
  std::vector<std::string> pems;
  pems.reserve(certificates.size());
  for (const auto& certificate : certificates)
    pems.push_back(pem_of(as_text(crypto::der_of(certificate.get(), i2d_X509).bytes())));
  return pems;
}

void set_defaults(bool has_bundled, const std::string& bundle) {
  Env::current().state<Defaults>() = {has_bundled, crypto::read_pem_certificates(bundle), nullptr};
}

EVPACK_BINDINGS(tls_roots, launch_state<bundled_pems>("bundled"), launch_state<split_bundle>("splitBundle"),
                effect<set_defaults>("setDefaults"));

}  // namespace

Store make_default_store() {
  const Defaults& defaults = Env::current().state<Defaults>();
  Store store(ensure(X509_STORE_new()));
  if (defaults.has_bundled) ensure(X509_STORE_add_lookup(store.get(), bundled_lookup()));
  for (const auto& certificate : defaults.others) ensure(X509_STORE_add_cert(store.get(), certificate.get()));
  return store;
}

X509_STORE* shared_default_store() {
  Store& shared = Env::current().state<Defaults>().shared;
  if (shared == nullptr) shared = make_default_store();
  return shared.get();
}

}  // namespace evpack::tls
