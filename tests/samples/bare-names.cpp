// Inlined functions that share their own names. -DAUDIO and -DMIX change what two of them cost.
#include <vector>

#include "../faults/spin.h"

#ifndef AUDIO
#define AUDIO 100
#endif
#ifndef MIX
#define MIX 500
#endif

struct Physics {
    static INLINE void update()
    {
        spin(10000);
    }
};

struct Audio {
    static INLINE void update()
    {
        spin(AUDIO);
    }
};

namespace app
{
INLINE void mix()
{
    spin(MIX);
}

FN int fill(int count) // NOLINT(clang-diagnostic-unknown-attributes)
{
    std::vector<int> numbers;
    for (int i = 0; i < count; i++)
        numbers.push_back(i); // NOLINT(performance-inefficient-vector-operation)
    return numbers.back();
}
} // namespace app

int main()
{
    Physics::update();
    Audio::update();
    app::mix();
    return app::fill(100) != 99;
}
