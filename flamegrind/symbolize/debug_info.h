// What can be found out about the objects of a run. Each object's files are opened once, and stay
// open, so they still serve if the program is rebuilt meanwhile.
#ifndef FG_SYMBOLIZE_DEBUG_INFO_H
#define FG_SYMBOLIZE_DEBUG_INFO_H

#include "symbolize/scopes.h"
#include "symbolize/search.h"
#include "symbolize/symbol_table.h"

typedef struct {
    char *path, *build_id;
    uint64_t modified;
    fg_elf_file object, separate, shared; // the last is what dwz moved out of several files
    Dwarf *dwarf, *shared_dwarf;          // NULL without debug info that can be used
    fg_scopes index;
    fg_symbol_table symbols;
    bool has_read_symbols;
    fg_chars problem; // why there is no debug info, if there is more to say than that
} fg_debug_info;

// All zeros has no object yet.
typedef struct {
    fg_debug_search search;
    FG_ARRAY(fg_debug_info *) objects;
} fg_debug_library;

fg_debug_info *fg_debug_info_find(fg_debug_library *library, const char *path, const char *build_id,
                                  uint64_t modified);
void fg_debug_info_release_all(fg_debug_library *library);

// The symbol that holds an offset, or NULL.
const fg_code_symbol *fg_debug_info_symbol(fg_debug_info *info, uint64_t offset);

// Appends a warning about what could not be read of an object so far. False if all is well.
bool fg_debug_info_explain(const fg_debug_info *info, fg_chars *warning);

#endif
