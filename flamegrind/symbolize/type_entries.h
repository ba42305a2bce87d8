// What DWARF says of a type: its size and its name.
#ifndef FG_SYMBOLIZE_TYPE_ENTRIES_H
#define FG_SYMBOLIZE_TYPE_ENTRIES_H

#include "symbolize/scopes.h"

// These three look through typedefs and qualifiers. The size is 0 if it is not known.
uint64_t fg_type_entries_size(Dwarf_Die type);
int fg_type_entries_tag(Dwarf_Die type);
bool fg_type_entries_is_class(Dwarf_Die type);

// The type of a variable or member.
bool fg_type_entries_of(Dwarf_Die *variable, Dwarf_Die *type);

// What a variable, a parameter or a function's result points to, unless that is void.
bool fg_type_entries_pointee(Dwarf_Die *variable, Dwarf_Die *type);
bool fg_type_entries_is_void_pointer(Dwarf_Die *variable);

// The first type that a generic function or class is instantiated with.
bool fg_type_entries_parameter(Dwarf_Die *function, Dwarf_Die *type);

// Appends nothing for a type that has no name.
void fg_type_entries_append_name(fg_scopes *index, Dwarf_Die type, fg_chars *out);

#endif
