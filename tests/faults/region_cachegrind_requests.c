// --collect-atstart=no. These are the start and stop requests of cachegrind.h, from Valgrind 3.22 on.
// Right: wanted is counted.
#include "spin.h"
#include <valgrind/valgrind.h>
#define ASK(n) VALGRIND_DO_CLIENT_REQUEST_STMT(VG_USERREQ_TOOL_BASE('C', 'G') + (n), 0, 0, 0, 0, 0)
FN void wanted(void) { spin(1000); }
int main(void)
{
    ASK(0);
    wanted();
    ASK(1);
}
