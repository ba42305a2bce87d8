// Every known stack, running or not, in order of base address. All zeros is an empty set.
#ifndef FG_TRACK_FIBERS_H
#define FG_TRACK_FIBERS_H

#include "track/stack/stack.h"

typedef FG_ARRAY(fg_stack *) fg_fibers;

// The position of the first stack whose base is at or above `address`.
size_t fg_fibers_search(const fg_fibers *fibers, uintptr_t address);

void fg_fibers_add(fg_fibers *fibers, fg_stack *stack);
void fg_fibers_remove(fg_fibers *fibers, const fg_stack *stack);

// Destroys the suspended stacks with a base from `first` to `last`. Programs do not say when they
// are done with a fiber, so this is called when its memory is freed or used for another.
void fg_fibers_drop(fg_fibers *fibers, uintptr_t first, uintptr_t last, fg_blocks *blocks);

#endif
