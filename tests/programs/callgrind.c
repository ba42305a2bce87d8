// A benchmark that was written for Callgrind.
#include <callgrind.h>
#include <pthread.h>

#include "../cases/burn.h"

static pthread_barrier_t toggled;

FN void *bystander(void *unused)
{
    pthread_barrier_wait(&toggled);
    burn(64);
    return unused;
}

int main(void)
{
    pthread_t thread;
    pthread_barrier_init(&toggled, NULL, 2);
    CHECK(!pthread_create(&thread, NULL, bystander, NULL));
    burn(1);
    CALLGRIND_TOGGLE_COLLECT;
    burn(2);
    pthread_barrier_wait(&toggled);
    pthread_join(thread, NULL);
    CALLGRIND_TOGGLE_COLLECT;
    CALLGRIND_DUMP_STATS_AT("toggled");

    CALLGRIND_START_INSTRUMENTATION;
    burn(4);
    CALLGRIND_ZERO_STATS;
    burn(8);
    CALLGRIND_DUMP_STATS;
    burn(16);
    CALLGRIND_STOP_INSTRUMENTATION;
    burn(32);
    return 0;
}
