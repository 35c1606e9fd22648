#include "runtime/tls/roots.h"

#include <openssl/pem.h>

#include "runtime/crypto/certificate.h"

// From cmake/libraries/root_certificates.py: the DER of each root.
extern "C" {
extern const unsigned evpack_root_count;
extern const unsigned short evpack_root_sizes[];
extern const char evpack_root_bytes[];
}

namespace evpack::tls {
namespace {

using crypto::ensure;
using Name = crypto::Pointer<X509_NAME, X509_NAME_free>;

std::vector<std::string_view> bundled_ders() {
  std::vector<std::string_view> ders;
  const char* cursor = evpack_root_bytes;
  for (const unsigned short size : std::span(evpack_root_sizes, evpack_root_count)) {
    ders.emplace_back(std::exchange(cursor, cursor + size), size);
  }
  return ders;
}

// Steps over the fields before the subject (RFC 5280, 4.1), where a full parse would also decode the key.
Name subject_of(std::string_view der) {
  const uint8_t* cursor = crypto::as_bytes(der).data();
  const uint8_t* const end = cursor + der.size();
  long size = 0;
  int tag_class = 0;
  const auto enter = [&] {
    constexpr int kMalformed = 0x80;
    int tag = 0;
    ensure((ASN1_get_object(&cursor, &size, &tag, &tag_class, end - cursor) & kMalformed) == 0);
  };
  enter();  // The certificate.
  enter();  // Its signed part.
  // The serial number, the algorithm, the issuer and the validity. A tagged version may come first.
  for (int skipped = 0; skipped < 4; cursor += size) {
    enter();
    if (tag_class == V_ASN1_UNIVERSAL) skipped++;
  }
  return Name(ensure(d2i_X509_NAME(nullptr, &cursor, end - cursor)));
}

// Throws for a malformed bundle.
std::vector<std::string> ders_in(std::string_view bundle) {
  crypto::enter_openssl();
  const crypto::Bio input = crypto::read_from(bundle);
  std::vector<std::string> ders;
  while (auto der = crypto::read_pem_block(input, PEM_STRING_X509)) ders.push_back(*std::move(der));
  crypto::ensure_end_of_pem();
  for (const std::string& der : ders) subject_of(der);
  return ders;
}

// Parsing a whole bundle would take tens of milliseconds, so a certificate is parsed when a chain first names it.
class Authorities {
 public:
  Authorities(bool has_bundled, std::vector<std::string> others)
      : has_bundled_(has_bundled), others_(std::move(others)) {}

  // Adds those with this subject to the store, and returns one of them.
  X509* load(const X509_NAME* subject, X509_STORE* store) {
    if (entries_.empty()) {
      std::vector<std::string_view> ders = has_bundled_ ? bundled_ders() : std::vector<std::string_view>();
      ders.append_range(others_);
      for (const std::string_view der : ders) entries_.push_back({subject_of(der), der});
    }
    X509* found = nullptr;
    for (auto& [name, der, certificate] : entries_) {
      if (X509_NAME_cmp(name.get(), subject) != 0) continue;
      if (certificate == nullptr) certificate.reset(crypto::from_der(der, d2i_X509));
      if (certificate != nullptr && X509_STORE_add_cert(store, certificate.get()) == 1) found = certificate.get();
    }
    return found;
  }

 private:
  struct Entry {
    Name subject;
    std::string_view der;
    crypto::X509Pointer certificate;
  };

  bool has_bundled_;
  std::vector<std::string> others_;  // Each has been through subject_of().
  std::vector<Entry> entries_;
};

using SharedAuthorities = std::shared_ptr<Authorities>;

SharedAuthorities* authorities_of(X509_LOOKUP* lookup) {
  return static_cast<SharedAuthorities*>(X509_LOOKUP_get_method_data(lookup));
}

int find_by_subject(X509_LOOKUP* lookup, X509_LOOKUP_TYPE type, const X509_NAME* subject, X509_OBJECT* result) {
  X509* found =
      type == X509_LU_X509 ? (*authorities_of(lookup))->load(subject, X509_LOOKUP_get_store(lookup)) : nullptr;
  if (found == nullptr || X509_OBJECT_set1_X509(result, found) != 1) return 0;
  X509_free(found);  // The caller takes the result as borrowed, and adds a reference of its own.
  return 1;
}

X509_LOOKUP_METHOD* lookup_method() {
  static X509_LOOKUP_METHOD* const method = [] {
    X509_LOOKUP_METHOD* made = ensure(X509_LOOKUP_meth_new("default authorities"));
    X509_LOOKUP_meth_set_get_by_subject(made, find_by_subject);
    X509_LOOKUP_meth_set_free(made, [](X509_LOOKUP* lookup) { delete authorities_of(lookup); });
    return made;
  }();
  return method;
}

struct Defaults {
  SharedAuthorities authorities = std::make_shared<Authorities>(true, std::vector<std::string>());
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
  for (const std::string_view der : bundled_ders()) {
    pems.push_back(pem_of(der));
    pems.back().pop_back();  // Node's have no final line feed.
  }
  return pems;
}

// Each certificate of a bundle by itself.
std::vector<std::string> split_bundle(const std::string& bundle) {
  std::vector<std::string> pems = ders_in(bundle);
  for (std::string& certificate : pems) certificate = pem_of(certificate);
  return pems;
}

void set_defaults(bool has_bundled, const std::string& bundle) {
  Env::current().state<Defaults>() = {std::make_shared<Authorities>(has_bundled, ders_in(bundle)), nullptr};
}

EVPACK_BINDINGS(tls_roots, launch_state<bundled_pems>("bundled"), launch_state<split_bundle>("splitBundle"),
                effect<set_defaults>("setDefaults"));

}  // namespace

Store make_default_store() {
  Store store(ensure(X509_STORE_new()));
  X509_LOOKUP* lookup = ensure(X509_STORE_add_lookup(store.get(), lookup_method()));
  X509_LOOKUP_set_method_data(lookup, new SharedAuthorities(Env::current().state<Defaults>().authorities));
  return store;
}

X509_STORE* shared_default_store() {
  Store& shared = Env::current().state<Defaults>().shared;
  if (shared == nullptr) shared = make_default_store();
  return shared.get();
}

}  // namespace evpack::tls
