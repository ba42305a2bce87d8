// Pairs of threads that each count 1,000 times. Only `packed`, `mixed`, `unjoined`, `setting`,
// `alternate` and the block are false.
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

#if __has_attribute(noipa)
#define APART __attribute__((noipa))
#else
#define APART __attribute__((noinline))
#endif
#define LINE __attribute__((aligned(64)))

int packed[16] LINE, padded[32] LINE, shared[16] LINE, in_turn[16] LINE, mixed[16] LINE,
    read_only[16] LINE, with_flags[16] LINE, unjoined[16] LINE, alternate[1000] LINE,
    halves[1000] LINE, setting[16] LINE;

APART void *count(void *counter)
{
    for (int i = 0; i < 1000; i++)
        __atomic_fetch_add((int *)counter, 1, __ATOMIC_RELAXED);
    return NULL;
}
APART void *look(void *value)
{
    long sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += *(volatile int *)value;
    return (void *)sum;
}

APART void *count_and_free(void *block)
{
    count((int *)block + 16);
    free(block);
    return NULL;
}

static void together(void *(*first)(void *), int *a, void *(*second)(void *), int *b)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, first, a);
    pthread_create(&threads[1], NULL, second, b);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}

static void alone(int *counter)
{
    pthread_t thread;
    pthread_create(&thread, NULL, count, counter);
    pthread_join(thread, NULL);
}

static pthread_barrier_t barrier;

APART void *wait_twice(void *block)
{
    count_and_free(block);
    pthread_barrier_wait(&barrier);
    return NULL;
}

// Both threads live at once, and the second gets the first's memory.
static int reuse(void)
{
    enum { MAPPED = 1 << 26 };
    pthread_t thread;
    int *block = malloc(MAPPED);
    unsigned long address = (unsigned long)block;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, wait_twice, block);
    pthread_barrier_wait(&barrier);
    block = malloc(MAPPED);
    count(block + 17);
    pthread_join(thread, NULL);
    return (unsigned long)block != address;
}

APART int *make_counters(void)
{
    int *block = aligned_alloc(64, 128);
    block[0] = 0;
    return block;
}

// The counter is truly shared, and the flag beside it is written once.
APART void *count_and_flag(void *flag)
{
    for (int i = 0; i < 1000; i++)
        __atomic_fetch_add(with_flags, 1, __ATOMIC_RELAXED);
    *(volatile int *)flag = 1;
    return NULL;
}

APART void *fill_alternate(void *first)
{
    for (int i = 0; i < 1000; i += 2)
        ((volatile int *)first)[i] = i;
    return NULL;
}

APART void *fill_half(void *first)
{
    for (int i = 0; i < 500; i++)
        ((volatile int *)first)[i] = i;
    return NULL;
}

APART void *set_and_count(void *value)
{
    *(volatile int *)value = 1;
    return count((int *)value + 1);
}

static sem_t done LINE;
static _Thread_local int own[2];

APART void *count_detached(void *counter)
{
    count(counter);
    count(&own[(int *)counter - unjoined]);
    sem_post(&done);
    return NULL;
}

// Nothing orders these two, although the first has all but surely left its stack to the second.
static void detached(void)
{
    sem_init(&done, 0, 0);
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, count_detached, &unjoined[i]);
        pthread_detach(thread);
        sem_wait(&done);
        usleep(20000);
    }
}

int main(void)
{
    together(count, &packed[0], count, &packed[2]);
    together(count, &padded[0], count, &padded[16]);
    together(count, shared, count, shared);
    together(count, &mixed[0], look, &mixed[5]);
    together(look, &read_only[0], look, &read_only[1]);
    alone(&in_turn[0]);
    alone(&in_turn[1]);
    count(&in_turn[2]);
    int *block = make_counters();
    together(count, block + 16, count, block + 17);
    free(block);
    int status = reuse();
    together(count_and_flag, &with_flags[1], count_and_flag, &with_flags[2]);
    together(fill_alternate, &alternate[0], fill_alternate, &alternate[1]);
    together(fill_half, &halves[0], fill_half, &halves[500]);
    detached();
    together(set_and_count, setting, look, setting);
    return status;
}
