// A program with no C library and no data, whose symbols Valgrind itself does not read.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -static -nostdlib -fno-stack-protector
// only: amd64
// expect cpu: ^;_start;work;burn 201
// expect cpu: burn 201
#include "burn.h"

FN void work(void) { burn(100); }

void _start(void)
{
    work();
    __asm__ volatile("syscall" : : "a"(60), "D"(0));
}
