// Pushes named frames in awkward places.
#include <csetjmp>
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>

#include "../cases/burn.h"
#include "flamegrind.h"

struct scope {
    FN explicit scope(const char *name)
    {
        FLAMEGRIND_PUSH_FRAME(name);
    }
    FN ~scope()
    {
        FLAMEGRIND_POP_FRAME();
    }
};

struct inlined_scope {
    __attribute__((always_inline)) explicit inlined_scope(const char *name)
    {
        FLAMEGRIND_PUSH_FRAME(name);
    }
    __attribute__((always_inline)) ~inlined_scope()
    {
        FLAMEGRIND_POP_FRAME();
    }
};

FN void constructors()
{
    {
        scope outer("outer");
        burn(1);
        {
            inlined_scope inner("inner");
            burn(2);
        }
        burn(3);
    }
    burn(4);
}

FN void thrower()
{
    scope doomed("doomed");
    burn(5);
    throw 0;
}

FN void exceptions()
{
    scope request("request");
    try {
        thrower();
    } catch (int) {
        burn(6);
    }
    burn(7);
}

static jmp_buf way_out;

FN void jumper()
{
    FLAMEGRIND_PUSH_FRAME("survivor");
    longjmp(way_out, 1);
}

FN void jumps()
{
    if (!setjmp(way_out))
        jumper();
    burn(8);
    FLAMEGRIND_POP_FRAME();
    burn(9);
}

static ucontext_t home, away;

FN void fiber()
{
    {
        scope task("task");
        burn(10);
        swapcontext(&away, &home);
        burn(11);
    }
    burn(12);
}

FN void fibers()
{
    static char stack[1 << 16];
    getcontext(&away);
    away.uc_stack = {stack, 0, sizeof stack};
    away.uc_link = &home;
    makecontext(&away, fiber, 0);
    {
        scope loop("loop");
        swapcontext(&home, &away);
        burn(13);
    }
    swapcontext(&home, &away);
    burn(14);
}

FN void *worker(void *)
{
    scope job("job");
    burn(15);
    return nullptr;
}

FN void handler(int)
{
    scope urgent("urgent");
    burn(16);
}

FN void others()
{
    scope boss("boss");
    pthread_t thread;
    CHECK(!pthread_create(&thread, nullptr, worker, nullptr));
    pthread_join(thread, nullptr);
    signal(SIGUSR1, handler);
    SEND_SELF(SIGUSR1);
    burn(17);
}

// As an interpreter does, whose own stack stays flat.
FN void interpreter()
{
    for (int depth = 0; depth < 5000; depth++) {
        FLAMEGRIND_PUSH_FRAME(depth % 2 ? "odd" : "even");
        burn(18);
    }
    for (int depth = 5000; depth > 1; depth--)
        FLAMEGRIND_POP_FRAME();
    burn(19);
    FLAMEGRIND_POP_FRAME();
    burn(20);
}

FN void misuse()
{
    FLAMEGRIND_POP_FRAME();
    FLAMEGRIND_PUSH_FRAME(reinterpret_cast<const char *>(1));
    FLAMEGRIND_PUSH_FRAME("");
    burn(21);
    FLAMEGRIND_POP_FRAME();
    FLAMEGRIND_POP_FRAME();
    burn(22);
}

int main()
{
    constructors();
    exceptions();
    jumps();
    fibers();
    others();
    interpreter();
    misuse();
    burn(23);
}
