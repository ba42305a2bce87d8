#include "symbolize/symbol_table.h"

#include "base/sort.h"
#include "profile/aliases.h"

#include <stdlib.h>

// Of aliases, the best comes last.
static int by_start(const void *first, const void *second)
{
    const fg_code_symbol *a = first, *b = second;
    if (a->start != b->start)
        return FG_ORDER(a->start, b->start);
    if (!a->size != !b->size)
        return FG_ORDER(a->size, b->size);
    fg_chars names[2] = {0};
    fg_aliases_strip(&names[0], a->name);
    fg_aliases_strip(&names[1], b->name);
    int order = fg_aliases_is_better(names[0].items, names[1].items) -
                fg_aliases_is_better(names[1].items, names[0].items);
    FG_RELEASE(&names[0]);
    FG_RELEASE(&names[1]);
    return order;
}

// One without a size reaches to the next, or to the end of its section.
static void add_symbol(fg_symbol_table *table, Elf *elf, const GElf_Sym *symbol, const char *name)
{
    GElf_Shdr section;
    if (!name || !fg_aliases_starts_function(name, GELF_ST_TYPE(symbol->st_info)) ||
        !gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &section) ||
        !(section.sh_flags & SHF_EXECINSTR))
        return;
    FG_PUSH(&table->rows, (fg_code_symbol){symbol->st_value, symbol->st_size, name});
    if (!symbol->st_size)
        FG_PUSH(&table->rows, (fg_code_symbol){section.sh_addr + section.sh_size, 0, ""});
}

static void add_extents(fg_symbol_table *table, bool are_sized)
{
    const fg_code_symbol *rows = table->rows.items;
    for (size_t i = 0, next = 0; i < table->rows.count; i++) {
        while (next < table->rows.count && rows[next].start <= rows[i].start)
            next++;
        uint64_t end = rows[i].start + rows[i].size;
        if (!rows[i].size && next < table->rows.count)
            end = rows[next].start;
        if (*rows[i].name && are_sized == !!rows[i].size)
            fg_intervals_add(&table->extents, rows[i].start, end, (uint32_t)i + 1);
    }
}

void fg_symbol_table_read(fg_symbol_table *table, const fg_elf_file *file)
{
    Elf_Scn *section = fg_elf_file_section(file, ".symtab");
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Shdr header;
    if (!data || !gelf_getshdr(section, &header))
        return;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++)
        add_symbol(table, file->elf, &symbol,
                   elf_strptr(file->elf, header.sh_link, symbol.st_name));
    if (table->rows.count)
        qsort(table->rows.items, table->rows.count, sizeof *table->rows.items, by_start);
    add_extents(table, false);
    add_extents(table, true);
}

void fg_symbol_table_release(fg_symbol_table *table)
{
    FG_RELEASE(&table->rows);
    fg_intervals_release(&table->extents);
}

const fg_code_symbol *fg_symbol_table_find(fg_symbol_table *table, uint64_t address)
{
    uint64_t end = UINT64_MAX;
    uint32_t id = fg_intervals_find(&table->extents, address, &end);
    return id ? &table->rows.items[id - 1] : NULL;
}
