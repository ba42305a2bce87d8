// Reads from an ELF file what Valgrind does not keep: all PLT sections, the build id, some
// symbols, and where the table of unwind entries is.
#ifndef FG_TOOL_ELF_H
#define FG_TOOL_ELF_H

#include "tool/code/extra_symbols.h"

typedef struct {
    uint64_t offset, size;
} fg_file_part;

// Addresses are as mapped.
typedef struct {
    Addr bias;     // what loading added to the file's addresses
    fg_range code; // the executable segment
    uint64_t code_file_offset;
    fg_range unwind_table, text, relocated_constants;
    Addr go_build, go_functions, go_module; // the sections that Go's linker writes, or 0
    FG_ARRAY(fg_range) stubs;
    fg_file_part symbols, symbol_names;
    fg_chars build_id; // in hex
    uint64_t modified;
} fg_elf;

// `address` is executable, and mapped from `file_offset`. False if the file is not ELF.
bool fg_elf_read(fg_elf *elf, const char *path, Addr address, uint64_t file_offset);
void fg_elf_release(fg_elf *elf);

// Adds the symbols of code that have no size, or all of them.
void fg_elf_read_symbols(const fg_elf *elf, const char *path, bool wants_all,
                         fg_extra_symbols *extras);

// Narrows `range` to the function around `address`, which stripping leaves an unwind entry for,
// and returns true; or else to the gap between entries.
bool fg_elf_find_function(const fg_elf *elf, Addr address, fg_range *range);

#endif
