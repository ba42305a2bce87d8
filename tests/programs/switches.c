// Makes the requests of callgrind.h that the letters of argument 1 stand for. After letter N it
// burns 2^N thousand turns, so a count tells which stretches were collected.
#include <callgrind.h>
#include <pthread.h>
#include <semaphore.h>

#include "../cases/burn.h"

static sem_t asked, answered;
static const char *letter;
static long turns = 1000;

static void request(void)
{
    if ((*letter | ' ') == 'i')
        CALLGRIND_START_INSTRUMENTATION;
    if ((*letter | ' ') == 'o')
        CALLGRIND_STOP_INSTRUMENTATION;
    if ((*letter | ' ') == 't')
        CALLGRIND_TOGGLE_COLLECT;
    if ((*letter | ' ') == 'z')
        CALLGRIND_ZERO_STATS;
}

static void *act(void *unused)
{
    request();
    burn(turns);
    return unused;
}

static void *serve(void *unused)
{
    while (!sem_wait(&asked)) {
        act(NULL);
        sem_post(&answered);
    }
    return unused;
}

// A capital letter is for a second thread, and n for a new one.
int main(int argc, char **argv)
{
    pthread_t thread;
    CHECK(argc == 2 && !sem_init(&asked, 0, 0) && !sem_init(&answered, 0, 0));
    CHECK(!pthread_create(&thread, NULL, serve, NULL));
    for (letter = argv[1]; *letter; letter++, turns *= 2) {
        if (*letter == 'n')
            CHECK(!pthread_create(&thread, NULL, act, NULL) && !pthread_join(thread, NULL));
        else if (*letter < 'a')
            CHECK(!sem_post(&asked) && !sem_wait(&answered));
        else
            act(NULL);
    }
    return 0;
}
