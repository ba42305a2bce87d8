// The type that a line of the program's own code allocates, from what DWARF says of that line.
//
// Nothing ties a block to its type, and a line can hold several statements or a whole macro. So a
// type only counts if it is tied to the very call, and fits the blocks:
//
//     auto *order = new Order(Price(5));   Order's constructor has the column of `new`
//     node *next = malloc(sizeof *next);   `next` first has a value just after the call
#ifndef FG_SYMBOLIZE_LINE_TYPES_H
#define FG_SYMBOLIZE_LINE_TYPES_H

#include "symbolize/scopes.h"

typedef struct {
    Dwarf_Die function; // its `addr` is NULL without debug info
    uint32_t column;
} fg_line_call;

// A call of an allocator, and what it got in all.
typedef struct {
    fg_scopes *index;
    Dwarf_Die scope;
    uint64_t address;
    uint64_t bytes, blocks;
    bool is_new, is_array_new, is_nothrow;
    FG_ARRAY(fg_line_call) calls; // the line's others; the search adds those that are inlined
} fg_allocating_line;

typedef struct {
    uint32_t line, column; // 0 if not known
} fg_line_position;

fg_line_position fg_line_types_position(fg_scopes *index, uint64_t address);

// Finds the class that the call is made for, or else what the pointer that it initialises points
// to.
bool fg_line_types_find(fg_allocating_line *line, Dwarf_Die *type, bool *is_array);

#endif
