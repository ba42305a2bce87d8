// Generated code is [jit]. Frames above and below it stay right, also after it is rewritten.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// only: amd64
// expect cpu: main;calling;[jit] 8
// expect cpu: main;calling;[jit];callback;burn 402
// expect cpu: main;calling;burn 42
// expect cpu: main;jumping;[jit] 2
// expect cpu: main;jumping;[jit];callback;burn 201
// expect cpu: main;jumping;burn 41
// expect cpu: main;nesting;[jit];...;callback;burn 201
// expect cpu: main;nesting;...;[jit] 6
// expect cpu: main;nesting;burn 61
// expect cpu: main;burn 11
// expect cpu: burn 959
// expect alloc: main;calling;[jit];callback;malloc 2002
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "burn.h"

typedef void generated(void (*)(void));

static const char call[] = "\x50\xff\xd7\x58\xc3";                   // push; call *%rdi; pop; ret
static const char jump[] = "\x90\xff\xe7";                           // nop; jmp *%rdi
static const char nest[] = "\xe8\x01\0\0\0\xc3\x90\xff\xd7\x90\xc3"; // call 1f; ret; 1: ...

FN void callback(void)
{
    burn(100);
    free(malloc(1001));
}
FN void calling(generated *code)
{
    code(callback);
    burn(10);
}
FN void jumping(generated *code)
{
    code(callback);
    burn(20);
}
FN void nesting(generated *code)
{
    code(callback);
    burn(30);
}

int main(void)
{
    void *page =
        mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    calling(memcpy(page, call, sizeof call));
    jumping(memcpy(page, jump, sizeof jump));
    nesting(memcpy(page, nest, sizeof nest));
    calling(memcpy(page, call, sizeof call));
    burn(5);
}
