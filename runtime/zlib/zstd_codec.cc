#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>

#include "runtime/zlib/codec.h"

namespace evpack {
namespace {

// The JavaScript side replaces the code by the constant's name.
size_t checked(size_t result) {
  if (ZSTD_isError(result) == 0) return result;
  throw CodecError("ZSTD_error", ZSTD_getErrorName(result), ZSTD_getErrorCode(result));
}

void check_parameter(size_t result) { check_setup(ZSTD_isError(result) == 0, "Setting parameter failed"); }

template <class Call>
size_t advance(CodecInput& input, Bytes& output, Call call) {
  ZSTD_inBuffer in{input.data(), input.size(), 0};
  ZSTD_outBuffer out{output.data(), output.size(), 0};
  const size_t result = checked(call(&out, &in));
  input = input.subspan(in.pos);
  output = output.subspan(out.pos);
  return result;
}

class ZstdCompressor final : public Codec {
 public:
  explicit ZstdCompressor(const CodecSettings& settings) : pledged_size_(settings.pledged_size) {
    check_setup(context_ != nullptr);
    settings.for_each_parameter<ZSTD_cParameter>(
        [this](auto key, int32_t value) { check_parameter(ZSTD_CCtx_setParameter(context_.get(), key, value)); });
    checked(ZSTD_CCtx_loadDictionary(context_.get(), settings.dictionary.data(), settings.dictionary.size()));
    reset();
  }

  bool step(CodecInput& input, Bytes& output, int flush) override {
    // Ending a frame twice would add an empty one.
    if (frame_is_closed_ && input.empty()) return true;
    const auto directive = static_cast<ZSTD_EndDirective>(flush);
    const auto compress = [&](auto* out, auto* in) { return ZSTD_compressStream2(context_.get(), out, in, directive); };
    consumed_ += input.size();
    size_t unflushed = advance(input, output, compress);
    while (!output.empty() && (!input.empty() || (unflushed > 0 && directive != ZSTD_e_continue))) {
      unflushed = advance(input, output, compress);
    }
    consumed_ -= input.size();
    frame_is_closed_ = directive == ZSTD_e_end && unflushed == 0;
    // zstd ignores the pledge when its first call is also its last.
    if (frame_is_closed_ && pledged_size_ && *pledged_size_ != consumed_) {
      checked(-static_cast<size_t>(ZSTD_error_srcSize_wrong));
    }
    return frame_is_closed_;
  }

  void reset() override {
    ZSTD_CCtx_reset(context_.get(), ZSTD_reset_session_only);
    ZSTD_CCtx_setPledgedSrcSize(context_.get(), pledged_size_.value_or(ZSTD_CONTENTSIZE_UNKNOWN));
    consumed_ = 0;
    frame_is_closed_ = false;
  }

 private:
  std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::optional<uint64_t> pledged_size_;
  uint64_t consumed_ = 0;
  bool frame_is_closed_ = false;
};

// Whether the bytes are, or may become, the magic number of a frame or of a skippable frame.
bool may_start_frame(CodecInput input) {
  uint32_t magic = 0;
  uint32_t known = 0;
  for (size_t i = 0; i < std::min(input.size(), sizeof(magic)); i++) {
    magic |= uint32_t{input[i]} << (i * 8);
    known |= 0xffU << (i * 8);
  }
  return magic == (ZSTD_MAGICNUMBER & known) ||
         (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == (ZSTD_MAGIC_SKIPPABLE_START & known);
}

class ZstdDecompressor final : public Codec {
 public:
  explicit ZstdDecompressor(const CodecSettings& settings) : single_frame_(settings.single_member) {
    check_setup(context_ != nullptr);
    settings.for_each_parameter<ZSTD_dParameter>(
        [this](auto key, int32_t value) { check_parameter(ZSTD_DCtx_setParameter(context_.get(), key, value)); });
    checked(ZSTD_DCtx_loadDictionary(context_.get(), settings.dictionary.data(), settings.dictionary.size()));
  }

  bool step(CodecInput& input, Bytes& output, int flush) override {
    const auto decompress = [this](auto* out, auto* in) { return ZSTD_decompressStream(context_.get(), out, in); };
    while (!frame_is_closed_ || (!input.empty() && !single_frame_ && may_start_frame(input))) {
      frame_is_closed_ = advance(input, output, decompress) == 0;
      if (frame_is_closed_) continue;
      if (output.empty()) return false;
      if (!input.empty()) continue;
      if (flush == ZSTD_e_end) throw CodecError::truncated();
      return false;
    }
    return true;
  }

  void reset() override {
    ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only);
    frame_is_closed_ = false;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  bool single_frame_;
  bool frame_is_closed_ = false;
};

}  // namespace

std::unique_ptr<Codec> make_zstd_codec(const CodecSettings& settings) {
  if (settings.mode == CodecMode::kZstdCompress) return std::make_unique<ZstdCompressor>(settings);
  return std::make_unique<ZstdDecompressor>(settings);
}

}  // namespace evpack
