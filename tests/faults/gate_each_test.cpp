// Build once with -DSMALL=1000 and once with -DSMALL=2000.
// Right: check --each='*::TestBody' --limit=cpu=2% fails and names Small_Test, which doubled.
#include "spin.h"
#ifndef SMALL
#define SMALL 1000
#endif
struct Large_Test {
    FN static void TestBody() { spin(1000000); }
};
struct Small_Test {
    FN static void TestBody() { spin(SMALL); }
};
int main()
{
    Large_Test::TestBody();
    Small_Test::TestBody();
}
