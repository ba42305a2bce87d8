// A signal that interrupts another thread's system call is stacked on that thread's frames.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -pthread
// expect cpu: sleeper;wait_for_byte;...;[signal SIGUSR1];handler;burn 603
// expect cpu: sleeper;wait_for_byte;burn 401
// expect cpu: main;...;handler;... 0
// expect cpu: main;burn 11
// expect cpu: burn 1015
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

#include "burn.h"

static int ends[2];
static sem_t ready;

FN void handler(int sig)
{
    (void)sig;
    burn(100);
    sem_post(&ready);
}

FN void wait_for_byte(void)
{
    char byte;
    sem_post(&ready);
    CHECK(read(ends[0], &byte, 1) == 1);
    burn(200);
}

FN void *sleeper(void *arg)
{
    wait_for_byte();
    return arg;
}

int main(void)
{
    pthread_t thread;
    CHECK(pipe(ends) == 0 && sem_init(&ready, 0, 0) == 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, 0);
    pthread_create(&thread, 0, sleeper, 0);
    sem_wait(&ready);
    for (int i = 0; i < 3; i++) {
        usleep(10000);
        pthread_kill(thread, SIGUSR1);
        sem_wait(&ready);
    }
    CHECK(write(ends[1], "x", 1) == 1);
    pthread_join(thread, 0);
    burn(5);
}
