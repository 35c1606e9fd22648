// libFuzzer: a connection's bytes mean the same however the network splits them. The first byte picks the options.
#include <cstdlib>

#include "tests/fuzz/http_transcript.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace evpack::http;
  if (size < 2) return 0;
  const ParserOptions options{.reads_responses = (data[0] & 1) != 0,
                              .validation = static_cast<Validation>((data[0] >> 1) % 3),
                              .max_head_size = 256,
                              .max_fields = 8};
  const std::string_view input(reinterpret_cast<const char*>(data) + 1, size - 1);
  // Input with two faults may be refused for either.
  const auto outcome = [&](size_t piece_size) {
    const std::string text = transcript(input, piece_size, options);
    return text.substr(0, text.rfind("[HPE_") == std::string::npos ? text.size() : text.rfind("[HPE_") + 5);
  };
  const std::string whole = outcome(input.size());
  if (whole.contains("MALFORMED") && !input.contains("MALFORMED")) std::abort();
  if (whole != outcome((data[0] >> 4) + 1)) std::abort();
  return 0;
}
