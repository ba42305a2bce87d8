// The profile written before an exec is not overwritten by the new program, which has the same pid.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// flags: --trace-children=yes
// only: native
// processes: 2
// expect cpu: main;old_image;burn 201
// expect cpu: main;new_image;burn 401
// expect cpu: main;burn 11
// expect cpu: burn 613
// expect alloc: main;old_image;malloc 1001
// expect alloc: main;new_image;malloc 2002
#include <stdlib.h>
#include <unistd.h>

#include "burn.h"

FN void old_image(char *self)
{
    burn(100);
    free(malloc(1001));
    execl(self, self, "again", (char *)0);
    CHECK(0);
}

FN void new_image(void)
{
    burn(200);
    free(malloc(2002));
}

int main(int argc, char **argv)
{
    if (argc == 1)
        old_image(argv[0]);
    new_image();
    burn(5);
}
