#include "runtime/crypto/params.h"

namespace evpack::crypto {

Params::Params(v8::Local<v8::Value> object) {
  if (object->IsObject()) {
    const auto source = object.As<v8::Object>();
    const auto names = check(source->GetOwnPropertyNames(context()));
    for (uint32_t i = 0; i < names->Length(); i++) {
      const auto name = check(names->Get(context(), i));
      const auto value = check(source->Get(context(), name));
      if (!value->IsUndefined()) entries_.push_back(read_entry(from_js<std::string>(name), value));
    }
  }
  for (Entry& entry : entries_) {
    params_.push_back({entry.name.c_str(), entry.type, entry.value.data(), entry.value.size(), OSSL_PARAM_UNMODIFIED});
  }
  params_.push_back(OSSL_PARAM_END);
}

Params::~Params() {
  for (Entry& entry : entries_) OPENSSL_cleanse(entry.value.data(), entry.value.size());
}

Params::Entry Params::read_entry(std::string name, v8::Local<v8::Value> value) {
  if (value->IsNumber()) {
    const auto number = from_js<int64_t>(value);
    return {std::move(name), OSSL_PARAM_INTEGER, std::string(reinterpret_cast<const char*>(&number), sizeof number)};
  }
  if (value->IsBigInt()) {
    // V8's words are in the native order that OpenSSL wants.
    int negative = 0;
    int count = value.As<v8::BigInt>()->WordCount();
    std::vector<uint64_t> words(std::max(count, 1));
    value.As<v8::BigInt>()->ToWordsArray(&negative, &count, words.data());
    return {std::move(name), OSSL_PARAM_UNSIGNED_INTEGER,
            std::string(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint64_t))};
  }
  const unsigned type = value->IsString() ? OSSL_PARAM_UTF8_STRING : OSSL_PARAM_OCTET_STRING;
  return {std::move(name), type, from_js<std::string>(value)};
}

}  // namespace evpack::crypto
