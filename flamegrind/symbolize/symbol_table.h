// The functions in an ELF file's symbol table, for code that had no symbol when it ran.
#ifndef FG_SYMBOLIZE_SYMBOL_TABLE_H
#define FG_SYMBOLIZE_SYMBOL_TABLE_H

#include "symbolize/elf_file.h"
#include "symbolize/intervals.h"

typedef struct {
    uint64_t start, size;
    const char *name; // the file's own text
} fg_code_symbol;

// All zeros is an empty table.
typedef struct {
    FG_ARRAY(fg_code_symbol) rows;
    fg_intervals extents; // of rows, plus 1
} fg_symbol_table;

// The file must stay open.
void fg_symbol_table_read(fg_symbol_table *table, const fg_elf_file *file);
void fg_symbol_table_release(fg_symbol_table *table);

// The symbol that holds an address, and of its aliases the one to show; or NULL.
const fg_code_symbol *fg_symbol_table_find(fg_symbol_table *table, uint64_t address);

#endif
