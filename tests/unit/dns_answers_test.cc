#include <gtest/gtest.h>

#include <random>

#include "runtime/dns/answers.h"

namespace evpack {
namespace {

// "a.test" has the address 10.0.0.1, and the mail server "mx.a.test" with priority 5.
const std::vector<uint8_t> kResponse = {
    0,    1,   0x81, 0x80, 0,   1,   0,   2, 0, 0,   0, 0,                               // header
    1,    'a', 4,    't',  'e', 's', 't', 0, 0, 255, 0, 1,                               // question
    0xc0, 12,  0,    1,    0,   1,   0,   0, 0, 60,  0, 4, 10, 0, 0, 1,                  // A
    0xc0, 12,  0,    15,   0,   1,   0,   0, 0, 60,  0, 7, 0,  5, 2, 'm', 'x', 0xc0, 12  // MX
};

TEST(DnsAnswers, ExpandsCompressedNames) {
  const auto answers = read_dns_answers(kResponse).value();
  ASSERT_EQ(answers.size(), 2U);
  EXPECT_EQ(answers[0].ttl, 60U);
  EXPECT_EQ(answers[0].fields, std::vector<DnsAnswer::Field>{"10.0.0.1"});
  EXPECT_EQ(answers[1].fields, (std::vector<DnsAnswer::Field>{5U, "mx.a.test"}));
}

TEST(DnsAnswers, RefusesEveryTruncation) {
  for (size_t size = 0; size < kResponse.size(); size++) {
    EXPECT_FALSE(read_dns_answers(std::vector(kResponse.begin(), kResponse.begin() + size))) << size;
  }
}

TEST(DnsAnswers, ReadsNoMoreAnswersThanADamagedMessageAnnounces) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 20000; round++) {
    std::vector<uint8_t> damaged = kResponse;
    for (int i = 0; i < 3; i++) damaged[random() % damaged.size()] = static_cast<uint8_t>(random());
    if (const auto answers = read_dns_answers(damaged)) EXPECT_LE(answers->size(), damaged[6] * 256U + damaged[7]);
  }
}

}  // namespace
}  // namespace evpack
