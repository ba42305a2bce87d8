#include "track/stack/fibers.h"

size_t fg_fibers_search(const fg_fibers *fibers, uintptr_t address)
{
    size_t low = 0, high = fibers->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (fg_stack_base(fibers->items[middle]) < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void fg_fibers_add(fg_fibers *fibers, fg_stack *stack)
{
    size_t position = fg_fibers_search(fibers, fg_stack_base(stack));
    FG_PUSH(fibers, stack);
    for (size_t i = fibers->count - 1; i > position; i--)
        fibers->items[i] = fibers->items[i - 1];
    fibers->items[position] = stack;
}

static void close_gap(fg_fibers *fibers, size_t to, size_t from)
{
    if (to == from)
        return;
    while (from < fibers->count)
        fibers->items[to++] = fibers->items[from++];
    fibers->count = to;
}

void fg_fibers_remove(fg_fibers *fibers, const fg_stack *stack)
{
    size_t position = fg_fibers_search(fibers, fg_stack_base(stack));
    while (position < fibers->count && fibers->items[position] != stack)
        position++;
    FG_ASSERT(position < fibers->count);
    close_gap(fibers, position, position + 1);
}

void fg_fibers_drop(fg_fibers *fibers, uintptr_t first, uintptr_t last, fg_blocks *blocks)
{
    size_t kept = fg_fibers_search(fibers, first);
    size_t i = kept;
    for (; i < fibers->count && fg_stack_base(fibers->items[i]) <= last; i++) {
        if (fibers->items[i]->is_running || fibers->items[i]->is_home)
            fibers->items[kept++] = fibers->items[i];
        else
            fg_stack_destroy(fibers->items[i], blocks);
    }
    close_gap(fibers, kept, i);
}
