// flamegrind fold, with gcc and with clang's defaults
// Right: main;Physics::update_[i] 2001 and main;Audio::update_[i] 6001 (with or without parameter lists).
#include "spin.h"
struct Physics {
    static INLINE void update() { spin(1000); }
};
struct Audio {
    static INLINE void update() { spin(3000); }
};
int main()
{
    Physics::update();
    Audio::update();
}
