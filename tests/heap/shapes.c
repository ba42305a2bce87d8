// One function for each way to keep or lose a block.
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common.h"

void *volatile globals[8];
__thread void *volatile local;
static sem_t ready;

FN void lost(void) { KEEP(BLOCK(100)); }
FN void kept(void) { globals[0] = BLOCK(200); }
FN void interior(void) { globals[1] = (char *)BLOCK(300) + 40; }
FN void thread_local_main(void) { local = BLOCK(400); }

FN void past_the_end(void) { globals[2] = (char *)BLOCK(1500) + 1500; }

FN void list(void)
{
    void **head = NULL;
    for (int i = 0; i < 10; i++) {
        void **node = BLOCK(32);
        *node = head;
        head = node;
    }
    KEEP(head);
}

FN void cycle(void)
{
    void **a = BLOCK(48), **b = BLOCK(48), **c = BLOCK(48);
    *a = b, *b = c, *c = a;
    KEEP(a);
}

FN void points_to_itself(void)
{
    void **a = BLOCK(56);
    *a = a;
    KEEP(a);
}

FN void behind_interior(void)
{
    void **outer = BLOCK(500);
    outer[3] = BLOCK(70);
    globals[3] = (char *)outer + 100;
}

FN void interior_and_start(void)
{
    void **outer = BLOCK(600), **holder = BLOCK(16);
    outer[3] = BLOCK(80);
    *holder = outer;
    globals[4] = (char *)outer + 100;
    globals[5] = holder;
}

FN void lost_with_interior(void)
{
    void **outer = BLOCK(64);
    *outer = (char *)BLOCK(700) + 50;
    KEEP(outer);
}

FN void only_in_freed(void)
{
    void **holder = BLOCK(4000);
    holder[100] = BLOCK(800);
    KEEP(holder);
    free(holder);
}

FN void in_mapping(void)
{
    void **page = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    page[70000] = BLOCK(900);
}

FN void large(void)
{
    void **block = BLOCK(3000000);
    block[300000] = BLOCK(1000);
    KEEP(block);
}

FN void after_length(void)
{
    unsigned long long *block = (unsigned long long *)BLOCK(1108);
    *block = 1100;
    globals[6] = block + 1;
}

// glibc's top chunk starts in the last word of this block.
FN void next_to_top(void) { KEEP(BLOCK(50008)); }

FN void *live_thread(void *unused)
{
    void *volatile on_stack = BLOCK(1200);
    local = BLOCK(1300);
    sem_post(&ready);
    while (on_stack)
        pause();
    return unused;
}

FN void *ended_thread(void *argument)
{
    void *volatile on_stack = BLOCK(1400);
    local = on_stack;
    KEEP(argument);
    return NULL;
}

FN void threads(void)
{
    pthread_t thread;
    sem_init(&ready, 0, 0);
    pthread_create(&thread, NULL, live_thread, NULL);
    sem_wait(&ready);
    pthread_create(&thread, NULL, ended_thread, BLOCK(1600));
    pthread_join(thread, NULL);
}

// Fills the stack that exit will use with a pointer.
FN void stale_on_stack(void)
{
    void *volatile copies[200];
    copies[0] = BLOCK(1700);
    for (int i = 1; i < 200; i++)
        copies[i] = copies[0];
}

FN void exits(void)
{
    void *volatile on_stack = BLOCK(1800);
    stale_on_stack();
    exit(!on_stack);
}

int main(void)
{
    void (*const steps[])(void) = {threads,
                                   lost,
                                   kept,
                                   interior,
                                   thread_local_main,
                                   past_the_end,
                                   list,
                                   cycle,
                                   points_to_itself,
                                   behind_interior,
                                   interior_and_start,
                                   lost_with_interior,
                                   only_in_freed,
                                   in_mapping,
                                   large,
                                   after_length,
                                   next_to_top};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        steps[i]();
    exits();
}
