// Frames of many megabytes are no stack switch, whether left by return, longjmp or an exception.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -pthread
// expect cpu: main;rounds;enter;huge;huge;leaf;burn 603
// expect cpu: main;rounds;enter;huge;huge;burn 21
// expect cpu: main;rounds;enter;huge;burn 21
// expect cpu: main;rounds;enter;burn 1203
// expect cpu: worker;rounds;enter;huge;huge;leaf;burn 603
// expect cpu: worker;rounds;enter;burn 1203
// expect cpu: main;burn 11
// expect cpu: burn 3707
#include <alloca.h>
#include <csetjmp>
#include <pthread.h>

#include "burn.h"

enum { MEGABYTE = 1 << 20 };
enum Way { RETURN, JUMP_OUT, THROW };
static jmp_buf env;

FN void leaf(Way way)
{
    burn(100);
    if (way == JUMP_OUT)
        longjmp(env, 1);
    if (way == THROW)
        throw 1;
}

FN void huge(size_t size, Way way, bool again)
{
    KEEP(alloca(size));
    if (again)
        huge(size, way, false);
    else
        leaf(way);
    burn(10);
}

FN void enter(size_t size, Way way)
{
    try {
        if (!setjmp(env))
            huge(size, way, true);
    } catch (int) {
        BARRIER();
    }
    burn(200);
}

FN void rounds(size_t size)
{
    enter(size, RETURN);
    enter(size, JUMP_OUT);
    enter(size, THROW);
}
FN void *worker(void *arg)
{
    rounds(size_t{100} * MEGABYTE);
    return arg;
}

int main()
{
    pthread_t thread;
    pthread_attr_t attributes;
    rounds(size_t{3} * MEGABYTE);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size_t{210} * MEGABYTE);
    CHECK(pthread_create(&thread, &attributes, worker, nullptr) == 0);
    pthread_join(thread, nullptr);
    burn(5);
}
