// --collect-in=app::work
// Right: both calls, 4,000,002 instructions and a return.
#include "spin.h"
namespace app
{
INLINE void work() { spin(1000000); }
} // namespace app
void (*volatile pointer)() = app::work;
int main()
{
    app::work();
    pointer();
}
