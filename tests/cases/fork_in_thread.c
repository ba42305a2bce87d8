// A thread forks while another is deep in calls. The child's new threads and peak are its own.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -pthread
// processes: 3
// expect cpu: main;hold;burn 201
// expect cpu: forker;spliced_[i] 11
// expect cpu: forker;child;burn 802
// expect cpu: fresh;burn 601
// expect cpu: hold;...;fresh;... 0
// expect cpu: burn 1604
// expect calls: forker 1
// expect peak: main;hold;malloc 100000
// expect peak: forker;child;malloc 4004
// expect live: forker;child;realloc 303
// expect live: main;hold;malloc 100000
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

static void *inherited;

INLINE void spliced(void) { __asm__ volatile(NOPS(11) : : : "memory"); }
FN void reap(void)
{
    int status;
    CHECK(wait(&status) > 0 && status == 0);
}
FN void *fresh(void *arg)
{
    burn(300);
    return arg;
}

FN void run_thread(void *(*entry)(void *))
{
    pthread_t thread;
    CHECK(!pthread_create(&thread, 0, entry, 0) && !pthread_join(thread, 0));
}

FN void child(void)
{
    free(malloc(4004));
    KEEP(realloc(inherited, 303));
    if (fork() == 0)
        run_thread(fresh);
    else
        reap();
    burn(200);
    _exit(0);
}

FN void *forker(void *arg)
{
    spliced();
    if (fork() == 0)
        child();
    reap();
    return arg;
}

FN void hold(void)
{
    burn(100);
    inherited = malloc(100000);
    run_thread(forker);
}

int main(void) { hold(); }
