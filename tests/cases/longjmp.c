// longjmp drops every frame it skips, also when it lands in the middle of a recursion.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC" $VARIANT
// variant plain:
// variant fortified: -D_FORTIFY_SOURCE=2
// variant static: -static
// only[static]: native
// expect cpu: main;catcher;dive;...;dive;burn 63
// expect cpu: main;catcher;landed;burn 603
// expect cpu: main;nest;nest;landed;burn 201
// expect cpu: main;burn 11
// expect cpu: burn 878
// expect calls: main;catcher 3
#include <setjmp.h>

#include "burn.h"

static jmp_buf env;

FN void landed(void) { burn(100); }

FN void dive(int n)
{
    if (n > 0) {
        dive(n - 1);
    } else if (n == 0) {
        burn(10);
        longjmp(env, 1);
    }
}

FN void catcher(void)
{
    if (!setjmp(env))
        dive(40);
    landed();
}

FN void nest(int depth)
{
    if (depth == 2) {
        if (setjmp(env)) {
            landed();
            return;
        }
    }
    if (depth == 6)
        longjmp(env, 1);
    nest(depth + 1);
}

int main(void)
{
    for (int i = 0; i < 3; i++)
        catcher();
    nest(1);
    burn(5);
}
