// The calling-context tree: one row for each stack, naming its top frame and the stack below it.
// Row 0 is the root, which is no frame. A parent always comes before its children, so a backward
// loop sums subtrees and a forward loop hands facts down, with no recursion.
#ifndef FG_PROFILE_TREE_H
#define FG_PROFILE_TREE_H

#include "profile/symbols.h"

typedef uint32_t fg_context_id;

typedef struct {
    fg_context_id parent;
    fg_function_id function;
    fg_location_id call_site; // the line in the parent that called or inlined it, or 0
} fg_context;

// A parent's children form a binary tree that branches on the bits of their hashes. Unlike one
// large hash table it needs no rehashing, and rows that are used together lie together.
typedef struct {
    fg_context_id first_child, sibling[2];
} fg_tree_links;

typedef struct {
    FG_ARRAY(fg_context) contexts;
    FG_ARRAY(fg_tree_links) links; // brought up to date by the first search that needs them
} fg_tree;

void fg_tree_init(fg_tree *tree);
void fg_tree_release(fg_tree *tree);

// Adds a row without looking for an equal one. Equal rows are allowed: their values add up.
fg_context_id fg_tree_append(fg_tree *tree, fg_context context);

// The first equal row, or 0.
fg_context_id fg_tree_find(fg_tree *tree, fg_context context);

// The first equal row, which is added if there is none.
fg_context_id fg_tree_intern(fg_tree *tree, fg_context context);

#endif
