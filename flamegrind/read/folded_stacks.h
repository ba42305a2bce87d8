// Splits the stacks of folded text into frames, and keeps each distinct stack once.
#ifndef FG_READ_FOLDED_STACKS_H
#define FG_READ_FOLDED_STACKS_H

#include "profile/tree.h"

enum { FG_DEEPEST_FOLDED_STACK = 2000000 };

// A stack that the previous one began with.
typedef struct {
    uint32_t end; // the position of the ; after it
    fg_context_id row;
} fg_folded_prefix;

typedef struct {
    fg_strings spellings; // the frames as they were written
    fg_tree tree;         // a row's `function` is its spelling
    fg_chars previous;    // neighbouring lines mostly begin alike, and that part is not split again
    FG_ARRAY(fg_folded_prefix) prefixes;
} fg_folded_stacks;

void fg_folded_stacks_init(fg_folded_stacks *stacks);
void fg_folded_stacks_release(fg_folded_stacks *stacks);

// The row of a stack such as "main;parse", or 0 if it is too deep.
fg_context_id fg_folded_stacks_add(fg_folded_stacks *stacks, fg_string stack);

// The function that a spelling stands for.
fg_function_id fg_folded_stacks_function(fg_symbols *symbols, fg_string spelling);

static inline bool fg_is_blank(char character)
{
    return character == ' ' || character == '\t';
}

fg_string fg_trim_blanks(fg_string text);

#endif
