// What generated programs are written on top of. machine.py and statements.py model all of it.
#ifndef RUNTIME_H
#define RUNTIME_H

#include <alloca.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "../cases/burn.h"

// No two are alike, so that the compiler can neither merge calls nor make them tail calls.
#define MARK() __asm__ volatile("/* %0 */" : : "i"(__COUNTER__) : "memory")

// Without symbols, a function and its clone could not be matched with one name.
#ifdef STRIPPED
#define CLONABLE FN
#else
#define CLONABLE __attribute__((noinline))
#endif

typedef void function(int depth, unsigned x);

typedef struct {
    function *run;
    int depth;
    unsigned x;
} job;

typedef struct {
    ucontext_t home, own;
    job work;
    int done;
} fiber;

enum { SLOTS = 4, FIBER_STACK_SIZE = 1 << 20 };

static __thread void *slots[SLOTS];
static __thread char *arrays[SLOTS];
static __thread sigjmp_buf *landing; // where a jump goes, if anywhere
static __thread int catchers;        // how many try blocks a throw could reach
static __thread job for_handler;
static __thread fiber *running;

#ifdef __cplusplus
struct Guard {
    long cost;
    FN ~Guard()
    {
        burn(cost);
        MARK();
    }
};
#endif

FN __attribute__((cold)) static void rare(void)
{
    MARK();
}

FN static void handler(int sig)
{
    int outer = catchers;
    catchers = 0;
    for_handler.run(for_handler.depth, for_handler.x + (sig == SIGUSR2));
    catchers = outer;
    MARK();
}

FN static void run_signal(int sig, function *run, int depth, unsigned x)
{
    job work = {run, depth, x};
    for_handler = work;
    raise(sig);
    MARK();
}

FN static void fiber_entry(void)
{
    running->work.run(running->work.depth, running->work.x);
    running->done = 1;
    MARK();
}

FN static void yield(void)
{
    if (running)
        swapcontext(&running->own, &running->home);
    burn(2);
    MARK();
}

FN static void run_fiber(function *run, int depth, unsigned x)
{
    fiber self, *outer = running;
    job work = {run, depth, x};
    sigjmp_buf *outer_landing = landing;
    int outer_catchers = catchers;
    void *stack =
        mmap(0, FIBER_STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    getcontext(&self.own);
    self.own.uc_stack.ss_sp = stack;
    self.own.uc_stack.ss_size = FIBER_STACK_SIZE;
    self.own.uc_link = &self.home;
    self.work = work;
    self.done = 0;
    makecontext(&self.own, fiber_entry, 0);
    running = &self;
    landing = 0;
    catchers = 0;
    while (!self.done) {
        swapcontext(&self.home, &self.own);
        burn(1);
    }
    running = outer;
    landing = outer_landing;
    catchers = outer_catchers;
    munmap(stack, FIBER_STACK_SIZE);
    MARK();
}

FN static void *thread_entry(void *argument)
{
    job *work = (job *)argument;
    work->run(work->depth, work->x);
    MARK();
    return 0;
}

// Runs the first job itself, and each of the others in a thread.
INLINE void run_jobs(job *jobs, int count)
{
    static struct sigaction action;
    pthread_t threads[8];
    action.sa_handler = handler;
    action.sa_flags = SA_NODEFER;
    sigaction(SIGUSR1, &action, 0);
    sigaction(SIGUSR2, &action, 0);
    for (int i = 1; i < count; i++)
        CHECK(pthread_create(&threads[i], 0, thread_entry, &jobs[i]) == 0);
    thread_entry(&jobs[0]);
    for (int i = 1; i < count; i++)
        pthread_join(threads[i], 0);
}

#endif
