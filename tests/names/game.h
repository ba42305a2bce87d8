// Two files, whose inlined functions have namesakes of every kind. spin(n) runs 2n+1 instructions.
#include "../faults/spin.h"

namespace game
{
struct Physics {
    static INLINE void update()
    {
        spin(1000);
    }
};

struct Audio {
    static INLINE void update()
    {
        spin(2000);
    }
};

template <int Turns> struct Timer {
    INLINE void tick() const
    {
        spin(Turns);
    }
};

void draw();
extern void (*volatile hook)();
} // namespace game
