#include "game.h"

#include <cstdlib>

static __attribute__((noinline)) void helper()
{
    spin(9000);
}

void (*volatile game::hook)() = helper;
static void *volatile buffer;

static INLINE void prepare()
{
    game::Physics::update();
    buffer = std::malloc(100);
}

__attribute__((noinline)) void game::draw()
{
    prepare();
    spin(10);
}
