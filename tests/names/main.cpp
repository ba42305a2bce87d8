#include "game.h"

namespace
{
INLINE void update()
{
    spin(3000);
    game::draw();
    spin(1);
}
} // namespace

static __attribute__((noinline)) void helper()
{
    spin(8000);
}

int main()
{
    spin(1);
    game::Physics::update();
    game::Audio::update();
    game::Timer<4000>().tick();
    game::Timer<5000>().tick();
    update();
    [&]() __attribute__((always_inline))
    {
        spin(6000);
    }
    ();
    [&]() __attribute__((always_inline))
    {
        spin(7000);
    }
    ();
    void (*volatile calls[])() = {helper, game::hook};
#pragma GCC unroll 1
    for (auto call : calls)
        call();
    return 0;
}
