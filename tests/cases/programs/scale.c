// Does one thing many times: scale WHAT COUNT. Each time costs burn(10), under `unit`.
// A third argument asks for the process's status at the end, which has its peak memory.
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "../fiber.h"

static long count;

FN void unit(void) { burn(10); }

static void *map(size_t size)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *start = mmap(0, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    CHECK(start != MAP_FAILED);
    return start;
}

static pthread_t start_thread(void *(*entry)(void *), size_t stack_size)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    CHECK(pthread_create(&thread, &attributes, entry, 0) == 0);
    return thread;
}

FN void down(long depth)
{
    unit();
    if (depth < count)
        down(depth + 1);
}
FN void *recurse(void *arg)
{
    down(1);
    burn(1);
    return arg;
}
FN void recursion(void) { pthread_join(start_thread(recurse, 64 * count + STACK_SIZE), 0); }

// A binary tree of `count` stacks, each with one allocation.
void visit(long node);
FN void left(long node) { visit(2 * node); }
FN void right(long node) { visit(2 * node + 1); }

FN void visit(long node)
{
    if (node > count)
        return;
    unit();
    free(malloc(10));
    left(node);
    right(node);
}

FN void stacks(void) { visit(1); }

static ucontext_t home, *current;

FN void fiber(void)
{
    for (;;) {
        swapcontext(current, &home);
        unit();
    }
}
FN void resume(ucontext_t *context)
{
    current = context;
    swapcontext(&home, context);
}

// All are suspended at once.
FN void fibers(void)
{
    ucontext_t *contexts = map(count * sizeof *contexts);
    char *memory = map(count * STACK_SIZE);
    for (long i = 0; i < count; i++)
        prepare(&contexts[i], memory + i * STACK_SIZE, fiber, 0);
    for (long i = 0; i < 2 * count; i++)
        resume(&contexts[i % count]);
}

// Each is abandoned in mid-call, and no two stacks start at one address.
FN void dropped_fibers(void)
{
    enum { STEP = 256, BATCH = 4096 };
    char *memory = map(count * STEP + 2 * STACK_SIZE);
    for (long i = 0; i < count; i++) {
        static ucontext_t context;
        prepare(&context, memory + i * STEP, fiber, 0);
        resume(&context);
        resume(&context);
        if (i % BATCH == BATCH - 1)
            munmap(memory + (i + 1 - BATCH) * STEP, BATCH * STEP);
    }
}

// The same, on heap blocks that the allocator hands out again, with tops that wander.
FN void recycled_fibers(void)
{
    for (long i = 0; i < count; i++) {
        static ucontext_t context;
        char *memory = malloc(2 * STACK_SIZE - 1024);
        prepare(&context, memory + i * 7919 % 4000 * 16, fiber, 0);
        resume(&context);
        resume(&context);
        free(memory);
    }
}

static pthread_barrier_t all;

FN void *waiter(void *arg)
{
    pthread_barrier_wait(&all);
    unit();
    return arg;
}

FN void threads(void)
{
    pthread_t *started = map(count * sizeof *started);
    pthread_barrier_init(&all, 0, count);
    for (long i = 0; i < count; i++)
        started[i] = start_thread(waiter, 4 * STACK_SIZE);
    for (long i = 0; i < count; i++)
        pthread_join(started[i], 0);
}

FN void short_threads(void)
{
    pthread_barrier_init(&all, 0, 1);
    for (long i = 0; i < count; i++)
        pthread_join(start_thread(waiter, 4 * STACK_SIZE), 0);
}

// All are live at once; every second one is then freed.
FN void blocks(void)
{
    void **live = map(count * sizeof *live);
    for (long i = 0; i < count; i++) {
        live[i] = malloc(10);
        unit();
    }
    for (long i = 0; i < count; i += 2)
        free(live[i]);
}

static sigjmp_buf landing;

FN void handler(int sig)
{
    unit();
    siglongjmp(landing, sig);
}
FN void escape(void)
{
    free(malloc(10));
    if (!sigsetjmp(landing, 1))
        SEND_SELF(SIGUSR1);
}

FN void escapes(void)
{
    signal(SIGUSR1, handler);
    for (long i = 0; i < count; i++)
        escape();
}

#define JOB(name)                                                                                  \
    {                                                                                              \
#name, name                                                                                \
    }

static const struct {
    const char *name;
    void (*run)(void);
} jobs[] = {JOB(recursion),      JOB(stacks),          JOB(fibers),
            JOB(dropped_fibers), JOB(recycled_fibers), JOB(threads),
            JOB(short_threads),  JOB(blocks),          JOB(escapes)};

int main(int argc, char **argv)
{
    CHECK(argc >= 3);
    count = strtol(argv[2], 0, 10);
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++)
        if (!strcmp(argv[1], jobs[i].name))
            jobs[i].run();
    FILE *status = argc > 3 ? fopen("/proc/self/status", "r") : 0;
    for (int byte; status && (byte = getc(status)) != EOF;)
        putchar(byte);
}
