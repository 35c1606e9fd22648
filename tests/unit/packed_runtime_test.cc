#include "runtime/payload/packed_runtime.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace evpack {
namespace {

using namespace std::string_literals;

TEST(PackedRuntime, AnyBytesComeBackFromTheConversionOfCalls) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the cases must repeat.
  const std::string likely = "\xe8\x00\xff\x03\xfc\x94\x97"s;
  for (int round = 0; round < 2000; round++) {
    std::string original(random() % 600, '\0');
    for (char& byte : original)
      byte = random() % 8 == 0 ? static_cast<char>(random()) : likely[random() % likely.size()];
    for (const uint16_t machine : {EM_X86_64, EM_AARCH64}) {
      std::string code = original;
      convert_calls(code, machine, 1);
      convert_calls(code, machine, -1);
      ASSERT_EQ(code, original);
    }
  }
}

TEST(PackedRuntime, CallsOfOneFunctionBecomeTheSameBytes) {
  std::string x64 = "\xe8\x05\x00\x00\x00\xe8\x00\x00\x00\x00\xe8\xfb\xff\xff\xff"s;
  convert_calls(x64, EM_X86_64, 1);
  EXPECT_EQ(x64, "\xe8\x06\x00\x00\x00\xe8\x06\x00\x00\x00\xe8\x06\x00\x00\x00"s);

  std::string arm64 = "\x01\x00\x00\x94\x00\x00\x00\x94\xff\xff\xff\x97"s;
  convert_calls(arm64, EM_AARCH64, 1);
  EXPECT_EQ(arm64, "\x01\x00\x00\x94\x01\x00\x00\x94\x01\x00\x00\x94"s);
}

}  // namespace
}  // namespace evpack
