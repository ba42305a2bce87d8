// An instruction that kills the process never completes: only those before it are counted.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -DFAULT=$VARIANT
// variant store: STORE_AT_ARG
// variant load: LOAD_FROM_ARG
// variant bus: STORE_AT_ARG -DPAST_THE_FILE
// variant illegal: ILLEGAL
// variant divide: DIVIDE_BY_ARG
// only[divide]: amd64,x86
// exit[store,load]: 139
// exit[bus]: 135
// exit[illegal]: 132
// exit[divide]: 136
// only[load,bus]: native
// expect cpu: main;work;crash 3
// expect cpu: main;work;burn 201
// expect cpu: burn 201
// expect calls: main;work;crash 1
#include <stdio.h>
#include <sys/mman.h>

#include "burn.h"

#ifndef FAULT
#define FAULT ILLEGAL
#endif

ASM_DECLARE long crash(void *address);
ASM_FN(crash, "nop\n nop\n nop\n" FAULT "nop\n nop\n ret");

FN void work(void *address)
{
    burn(100);
    KEEP(crash(address));
    burn(9999);
}

int main(void)
{
#ifdef PAST_THE_FILE
    work(mmap(0, 4096, PROT_WRITE, MAP_SHARED, fileno(tmpfile()), 0));
#else
    work(0);
#endif
}
