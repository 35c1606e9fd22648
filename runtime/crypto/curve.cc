// Points and scalars of a named elliptic curve, as bytes.
#include <openssl/ec.h>

#include "runtime/crypto/openssl.h"

namespace evpack::crypto {
namespace {

using Point = Pointer<EC_POINT, EC_POINT_free>;

class Curve : public Native<Curve> {
 public:
  // Takes OpenSSL's name or NIST's. Null for an unknown one.
  static std::unique_ptr<Curve> find(const std::string& name) {
    enter_openssl();
    const int nist = EC_curve_nist2nid(name.c_str());
    auto curve = std::make_unique<Curve>();
    curve->group_.reset(EC_GROUP_new_by_curve_name(nist != NID_undef ? nist : OBJ_sn2nid(name.c_str())));
    return curve->group_ == nullptr ? nullptr : std::move(curve);
  }

  Record describe() const {
    const int id = EC_GROUP_get_curve_name(group_.get());
    Record facts;
    if (const char* nist = EC_curve_nid2nist(id)) facts.set("nistName", nist);
    return facts.set("name", OBJ_nid2sn(id)).set("fieldBytes", (EC_GROUP_get_degree(group_.get()) + 7) / 8);
  }

  OwnedBytes random_scalar() const {
    const BigNumber scalar(ensure(BN_new()));
    while (BN_is_zero(scalar.get()) == 1) ensure(BN_priv_rand_range(scalar.get(), EC_GROUP_get0_order(group_.get())));
    return big_endian(scalar.get());
  }

  // Undefined if the scalar is no private key of this curve.
  std::optional<OwnedBytes> public_point(const std::string& private_key) const {
    const BigNumber scalar = big_number(private_key);
    if (BN_is_zero(scalar.get()) == 1 || BN_cmp(scalar.get(), EC_GROUP_get0_order(group_.get())) >= 0)
      return std::nullopt;
    BN_set_flags(scalar.get(), BN_FLG_CONSTTIME);
    const Point point(ensure(EC_POINT_new(group_.get())));
    ensure(EC_POINT_mul(group_.get(), point.get(), scalar.get(), nullptr, nullptr, nullptr));
    return write_point(point, POINT_CONVERSION_UNCOMPRESSED);
  }

  // Both are undefined if the bytes are no point of this curve.
  std::optional<OwnedBytes> convert_point(Bytes encoded, point_conversion_form_t form) const {
    const Point point = read_point(encoded);
    return point == nullptr ? std::nullopt : std::optional(write_point(point, form));
  }

  std::optional<OwnedBytes> compute_secret(const std::string& private_key, Bytes peer_key) const {
    const Point peer = read_point(peer_key);
    if (peer == nullptr) return std::nullopt;
    const Pointer<EC_KEY, EC_KEY_free> own(ensure(EC_KEY_new()));
    ensure(EC_KEY_set_group(own.get(), group_.get()));
    ensure(EC_KEY_set_private_key(own.get(), big_number(private_key).get()));
    OwnedBytes secret((EC_GROUP_get_degree(group_.get()) + 7) / 8);
    if (ECDH_compute_key(secret.data(), secret.size(), peer.get(), own.get(), nullptr) <= 0) {
      throw Error("ERR_CRYPTO_OPERATION_FAILED", "Failed to compute ECDH key");
    }
    return secret;
  }

 private:
  Point read_point(Bytes encoded) const {
    Point point(ensure(EC_POINT_new(group_.get())));
    if (EC_POINT_oct2point(group_.get(), point.get(), encoded.data(), encoded.size(), nullptr) == 1) return point;
    ERR_clear_error();
    return nullptr;
  }

  OwnedBytes write_point(const Point& point, point_conversion_form_t form) const {
    return sized_output([&](uint8_t* out, size_t* size) {
      return *size = EC_POINT_point2oct(group_.get(), point.get(), form, out, *size, nullptr);
    });
  }

  Pointer<EC_GROUP, EC_GROUP_free> group_;
};

EVPACK_BINDINGS(crypto_curve, launch_state<Curve::find>("find"), launch_state<&Curve::describe>("describe"),
                launch_state<&Curve::random_scalar>("randomScalar"), launch_state<&Curve::public_point>("publicPoint"),
                launch_state<&Curve::convert_point>("convertPoint"),
                launch_state<&Curve::compute_secret>("computeSecret"));

}  // namespace
}  // namespace evpack::crypto
