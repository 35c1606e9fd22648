// Digests and message authentication codes through OpenSSL's providers.
#include "runtime/crypto/digest.h"

#include "runtime/binding/pooled.h"
#include "runtime/crypto/params.h"

namespace evpack::crypto {

namespace {

// SHAKE has no size of its own. Node gives it that of its security strength.
int usual_size(const EVP_MD* method) {
  const int size = EVP_MD_get_size(method);
  return size > 0 ? size : EVP_MD_is_a(method, "SHAKE128") == 1 ? 16 : 32;
}

}  // namespace

std::unique_ptr<Digest> Digest::start(std::string_view algorithm) {
  const EVP_MD* method = find_digest(algorithm);
  if (method == nullptr) return nullptr;
  auto digest = std::make_unique<Digest>();
  ensure(EVP_DigestInit_ex2(digest->context_.get(), method, nullptr));
  return digest;
}

std::unique_ptr<Digest> Digest::copy() const {
  auto digest = std::make_unique<Digest>();
  ensure(EVP_MD_CTX_copy_ex(digest->context_.get(), context_.get()));
  return digest;
}

void Digest::add(v8::Local<v8::Value> data, Encoding encoding) {
  const InputBytes input(data, encoding);
  ensure(EVP_DigestUpdate(context_.get(), input.bytes().data(), input.bytes().size()));
}

OwnedBytes Digest::finish(std::optional<uint32_t> length) {
  OwnedBytes value(length.value_or(usual_size(algorithm())));
  if (EVP_MD_xof(algorithm()) == 0) {
    ensure(EVP_DigestFinal_ex(context_.get(), value.data(), nullptr));
  } else if (value.size() > 0) {
    ensure(EVP_DigestFinalXOF(context_.get(), value.data(), value.size()));
  }
  return value;
}

namespace {

struct DigestInfo {
  const EVP_MD* method;

  v8::Local<v8::Value> to_js() const {
    return Record()
        .set("name", EVP_MD_get0_name(method))
        .set("size", usual_size(method))
        .set("extendable", EVP_MD_xof(method) == 1)
        .to_js();
  }
};

std::optional<DigestInfo> describe_digest(std::string_view name) {
  const EVP_MD* method = find_digest(name);
  return method == nullptr ? std::nullopt : std::optional(DigestInfo{method});
}

OwnedBytes digest_whole(std::string_view algorithm, const std::string& data) {
  const EVP_MD* method = ensure(find_digest(algorithm));
  OwnedBytes value(EVP_MD_get_size(method));
  ensure(EVP_Digest(data.data(), data.size(), value.data(), nullptr, method, nullptr));
  return value;
}

v8::Local<v8::Value> finish_digest(Digest& digest, Encoding encoding, std::optional<uint32_t> length) {
  return bytes_to_js(digest.finish(length).bytes(), encoding);
}

class Mac : public Native<Mac> {
 public:
  static std::unique_ptr<Mac> start(const std::string& algorithm, const std::string& key, const Params& params) {
    enter_openssl();
    const Pointer<EVP_MAC, EVP_MAC_free> method(ensure(EVP_MAC_fetch(nullptr, algorithm.c_str(), nullptr)));
    auto mac = std::make_unique<Mac>();
    mac->context_.reset(ensure(EVP_MAC_CTX_new(method.get())));
    ensure(EVP_MAC_init(mac->context_.get(), as_bytes(key).data(), key.size(), params.get()));
    return mac;
  }

  void add(v8::Local<v8::Value> data, Encoding encoding) {
    const InputBytes input(data, encoding);
    ensure(EVP_MAC_update(context_.get(), input.bytes().data(), input.bytes().size()));
  }

  v8::Local<v8::Value> finish(Encoding encoding) {
    const OwnedBytes value =
        sized_output([&](uint8_t* out, size_t* size) { return EVP_MAC_final(context_.get(), out, size, *size); });
    return bytes_to_js(value.bytes(), encoding);
  }

 private:
  Pointer<EVP_MAC_CTX, EVP_MAC_CTX_free> context_;
};

EVPACK_BINDINGS(crypto_digest, launch_state<Digest::start>("start"), pure<&Digest::copy>("copy"),
                pure<&Digest::add>("add"), pure<finish_digest>("finish"), launch_state<describe_digest>("describe"),
                pooled<digest_whole>("digestLater"), launch_state<Mac::start>("startMac"), pure<&Mac::add>("addToMac"),
                pure<&Mac::finish>("finishMac"));

}  // namespace
}  // namespace evpack::crypto
