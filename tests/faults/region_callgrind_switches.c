// --collect-atstart=no, with or without --instr-atstart=no
// Right: only wanted is counted, as in Callgrind, whose two switches are independent.
#include "spin.h"
#include <valgrind/callgrind.h>
FN void before(void) { spin(100000); }
FN void wanted(void) { spin(1000); }
FN void after(void) { spin(200000); }
int main(void)
{
    CALLGRIND_START_INSTRUMENTATION;
    before();
    CALLGRIND_TOGGLE_COLLECT;
    wanted();
    CALLGRIND_TOGGLE_COLLECT;
    after();
    CALLGRIND_STOP_INSTRUMENTATION;
}
