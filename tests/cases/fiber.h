// Starts ucontext fibers.
#ifndef FIBER_H
#define FIBER_H

#include <ucontext.h>

#include "burn.h"

enum { STACK_SIZE = 65536 };

FN static void prepare(ucontext_t *context, char *stack, void (*entry)(void), ucontext_t *link)
{
    getcontext(context);
    context->uc_stack.ss_sp = stack;
    context->uc_stack.ss_size = STACK_SIZE;
    context->uc_link = link;
    makecontext(context, entry, 0);
}

#endif
