// Threads that get their names in each of the usual ways. One at a time, so ids are reused.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../cases/burn.h"

static pthread_barrier_t meeting;

FN void *names_itself(void *name)
{
    burn(1);
    prctl(PR_SET_NAME, name);
    KEEP(malloc(100));
    burn(2);
    return NULL;
}

FN void *is_named(void *unused)
{
    burn(3);
    pthread_barrier_wait(&meeting);
    return unused;
}

FN void *stays(void *name)
{
    pthread_setname_np(pthread_self(), name);
    burn(4);
    pthread_barrier_wait(&meeting);
    for (;;)
        pause();
}

static pthread_t start(void *(*function)(void *), void *name)
{
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, function, name));
    return thread;
}

int main(void)
{
    pthread_barrier_init(&meeting, NULL, 2);
    pthread_join(start(names_itself, "worker"), NULL);
    pthread_join(start(names_itself, "worker"), NULL);
    pthread_join(start(names_itself, "a;b\n\xff"), NULL);

    pthread_t thread = start(is_named, NULL);
    CHECK(!pthread_setname_np(thread, "from outside"));
    pthread_barrier_wait(&meeting);
    pthread_join(thread, NULL);

    thread = start(is_named, NULL);
    pthread_barrier_wait(&meeting);
    pthread_join(thread, NULL);

    start(stays, "daemon");
    pthread_barrier_wait(&meeting);
    burn(5);
    if (!fork()) {
        prctl(PR_SET_NAME, "child");
        burn(6);
        _exit(0);
    }
    return wait(NULL) < 0;
}
