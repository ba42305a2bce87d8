// Code whose misses and mispredictions are known.
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../cases/burn.h"
#include "flamegrind.h"

enum { SIDE = 512, CHOICES = 20000 };

static volatile int matrix[SIDE][SIDE] __attribute__((aligned(64)));
static volatile int sink;
static unsigned char choices[CHOICES];
static sigjmp_buf recovery;

INLINE void visit(int row, int column)
{
    (void)matrix[row][column]; // visit
}

// The walks each start a line of code, so that visit has no misses of that kind.
#define WALK FN __attribute__((aligned(64)))

WALK void by_rows(void)
{
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            visit(row, column);
}

WALK void by_columns(void)
{
    for (int column = 0; column < SIDE; column++)
        for (int row = 0; row < SIDE; row++)
            visit(row, column);
}

FN void choose(void)
{
    for (int i = 0; i < CHOICES; i++)
        if (choices[i])
            sink = i;
}

FN void shuffled(void)
{
    for (int i = 0; i < CHOICES; i++)
        choices[i] = random() % 2;
    choose();
    BARRIER();
}

FN void sorted(void)
{
    for (int i = 0; i < CHOICES; i++)
        choices[i] = i >= CHOICES / 2;
    choose();
    BARRIER();
}

FN void first(void)
{
}

FN void second(void)
{
}

INLINE void call(void (*target)(void))
{
    target();
}

FN void dispatch(void (*even)(void), void (*odd)(void))
{
    for (int i = 0; i < 1000; i++)
        call(i % 2 ? odd : even);
}

FN void one_target(void)
{
    dispatch(first, first);
    BARRIER();
}

FN void two_targets(void)
{
    dispatch(second, first);
    BARRIER();
}

// 1,024 lines of code, which is twice what I1 holds. Each is one jump to the next.
ASM_DECLARE void long_code(void);
ASM_FN(long_code, JUMP "1f\n.rept 1024\n.p2align 6\n1:" JUMP "1f\n.endr\n1: ret");

FN void fetch_three_times(void)
{
    for (int i = 0; i < 3; i++)
        long_code();
}

static void recover(int signal)
{
    siglongjmp(recovery, signal);
}

// Given the address of a null pointer, it faults at its third store.
ASM_DECLARE void write_until_fault(void **pointer);
ASM_FN(write_until_fault, STORE_AT_ARG STORE_AT_ARG LOAD_FROM_ARG STORE_AT_ARG STORE_AT_ARG "ret");

FN void in_child(void)
{
    by_rows();
    _exit(0);
}

int main(void)
{
    by_rows();
    FLAMEGRIND_SNAPSHOT("cold");
    FLAMEGRIND_RESET();
    by_columns();
    by_rows();
    FLAMEGRIND_STOP();
    by_columns();
    FLAMEGRIND_START();
    shuffled();
    sorted();
    one_target();
    two_targets();
    fetch_three_times();
    signal(SIGSEGV, recover);
    if (!sigsetjmp(recovery, 1))
        write_until_fault(&(void *){NULL});
    if (!fork())
        in_child();
    return wait(NULL) < 0;
}
