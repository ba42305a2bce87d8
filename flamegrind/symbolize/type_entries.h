// What DWARF says of the type that one line of source allocates, and of that type's members.
#ifndef FG_SYMBOLIZE_TYPE_ENTRIES_H
#define FG_SYMBOLIZE_TYPE_ENTRIES_H

#include "profile/details.h"
#include "symbolize/scopes.h"

// A line that calls an allocator, and what it got in all.
typedef struct {
    fg_scopes *index;
    Dwarf_Die scope;
    uint32_t line;
    uint64_t bytes, blocks;
    bool is_new, is_array_new;
    fg_entries calls; // the line's other functions; the search adds those that are inlined
    bool has_other_calls;
} fg_allocating_line;

// Finds the class that the line constructs, or else what the pointer that it declares points to.
// False unless there is just one such type, and the blocks have its size.
bool fg_type_entries_find(fg_allocating_line *line, Dwarf_Die *type, bool *is_array);

// The first type that a generic function is instantiated with.
bool fg_type_entries_parameter(Dwarf_Die *function, Dwarf_Die *type);

void fg_type_entries_append_name(fg_scopes *index, Dwarf_Die type, fg_chars *out);

// Adds a FG_DETAIL_FIELD for each member and base class.
void fg_type_entries_add_fields(Dwarf_Die type, fg_context_id context, fg_symbols *symbols,
                                fg_details *details);

#endif
