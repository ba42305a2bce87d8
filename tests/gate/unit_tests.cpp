// With the variable SIZE tripled, only Small.Sum does more.
#include "flamegrind_gtest.h"

#include <cstdlib>

const long size = strtol(getenv("SIZE"), nullptr, 10);
void *volatile blocks[2000];

TEST(Large, Garbage)
{
    for (auto &block : blocks)
        block = malloc(40);
    for (auto &block : blocks) {
        free(block);
        block = nullptr;
    }
}

// Its first large request has the allocator tidy up after the test before.
TEST(Small, Sum)
{
    blocks[0] = malloc(5000);
    for (int i = 0; i < size; i++)
        blocks[1] = nullptr;
    free(blocks[0]);
}

class Sized : public testing::TestWithParam<int>
{
};

TEST_P(Sized, Leak)
{
    blocks[0] = calloc(GetParam(), 1);
    blocks[0] = nullptr;
}

INSTANTIATE_TEST_SUITE_P(Two, Sized, testing::Values(300, 700));
