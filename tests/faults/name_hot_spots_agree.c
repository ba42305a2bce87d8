// flamegrind run
// Right: the terminal and the page name the same top hot spot, with the same figure.
#include "spin.h"
FN void spread(void)
{
    spin(400000);
    spin(400000);
    spin(400000);
    spin(400000);
}
FN void single(void) { spin(1000000); }
int main(void)
{
    spread();
    single();
}
