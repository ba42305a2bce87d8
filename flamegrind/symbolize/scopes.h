// An index of one object's DWARF: which function and which inlined calls hold an address, and what
// each declaration lies in. A unit is indexed when it is first needed.
//
// libdw's own dwarf_getscopes goes through .debug_aranges and does not enter namespaces, so it
// finds next to nothing in the output of clang, rustc and gcc's LTO.
#ifndef FG_SYMBOLIZE_SCOPES_H
#define FG_SYMBOLIZE_SCOPES_H

#include "base/map.h"
#include "symbolize/intervals.h"

#include <elfutils/libdw.h>

// A function's code, or an inlined call in it.
typedef uint32_t fg_scope_id;

typedef struct {
    Dwarf_Die die;
    fg_scope_id outer; // 0 for a function
    bool has_inlined;
} fg_scope;

// Something with a name that others are declared in: a namespace, a class or a function.
typedef struct {
    Dwarf_Die die;
    const void *last; // the last entry inside it
    uint32_t parent;  // a row of the same unit, plus 1
} fg_container;

typedef struct {
    Dwarf_Die lines;   // the unit that has the line table
    Dwarf_Die entries; // the same, or its split half
    bool is_indexed;
    fg_intervals scopes;
    FG_ARRAY(fg_container) containers; // in the file's order
    // Code that the linker discarded is described as if it lay at 0, and its lines mix with the
    // true ones as far as this.
    uint64_t discarded_end;
} fg_unit;

typedef struct {
    FG_ARRAY(fg_unit *) units;
    fg_map unit_ids;           // plus 1, by the address of the entries' Dwarf_CU
    fg_intervals unit_ranges;  // likewise
    FG_ARRAY(fg_scope) scopes; // row 0 is none
    const char *missing_split; // the first file of split DWARF that was needed and not found
    const char *damage;        // the first error of libdw
} fg_scopes;

void fg_scopes_init(fg_scopes *index, Dwarf *dwarf);
void fg_scopes_release(fg_scopes *index);

// The innermost scope at an address, or 0. Lowers `*end` to where that may change.
fg_scope_id fg_scopes_find(fg_scopes *index, uint64_t address, uint64_t *end);

// The row of the line table for an address, or NULL. `die` is set to its unit.
Dwarf_Line *fg_scopes_find_line(fg_scopes *index, uint64_t address, Dwarf_Die *die);

// Replaces a declaration with the container that it lies in. False if that is the unit.
bool fg_scopes_go_outward(fg_scopes *index, Dwarf_Die *die);

typedef FG_ARRAY(Dwarf_Die) fg_entries;

// A new array of the containers that lie directly in the same one as a declaration.
fg_entries fg_scopes_neighbours(fg_scopes *index, Dwarf_Die *die);

#endif
