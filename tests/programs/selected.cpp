// For --collect-in. Each burn has its own size, so a total shows which were collected.
#include <cstdlib>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../cases/burn.h"

static volatile int sink;
static void *volatile early;
static pthread_t started_inside;
static jmp_buf way_out;

FN void shared(int n)
{
    sink = n; // shared
    KEEP(malloc(n));
    burn(n);
}

FN void *grandchild(void *)
{
    burn(7);
    return nullptr;
}

static pthread_t start(void *(*function)(void *))
{
    pthread_t thread;
    CHECK(!pthread_create(&thread, nullptr, function, nullptr));
    return thread;
}

FN void *inside_thread(void *)
{
    pthread_join(start(grandchild), nullptr);
    burn(6);
    return nullptr;
}

FN void *outside_thread(void *)
{
    burn(1001);
    return nullptr;
}

FN void handler(int)
{
    burn(8);
}

enum { RETURN, NEST, THROW, JUMP_OUT, SIGNAL, THREAD, FORK };

FN void wanted(int action)
{
    if (action == RETURN) {
        free(early);
        shared(1);
    } else if (action == NEST) {
        wanted(RETURN);
        burn(2);
    } else if (action == THROW) {
        burn(3);
        throw 0;
    } else if (action == JUMP_OUT) {
        burn(4);
        longjmp(way_out, 1);
    } else if (action == SIGNAL) {
        SEND_SELF(SIGUSR1);
    } else if (action == THREAD) {
        started_inside = start(inside_thread);
    } else if (!fork()) {
        burn(9);
        _exit(0);
    }
}

INLINE void inlined()
{
    __asm__ volatile(NOPS(5)); // inlined
    burn(10);
}

namespace shop
{
template <typename T> FN T total(T n)
{
    burn(n);
    return n;
}
} // namespace shop

int main()
{
    signal(SIGUSR1, handler);
    early = malloc(5000);
    shared(1000);
    wanted(NEST);
    try {
        wanted(THROW);
    } catch (int) {
        burn(1002);
    }
    if (!setjmp(way_out))
        wanted(JUMP_OUT);
    SEND_SELF(SIGUSR1);
    wanted(SIGNAL);
    wanted(THREAD);
    pthread_join(started_inside, nullptr);
    pthread_join(start(outside_thread), nullptr);
    inlined();
    shop::total(11);
    shared(1003);
    wanted(FORK);
    return wait(nullptr) < 0;
}
