// Lines in which two threads are busy with their own bytes, and also come to others.
#include <pthread.h>
#include <stddef.h>

#include "flamegrind.h"

#define APART __attribute__((noinline))
#define LINE __attribute__((aligned(64)))

volatile long sums[8] LINE;
struct {
    pthread_mutex_t lock;
    long count;
} guarded LINE = {PTHREAD_MUTEX_INITIALIZER, 0};

// Three variables in one line.
extern volatile int rounds, hits, misses;
__asm__(".data; .balign 64; .irp name, rounds, hits, misses; .globl \\name; .type \\name, %object;"
        ".size \\name, 4; \\name: .long 1000; .endr; .balign 64; .text");

static inline __attribute__((always_inline)) void bump(volatile int *counter)
{
    __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED); // inlined
}

APART void *tally(void *is_second)
{
    for (int left = rounds; left; left--)
        bump(is_second ? &misses : &hits);
    return NULL;
}

// As in a parallel loop: the first clears all the sums, and each ends with a look at them.
APART void *add_up(void *index)
{
    for (size_t i = 0; !index && i < 2; i++)
        sums[i] = 0;
    for (int i = 0; i < 1000; i++)
        __atomic_fetch_add(&sums[(size_t)index], 1, __ATOMIC_RELAXED);
    return (void *)(sums[0] + sums[1]);
}

APART void *lock_unevenly(void *is_second)
{
    for (int i = 0; i < (is_second ? 200 : 20000); i++) {
        pthread_mutex_lock(&guarded.lock);
        guarded.count++;
        pthread_mutex_unlock(&guarded.lock);
    }
    return NULL;
}

static void twice(void *(*work)(void *))
{
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    for (size_t i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

int main(void)
{
    twice(tally);
    FLAMEGRIND_SNAPSHOT(NULL);
    twice(add_up);
    twice(lock_unevenly);
    return 0;
}
