// A repeated string instruction over N bytes counts N+1, as in Valgrind's other tools.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// only: amd64
// expect cpu: main;fill 1003
// expect cpu: main;copy 3
#include "burn.h"

ASM_DECLARE void fill(char *to);
ASM_DECLARE void copy(char *to, const char *from);
ASM_FN(fill, "mov $1000, %ecx\n rep stosb\n ret");
ASM_FN(copy, "xor %ecx, %ecx\n rep movsb\n ret");

int main(void)
{
    static char bytes[1000];
    fill(bytes);
    copy(bytes, bytes);
}
