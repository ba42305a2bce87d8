// What DWARF says of a function: its qualified name, and the files and lines that it speaks of.
#ifndef FG_SYMBOLIZE_DECLARATIONS_H
#define FG_SYMBOLIZE_DECLARATIONS_H

#include "symbolize/scopes.h"

#define FG_FOR_CHILDREN(child, parent)                                                             \
    for (int end_ = dwarf_child(parent, child); !end_; end_ = dwarf_siblingof(child, child))

// A definition can stand anywhere. The first declaration is the one inside its class or namespace.
Dwarf_Die fg_declarations_first(Dwarf_Die die);

// The linker's name of the function that a scope is the code of, or NULL.
const char *fg_declarations_symbol(Dwarf_Die *scope);

// Appends its name with all its scopes and template arguments, and without its parameters.
void fg_declarations_append_name(fg_scopes *index, Dwarf_Die *scope, fg_chars *out);

// An entry that is the same for every inlined copy of one function in one unit.
const void *fg_declarations_origin(Dwarf_Die *scope);

// Replaces an entry with the class, namespace or function that it is declared in, if there is one.
bool fg_declarations_go_outward(fg_scopes *index, Dwarf_Die *die);

// The path in a DW_AT_decl_file or DW_AT_call_file, or NULL. `unit` is set to the one that says so.
const char *fg_declarations_file(Dwarf_Die *scope, unsigned name, Dwarf_Die *unit);

// The value of DW_AT_decl_line, DW_AT_call_line or the like, or 0.
uint32_t fg_declarations_line(Dwarf_Die *scope, unsigned name);

// Appends a path that a unit gives, from the folder that it was compiled in.
void fg_declarations_append_path(Dwarf_Die *unit, const char *path, fg_chars *out);

#endif
