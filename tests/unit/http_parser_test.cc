#include <gtest/gtest.h>

#include <random>

#include "runtime/http/field_names.h"
#include "tests/fuzz/http_transcript.h"

namespace evpack::http {
namespace {

std::string parse(std::string_view input, const ParserOptions& options = {}) {
  return transcript(input, input.size(), options);
}

constexpr std::string_view kChunked = "POST /a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";

TEST(HttpParser, FindsEveryKnownNameInAnyCase) {
  for (size_t id = 1; id < kFieldNames.size(); id++) EXPECT_EQ(field_id(kFieldNames[id]), id);
  EXPECT_EQ(kFieldNames[field_id("Content-TYPE")], "content-type");
  EXPECT_EQ(field_id("content-typo"), 0);
}

TEST(HttpParser, TrimsValuesAndKeepsEmptyOnes) {
  EXPECT_EQ(parse("GET /a HTTP/1.1\r\nA: \t1 \t\r\nB:\r\n\r\n"), "[/a A=1;B=;]");
}

TEST(HttpParser, ReportsTrailersApartFromHeaders) {
  EXPECT_EQ(parse(concat(kChunked, "2\r\nhi\r\n0\r\nT: 1\r\n\r\n")), "[/a Transfer-Encoding=chunked;]hi[end T=1;]");
}

TEST(HttpParser, LeavesWhatFollowsAnUpgrade) {
  EXPECT_EQ(parse("CONNECT a:1 HTTP/1.1\r\n\r\nraw"), "[a:1 ][upgrade]raw");
}

TEST(HttpParser, EndsAResponseWithoutALengthAtTheEndOfInput) {
  EXPECT_EQ(parse("HTTP/1.1 200 OK\r\n\r\nall", {.reads_responses = true}), "[OK ]all[end ]");
  EXPECT_EQ(parse("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nall", {.reads_responses = true}),
            "[OK Content-Length=4;]all[cut short]");
}

TEST(HttpParser, RefusesExtraFieldsOfARequestAndDropsThoseOfAResponse) {
  EXPECT_EQ(parse("GET / HTTP/1.1\r\nA: 1\r\nB: 2\r\n\r\n", {.max_fields = 1}), "[HPE_HEADER_OVERFLOW]");
  EXPECT_EQ(parse("HTTP/1.1 204 No\r\nA: 1\r\nB: 2\r\n\r\n", {.reads_responses = true, .max_fields = 1}),
            "[No A=1;][end ]");
}

TEST(HttpParser, RelaxedValidationAllowsControlCharactersButNotNul) {
  using namespace std::string_view_literals;
  const ParserOptions relaxed{.validation = Validation::kRelaxed};
  EXPECT_EQ(parse("GET / HTTP/1.1\r\nA: x\x01y\r\n\r\n", relaxed), "[/ A=x\x01y;]");
  EXPECT_EQ(parse("GET / HTTP/1.1\r\nA: x\0y\r\n\r\n"sv, relaxed), "[HPE_INVALID_HEADER_TOKEN]");
}

TEST(HttpParser, GivesTheSameResultHoweverTheInputIsSplit) {
  const std::string valid = concat("GET /x?y HTTP/1.1\r\nHost: a \r\nEmpty:\r\n\r\n", kChunked,
                                   "3;e=1\r\nabc\r\n0\r\nT: 1\r\n\r\nPUT / HTTP/1.1\r\nContent-Length: 2\r\n\r\nok");
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int round = 0; round < 2000; round++) {
    std::string input = valid;
    for (int edits = round % 3; edits > 0; edits--) input[random() % input.size()] = "\r\n :0a\t;"[random() % 8];
    const std::string whole = parse(input);
    ASSERT_FALSE(whole.contains("MALFORMED")) << input;
    ASSERT_EQ(transcript(input, 1 + (random() % 9)), whole) << input;
  }
}

}  // namespace
}  // namespace evpack::http
