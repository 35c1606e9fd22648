#include <zlib.h>

#include <algorithm>
#include <array>

#include "runtime/zlib/codec.h"

namespace evpack {
namespace {

constexpr size_t kMostPerCall = size_t{1} << 30;  // zlib counts in 32 bits.
constexpr uint8_t kGzipMagic = 0x1f;

struct Parameters {
  int level = Z_DEFAULT_COMPRESSION;
  int window_bits = MAX_WBITS;
  int memory_level = 8;
  int strategy = Z_DEFAULT_STRATEGY;
};

// zlib takes the container format in the sign and the high bits of the window size.
Parameters parameters_of(const CodecSettings& settings) {
  const auto& given = settings.parameters;
  Parameters result = given.size() == 4 ? Parameters{given[0], given[1], given[2], given[3]} : Parameters{};
  const CodecMode mode = settings.mode;
  if (mode == CodecMode::kGzip || mode == CodecMode::kGunzip) result.window_bits += 16;
  if (mode == CodecMode::kUnzip) result.window_bits += 32;
  if (mode == CodecMode::kDeflateRaw || mode == CodecMode::kInflateRaw) result.window_bits *= -1;
  return result;
}

class ZlibCodec : public Codec {
 protected:
  explicit ZlibCodec(const CodecSettings& settings) : mode_(settings.mode), dictionary_(settings.dictionary) {}

  int call(int (*function)(z_streamp, int), CodecInput& input, Bytes& output, int flush) {
    const size_t offered = std::min(input.size(), kMostPerCall);
    const size_t room = std::min(output.size(), kMostPerCall);
    stream_.next_in = const_cast<Bytef*>(input.data());  // NOLINT(cppcoreguidelines-pro-type-const-cast): only read
    stream_.avail_in = offered;
    stream_.next_out = output.data();
    stream_.avail_out = room;
    const int status = function(&stream_, offered == input.size() ? flush : Z_NO_FLUSH);
    input = input.subspan(offered - stream_.avail_in);
    output = output.subspan(room - stream_.avail_out);
    return status;
  }

  // Whether a call stopped only because of kMostPerCall.
  bool was_cut_short(int status, CodecInput input, Bytes output) const {
    const bool ran_dry = stream_.avail_out == 0 || (stream_.avail_in == 0 && !input.empty());
    return (status == Z_OK || status == Z_BUF_ERROR) && !output.empty() && ran_dry;
  }

  bool conclude(int status, Bytes output, int flush) const {
    if (status == Z_STREAM_END) return true;
    if (status != Z_OK && status != Z_BUF_ERROR) {
      constexpr std::array kNames = {"Z_ERRNO",     "Z_STREAM_ERROR", "Z_DATA_ERROR",
                                     "Z_MEM_ERROR", "Z_BUF_ERROR",    "Z_VERSION_ERROR"};
      throw CodecError(kNames.at(-status - 1), stream_.msg != nullptr ? stream_.msg : "zlib error", status);
    }
    if (flush == Z_FINISH && !output.empty()) throw CodecError::truncated();
    return false;
  }

  int load_dictionary(int (*function)(z_streamp, const Bytef*, uInt)) {
    return function(&stream_, reinterpret_cast<const Bytef*>(dictionary_.data()), dictionary_.size());
  }

  z_stream stream_{};
  CodecMode mode_;
  std::string dictionary_;
};

class Deflater final : public ZlibCodec {
 public:
  explicit Deflater(const CodecSettings& settings) : ZlibCodec(settings) {
    const auto [level, window_bits, memory_level, strategy] = parameters_of(settings);
    check_setup(deflateInit2(&stream_, level, Z_DEFLATED, window_bits, memory_level, strategy) == Z_OK);
    prime();
  }
  ~Deflater() override { deflateEnd(&stream_); }

  bool step(CodecInput& input, Bytes& output, int flush) override {
    int status = call(deflate, input, output, flush);
    while (was_cut_short(status, input, output)) status = call(deflate, input, output, flush);
    return conclude(status, output, flush);
  }

  void reset() override {
    deflateReset(&stream_);
    prime();
  }

  void tune(int level, int strategy) override {
    // The caller has flushed, so nothing is left to write. zlib still wants somewhere to write it.
    uint8_t spare = 0;
    stream_.avail_in = stream_.avail_out = 0;
    stream_.next_out = &spare;
    deflateParams(&stream_, level, strategy);
  }

 private:
  void prime() {
    if (!dictionary_.empty() && mode_ != CodecMode::kGzip) load_dictionary(deflateSetDictionary);
  }
};

class Inflater final : public ZlibCodec {
 public:
  explicit Inflater(const CodecSettings& settings) : ZlibCodec(settings), single_member_(settings.single_member) {
    check_setup(inflateInit2(&stream_, parameters_of(settings).window_bits) == Z_OK);
    prime();
  }
  ~Inflater() override { inflateEnd(&stream_); }

  bool step(CodecInput& input, Bytes& output, int flush) override {
    if (stream_.total_in == 0 && !input.empty()) {
      is_gzip_ = (mode_ == CodecMode::kGunzip || mode_ == CodecMode::kUnzip) && input[0] == kGzipMagic;
    }
    while (true) {
      const int status = call(inflate, input, output, flush);
      if (status == Z_NEED_DICT) {
        if (dictionary_.empty()) throw CodecError("Z_NEED_DICT", "Missing dictionary", status);
        if (load_dictionary(inflateSetDictionary) != Z_OK) throw CodecError("Z_NEED_DICT", "Bad dictionary", status);
      } else if (status == Z_STREAM_END && is_gzip_ && !single_member_ && !input.empty() && input[0] != 0) {
        inflateReset(&stream_);  // Another member follows. Zeros would be padding.
      } else if (!was_cut_short(status, input, output)) {
        return conclude(status, output, flush);
      }
    }
  }

  void reset() override {
    inflateReset(&stream_);
    prime();
  }

 private:
  // A raw stream has no header that could ask for the dictionary.
  void prime() {
    if (!dictionary_.empty() && mode_ == CodecMode::kInflateRaw) load_dictionary(inflateSetDictionary);
  }

  bool single_member_;
  bool is_gzip_ = false;
};

}  // namespace

std::unique_ptr<Codec> make_zlib_codec(const CodecSettings& settings) {
  const CodecMode mode = settings.mode;
  if (mode == CodecMode::kDeflate || mode == CodecMode::kGzip || mode == CodecMode::kDeflateRaw) {
    return std::make_unique<Deflater>(settings);
  }
  return std::make_unique<Inflater>(settings);
}

uint32_t continue_crc32(CodecInput bytes, uint32_t crc) {
  // A call without data is what makes this zlib look for SIMD.
  [[maybe_unused]] static const uLong kStart = crc32(0, nullptr, 0);
  return bytes.empty() ? crc : crc32_z(crc, bytes.data(), bytes.size());
}

}  // namespace evpack
