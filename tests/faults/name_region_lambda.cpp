// --collect-in=setup
// Right: a few instructions. The lambda is only declared in setup, and runs after it has returned.
#include "spin.h"
#include <functional>
std::function<void()> callback;
FN void setup()
{
    callback = [] { spin(1000000); };
}
int main()
{
    setup();
    callback();
}
