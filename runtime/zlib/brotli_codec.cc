#include <absl/strings/str_cat.h>
#include <brotli/decode.h>
#include <brotli/encode.h>

#include "runtime/zlib/codec.h"

namespace evpack {
namespace {

template <auto destroy>
struct Destroy {
  void operator()(auto* object) const { destroy(object); }
};

// Brotli's cursors, which move the spans when they go out of scope.
struct Cursors {
  Cursors(CodecInput& from, Bytes& to) : input(from), output(to) {}
  ~Cursors() {
    input = input.last(available);
    output = output.last(room);
  }
  Cursors(const Cursors&) = delete;
  Cursors& operator=(const Cursors&) = delete;

  CodecInput& input;
  Bytes& output;
  size_t available = input.size();
  const uint8_t* next_in = input.data();
  size_t room = output.size();
  uint8_t* next_out = output.data();
};

const uint8_t* data_of(const std::string& text) { return reinterpret_cast<const uint8_t*>(text.data()); }

class BrotliEncoder final : public Codec {
 public:
  explicit BrotliEncoder(CodecSettings settings) : settings_(std::move(settings)) {
    if (!settings_.dictionary.empty()) {
      dictionary_.reset(BrotliEncoderPrepareDictionary(BROTLI_SHARED_DICTIONARY_RAW, settings_.dictionary.size(),
                                                       data_of(settings_.dictionary), BROTLI_MAX_QUALITY, nullptr,
                                                       nullptr, nullptr));
      check_setup(dictionary_ != nullptr);
    }
    reset();
  }

  bool step(CodecInput& input, Bytes& output, int flush) override {
    Cursors at(input, output);
    if (BrotliEncoderCompressStream(state_.get(), static_cast<BrotliEncoderOperation>(flush), &at.available,
                                    &at.next_in, &at.room, &at.next_out, nullptr) == BROTLI_FALSE) {
      throw CodecError("ERR_BROTLI_COMPRESSION_FAILED", "Compression failed", -1);
    }
    return BrotliEncoderIsFinished(state_.get()) == BROTLI_TRUE;
  }

  void reset() override {
    state_.reset(BrotliEncoderCreateInstance(nullptr, nullptr, nullptr));
    check_setup(state_ != nullptr);
    settings_.for_each_parameter<BrotliEncoderParameter>([this](auto key, int32_t value) {
      check_setup(BrotliEncoderSetParameter(state_.get(), key, value) == BROTLI_TRUE);
    });
    if (dictionary_ == nullptr) return;
    check_setup(BrotliEncoderAttachPreparedDictionary(state_.get(), dictionary_.get()) == BROTLI_TRUE);
  }

 private:
  CodecSettings settings_;
  std::unique_ptr<BrotliEncoderPreparedDictionary, Destroy<BrotliEncoderDestroyPreparedDictionary>> dictionary_;
  std::unique_ptr<BrotliEncoderState, Destroy<BrotliEncoderDestroyInstance>> state_;
};

class BrotliDecoder final : public Codec {
 public:
  explicit BrotliDecoder(CodecSettings settings) : settings_(std::move(settings)) { reset(); }

  bool step(CodecInput& input, Bytes& output, int flush) override {
    Cursors at(input, output);
    const BrotliDecoderResult result =
        BrotliDecoderDecompressStream(state_.get(), &at.available, &at.next_in, &at.room, &at.next_out, nullptr);
    if (result == BROTLI_DECODER_RESULT_ERROR) {
      const BrotliDecoderErrorCode code = BrotliDecoderGetErrorCode(state_.get());
      throw CodecError(absl::StrCat("ERR_", BrotliDecoderErrorString(code)), "Decompression failed", code);
    }
    if (result == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT && flush == BROTLI_OPERATION_FINISH && at.room > 0) {
      throw CodecError::truncated();
    }
    return result == BROTLI_DECODER_RESULT_SUCCESS;
  }

  void reset() override {
    state_.reset(BrotliDecoderCreateInstance(nullptr, nullptr, nullptr));
    check_setup(state_ != nullptr);
    settings_.for_each_parameter<BrotliDecoderParameter>([this](auto key, int32_t value) {
      check_setup(BrotliDecoderSetParameter(state_.get(), key, value) == BROTLI_TRUE);
    });
    if (settings_.dictionary.empty()) return;
    check_setup(BrotliDecoderAttachDictionary(state_.get(), BROTLI_SHARED_DICTIONARY_RAW, settings_.dictionary.size(),
                                              data_of(settings_.dictionary)) == BROTLI_TRUE);
  }

 private:
  CodecSettings settings_;
  std::unique_ptr<BrotliDecoderState, Destroy<BrotliDecoderDestroyInstance>> state_;
};

}  // namespace

std::unique_ptr<Codec> make_brotli_codec(const CodecSettings& settings) {
  if (settings.mode == CodecMode::kBrotliEncode) return std::make_unique<BrotliEncoder>(settings);
  return std::make_unique<BrotliDecoder>(settings);
}

}  // namespace evpack
