#include "packer/build/comments.h"

#include <gtest/gtest.h>

namespace evpack {
namespace {

TEST(Comments, LinesOfThemAreEmptiedAndCodeKeepsItsPlace) {
  EXPECT_EQ(without_comment_lines("// `a\n  /**\n   * b\n   */\n  f(`${c}`); // d\n/** e */ (g);\n// h"),
            "\n\n\n\n  f(`${c}`); // d\n/** e */ (g);\n");
}

TEST(Comments, TextInATemplateStays) {
  for (const char* source : {"a = `\n// b\n`;\n", "a = `${f(`\n/* b */\n`)}`;\n", "a = `\\`\n// b\n`;\n"}) {
    EXPECT_EQ(without_comment_lines(source), source);
  }
}

}  // namespace
}  // namespace evpack
