// Reads from an ELF file what Valgrind does not keep: all PLT sections, the build id, and where
// the table of unwind entries is.
#ifndef FG_TOOL_ELF_H
#define FG_TOOL_ELF_H

#include "base/array.h"
#include "tool/compat.h"

typedef struct {
    Addr start, end;
} fg_range;

// Addresses are as mapped.
typedef struct {
    Addr bias;     // what loading added to the file's addresses
    fg_range code; // the executable segment
    fg_range unwind_table;
    FG_ARRAY(fg_range) stubs;
    fg_chars build_id; // in hex
    uint64_t modified;
    bool has_line_table, has_string_offsets; // sections of DWARF; the second is from version 5
} fg_elf;

// `address` is executable, and mapped from `file_offset`. False if the file is not ELF.
bool fg_elf_read(fg_elf *elf, const char *path, Addr address, uint64_t file_offset);
void fg_elf_release(fg_elf *elf);

// Narrows `range` to the function around `address`, which stripping leaves an unwind entry for,
// and returns true; or else to the gap between entries.
bool fg_elf_find_function(const fg_elf *elf, Addr address, fg_range *range);

#endif
