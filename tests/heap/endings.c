// Keeps 100 bytes on the main stack, 200 in a busy thread and 300 on a fiber, and loses 400. The
// argument says how the profile then comes to be written.
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

#include "common.h"
#include "flamegrind.h"

static const char *ending;
static volatile int is_busy;
static ucontext_t fiber;

FN void *busy(void *unused)
{
    void *block = BLOCK(200);
    for (is_busy = 1; is_busy;)
        KEEP(block);
    return unused;
}

FN void *quit(void *unused) { exit(!!unused); }
FN void end_now(void) { _exit(0); }

FN void end(void)
{
    void *volatile block = BLOCK(300);
    pthread_t thread;
    if (!strcmp(ending, "thread") && !pthread_create(&thread, NULL, quit, NULL))
        pthread_join(thread, NULL);
    if (!strcmp(ending, "signal"))
        raise(SIGTERM);
    if (!strcmp(ending, "exec"))
        execl("/bin/true", "true", NULL);
    if (!strcmp(ending, "snapshot"))
        FLAMEGRIND_SNAPSHOT("now");
    if (!strcmp(ending, "handler"))
        atexit(end_now);
    exit(!block);
}

FN void lose(void)
{
    void **holder = BLOCK(8);
    *holder = BLOCK(400);
    KEEP(holder);
    free(holder);
}

// Overwrites what earlier calls have left on the stack.
FN void scrub(void)
{
    char area[20000] = "";
    KEEP(area);
}

FN void on_fiber(void)
{
    char stack[100000] = "";
    void *volatile block = BLOCK(100);
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&fiber, end, 0);
    setcontext(&fiber);
    KEEP(block);
}

int main(int count, char **arguments)
{
    ending = arguments[count - 1];
    lose();
    scrub();
    pthread_t thread;
    pthread_create(&thread, NULL, busy, NULL);
    while (!is_busy)
        sched_yield();
    on_fiber();
}
