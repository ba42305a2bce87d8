/* Gives each GoogleTest test a frame, named Suite.Test, around its fixture and its body.
 * Include it in any file of the test program, or compile one with -include. It works with
 * gtest_main and with a main of your own. Then: flamegrind report --each='pushed:*' PROFILE
 *
 * SPDX-License-Identifier: 0BSD
 *
 * Unlike the rest of Flamegrind, this file may be used, copied, changed and distributed for any
 * purpose, with or without fee. It is provided as is, without any warranty.
 */
#ifndef FLAMEGRIND_GTEST_H
#define FLAMEGRIND_GTEST_H

#include "flamegrind.h"

#include <gtest/gtest.h>
#include <string>

namespace flamegrind
{

class TestFrames : public testing::EmptyTestEventListener
{
  public:
    // Only the first call does anything, however many files include this one.
    static bool install()
    {
        static const bool is_installed =
            (testing::UnitTest::GetInstance()->listeners().Append(new TestFrames), true);
        return is_installed;
    }

    void OnTestStart(const testing::TestInfo &test) override
    {
        name = std::string(test.test_suite_name()) + "." + test.name();
        FLAMEGRIND_PUSH_FRAME(name.c_str());
    }

    void OnTestEnd(const testing::TestInfo & /*test*/) override
    {
        FLAMEGRIND_POP_FRAME();
    }

  private:
    std::string name; // kept, so that freeing it is no cost of the test's
};

static const bool has_test_frames = TestFrames::install();

} // namespace flamegrind

#endif
