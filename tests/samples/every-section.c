// The program of every-section.profile. See README.md.
#include <flamegrind.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static void *volatile kept;
static char *volatile inside;
static volatile int sum;

static inline __attribute__((always_inline)) void add(int value)
{
    sum += value;
}

static __attribute__((noinline)) void descend(int depth)
{
    if (depth)
        descend(depth - 1);
    add(depth);
}

static __attribute__((noinline)) void allocate(void)
{
    kept = malloc(8);
    free(kept);
    void *volatile *lost = malloc(40);
    *lost = malloc(100);
    inside = (char *)malloc(700) + 8;
    kept = realloc(malloc(3000), 70000);
}

static __attribute__((noinline)) void *work(void *argument)
{
    FLAMEGRIND_PUSH_FRAME("request");
    descend(30);
    usleep(1000);
    FLAMEGRIND_POP_FRAME();
    return argument;
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
    allocate();
    return 0;
}
