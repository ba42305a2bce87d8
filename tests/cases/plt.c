// Calls and tail calls through each form of PLT: neither stub nor resolver sits above the callee.
// build: $CC -O2 -g $VARIANT -DLIB -shared -fPIC -o libwork.so "$SRC"
// build: $CC -O2 -g $VARIANT -o "$OUT" "$SRC" -L. -lwork -Wl,-rpath,"$PWD"
// variant lazy: -fcf-protection=none -Wl,-z,lazy
// variant now: -fcf-protection=none -Wl,-z,now
// needs: lld mold libc6-dbg
// variant none: -fno-plt
// variant fixed: -fno-pie -no-pie -Wl,-z,lazy
// variant got: -DTAKE_ADDRESSES
// variant ibt: -fcf-protection=full -Wl,-z,ibtplt,-z,lazy
// variant ibt_now: -fcf-protection=full -Wl,-z,ibtplt,-z,now
// variant bti: -mbranch-protection=standard -Wl,-z,force-bti,-z,lazy
// variant gold: -fuse-ld=gold
// variant lld: -fuse-ld=lld
// variant lld_ibt: -fuse-ld=lld -fcf-protection=full -Wl,-z,force-ibt
// variant lld_retpoline: -fuse-ld=lld -Wl,-z,retpolineplt
// variant mold: -fuse-ld=mold
// only[ibt,ibt_now,gold,lld_ibt,lld_retpoline,mold]: amd64,x86
// only[bti]: arm64
// only[lld]: native
// only[now,got]: native
// expect cpu: main;first;lib_work;burn 201
// expect cpu: main;again;lib_work;burn 401
// expect cpu: main;jumper;lib_outer;lib_inner;burn 1202
// expect cpu: main;burn 11
// expect cpu: burn 1815
// expect calls: main;first;lib_work 1
// expect calls: main;again;* 1
// expect calls: main;jumper;lib_outer;lib_inner 2
// expect[amd64 lazy,ibt,lld] calls: main;first;_dl_runtime_resolve* 1
// expect[amd64 lazy,ibt,lld] calls: main;first;* 2
// expect[amd64 lazy,now] cpu: main;counted 5
// expect[amd64 ibt,ibt_now] cpu: main;counted 6
// expect alloc: main;first;lib_work;malloc 101
// expect alloc: main;again;lib_work;malloc 201
#include <stdlib.h>

#include "burn.h"

void lib_idle(void), lib_work(long n), lib_outer(long n);

#ifdef LIB
FN void lib_idle(void) {}
FN void lib_work(long n)
{
    burn(n);
    void *p = malloc(n + 1);
    KEEP(p);
    free(p);
}
FN void lib_inner(long n)
{
    burn(n);
    BARRIER();
}
FN void lib_outer(long n) { lib_inner(n); }
#else
FN void first(void)
{
    lib_work(100);
    BARRIER();
}
FN void again(void)
{
    lib_work(200);
    BARRIER();
}
FN void jumper(void) { lib_outer(300); }

#ifdef __x86_64__
// Four instructions, and the stub's: a jump, which with IBT follows a landing mark.
ASM_DECLARE void counted(void);
ASM_FN(counted, "push %rax\n call lib_idle@PLT\n pop %rax\n ret");
#endif

int main(void)
{
#ifdef TAKE_ADDRESSES
    KEEP(lib_work); // The linker then puts the stubs in .plt.got.
    KEEP(lib_outer);
#endif
#ifdef __x86_64__
    lib_idle();
    counted();
#endif
    first();
    again();
    jumper();
    jumper();
    burn(5);
}
#endif
