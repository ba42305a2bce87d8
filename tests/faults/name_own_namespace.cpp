// flamegrind report --by=hot-spot
// Right: core::simulate is the user's code and the top hot spot.
#include "spin.h"
namespace core
{
FN void simulate() { spin(3000000); }
} // namespace core
int main()
{
    core::simulate();
    spin(1);
}
