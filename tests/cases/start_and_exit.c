// Constructors run before main; atexit handlers and destructors run under the call to exit.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect cpu: early;burn 201
// expect cpu: main;...;early;... 0
// expect cpu: main;burn 11
// expect cpu: main;leave;exit;...;handler;burn 401
// expect cpu: main;leave;exit;...;late;burn 601
// expect cpu: burn 1214
// expect alloc: early;malloc 3003
// expect live: early;malloc 0
#include <stdlib.h>

#include "burn.h"

static void *a, *b;

FN __attribute__((constructor)) void early(void)
{
    burn(100);
    a = malloc(1001);
    b = malloc(2002);
}
FN void handler(void)
{
    burn(200);
    free(a);
}
FN __attribute__((destructor)) void late(void)
{
    burn(300);
    free(b);
}
FN void leave(void) { exit(0); }

int main(void)
{
    atexit(handler);
    burn(5);
    leave();
}
