#include "tool/code/elf.h"

#include "base/text.h"
#include "profile/aliases.h"

#include <elf.h>

#if VG_WORDSIZE == 8
#define ELF(type) Elf64_##type
#define ELF_CLASS ELFCLASS64
#else
#define ELF(type) Elf32_##type
#define ELF_CLASS ELFCLASS32
#endif

enum { LARGEST_TABLE = 256 << 20 };

// A NUL-terminated copy of part of the file, or NULL.
static void *read_part(Int fd, uint64_t offset, uint64_t size)
{
    if (size > LARGEST_TABLE)
        return NULL;
    void *bytes = fg_host_allocate(size + 1);
    SysRes result = VG_(pread)(fd, bytes, (Int)size, (OffT)offset);
    if (!sr_isError(result) && sr_Res(result) == size)
        return bytes;
    fg_host_release(bytes);
    return NULL;
}

static void read_build_id(fg_elf *elf, Int fd, const ELF(Phdr) * segment)
{
    UChar *notes = read_part(fd, segment->p_offset, segment->p_filesz);
    uint64_t alignment = segment->p_align == 8 ? 8 : 4;
    for (uint64_t at = 0; notes && at + sizeof(ELF(Nhdr)) <= segment->p_filesz;) {
        const ELF(Nhdr) *note = (const void *)(notes + at);
        uint64_t name = at + sizeof *note;
        uint64_t value = (name + note->n_namesz + alignment - 1) & -alignment;
        at = (value + note->n_descsz + alignment - 1) & -alignment;
        if (value + note->n_descsz > segment->p_filesz || note->n_type != NT_GNU_BUILD_ID ||
            !fg_text_equal((const char *)notes + name, "GNU") || elf->build_id.count)
            continue;
        for (size_t i = 0; i < note->n_descsz; i++) {
            char digits[3];
            VG_(sprintf)(digits, "%02x", notes[value + i]);
            fg_chars_append_text(&elf->build_id, digits);
        }
    }
    fg_host_release(notes);
}

static bool read_segments(fg_elf *elf, Int fd, const ELF(Ehdr) * header, Addr address,
                          uint64_t file_offset)
{
    ELF(Phdr) *segments = read_part(fd, header->e_phoff, header->e_phnum * sizeof *segments);
    size_t count = segments ? header->e_phnum : 0;
    for (const ELF(Phdr) *segment = segments; segment != segments + count; segment++) {
        if (segment->p_type == PT_LOAD && file_offset - segment->p_offset < segment->p_filesz) {
            elf->bias = address - (file_offset - segment->p_offset) - segment->p_vaddr;
            elf->code.start = elf->bias + segment->p_vaddr;
            elf->code.end = elf->code.start + segment->p_filesz;
            elf->code_file_offset = segment->p_offset;
        }
    }
    for (const ELF(Phdr) *segment = segments; segment != segments + count; segment++) {
        Addr start = elf->bias + segment->p_vaddr;
        if (segment->p_type == PT_NOTE)
            read_build_id(elf, fd, segment);
        if (segment->p_type == PT_GNU_EH_FRAME)
            elf->unwind_table = (fg_range){start, start + segment->p_filesz};
    }
    fg_host_release(segments);
    return elf->code.end;
}

static void read_sections(fg_elf *elf, Int fd, const ELF(Ehdr) * header)
{
    if (header->e_shstrndx >= header->e_shnum)
        return;
    ELF(Shdr) *sections = read_part(fd, header->e_shoff, header->e_shnum * sizeof *sections);
    if (!sections)
        return;
    uint64_t names_size = sections[header->e_shstrndx].sh_size;
    char *names = read_part(fd, sections[header->e_shstrndx].sh_offset, names_size);
    for (size_t i = 0; names && i < header->e_shnum; i++) {
        const char *name = names + FG_MIN(sections[i].sh_name, names_size);
        Addr start = elf->bias + sections[i].sh_addr;
        bool is_plt = fg_text_starts_with(name, ".plt") || fg_text_equal(name, ".iplt");
        if (is_plt && sections[i].sh_flags & SHF_EXECINSTR)
            FG_PUSH(&elf->stubs, (fg_range){start, start + sections[i].sh_size});
        if (sections[i].sh_type == SHT_NOTE && !elf->build_id.count) // Go's is in no such segment
            read_build_id(elf, fd,
                          &(ELF(Phdr)){.p_offset = sections[i].sh_offset,
                                       .p_filesz = sections[i].sh_size,
                                       .p_align = sections[i].sh_addralign});
        if (fg_text_equal(name, ".text"))
            elf->text = (fg_range){start, start + sections[i].sh_size};
        else if (fg_text_equal(name, ".data.rel.ro"))
            elf->relocated_constants = (fg_range){start, start + sections[i].sh_size};
        else if (fg_text_equal(name, ".go.buildinfo"))
            elf->go_build = start;
        else if (fg_text_ends_with(name, ".gopclntab"))
            elf->go_functions = start;
        else if (fg_text_equal(name, ".go.module"))
            elf->go_module = start;
        // Valgrind reads no symbols of a file's second copy, such as dlmopen's libc.
        bool is_best = sections[i].sh_type == SHT_SYMTAB ||
                       (sections[i].sh_type == SHT_DYNSYM && !elf->symbols.size);
        if (is_best && sections[i].sh_link < header->e_shnum) {
            const ELF(Shdr) *strings = &sections[sections[i].sh_link];
            elf->symbols = (fg_file_part){sections[i].sh_offset, sections[i].sh_size};
            elf->symbol_names = (fg_file_part){strings->sh_offset, strings->sh_size};
        }
    }
    fg_host_release(names);
    fg_host_release(sections);
}

bool fg_elf_read(fg_elf *elf, const char *path, Addr address, uint64_t file_offset)
{
    *elf = (fg_elf){0};
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0);
    if (fd < 0)
        return false;
    ELF(Ehdr) *header = read_part(fd, 0, sizeof *header);
    bool is_elf = header && !fg_compare(header->e_ident, ELFMAG, SELFMAG) &&
                  header->e_ident[EI_CLASS] == ELF_CLASS &&
                  read_segments(elf, fd, header, address, file_offset);
    struct vg_stat status;
    if (is_elf && !VG_(fstat)(fd, &status)) {
        elf->modified = status.mtime;
        read_sections(elf, fd, header);
    }
    fg_host_release(header);
    VG_(close)(fd);
    return is_elf;
}

void fg_elf_release(fg_elf *elf)
{
    FG_RELEASE(&elf->stubs);
    FG_RELEASE(&elf->build_id);
}

static bool starts_function(const ELF(Sym) * symbol, const char *name)
{
    return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS &&
           fg_aliases_starts_function(name, ELF32_ST_TYPE(symbol->st_info));
}

void fg_elf_read_symbols(const fg_elf *elf, const char *path, bool wants_all,
                         fg_extra_symbols *extras)
{
    Int fd = elf->symbols.size ? VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0) : -1;
    if (fd < 0)
        return;
    ELF(Sym) *symbols = read_part(fd, elf->symbols.offset, elf->symbols.size);
    char *names = read_part(fd, elf->symbol_names.offset, elf->symbol_names.size);
    for (size_t i = 0; symbols && names && i < elf->symbols.size / sizeof *symbols; i++) {
        const ELF(Sym) *symbol = &symbols[i];
        const char *name = names + FG_MIN(symbol->st_name, elf->symbol_names.size);
        if ((wants_all || !symbol->st_size) && starts_function(symbol, name))
            fg_extra_symbols_add(extras, elf->bias + symbol->st_value, symbol->st_size, name);
    }
    fg_host_release(names);
    fg_host_release(symbols);
    VG_(close)(fd);
}

// .eh_frame_hdr in the one encoding that linkers write. Offsets are from the header.
typedef struct {
    UChar version_and_encodings[4];
    Int frames;
    UInt count;
    struct {
        Int function, entry;
    } rows[];
} unwind_table;

typedef struct {
    UInt length, common_entry;
    Int function; // from this field
    UInt function_size;
} unwind_entry;

static const unwind_table *unwind_table_of(const fg_elf *elf)
{
    SizeT size = elf->unwind_table.end - elf->unwind_table.start;
    const unwind_table *table = (const void *)elf->unwind_table.start;
    bool is_usable = size >= sizeof *table && fg_client_can_read(elf->unwind_table.start, size) &&
                     !fg_compare(table->version_and_encodings, "\x01\x1b\x03\x3b", 4) &&
                     table->count <= (size - sizeof *table) / sizeof table->rows[0];
    return is_usable ? table : NULL;
}

bool fg_elf_find_function(const fg_elf *elf, Addr address, fg_range *range)
{
    const unwind_table *table = unwind_table_of(elf);
    if (!table)
        return false;
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((Addr)table + table->rows[middle].function <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < table->count)
        range->end = FG_MIN(range->end, (Addr)table + table->rows[low].function);
    if (!low)
        return false;

    Addr start = (Addr)table + table->rows[low - 1].function;
    const unwind_entry *entry = (const void *)((Addr)table + table->rows[low - 1].entry);
    Addr end = range->end;
    if (fg_client_can_read((Addr)entry, sizeof *entry) &&
        (Addr)&entry->function + entry->function == start)
        end = start + entry->function_size;
    if (address >= end) {
        range->start = FG_MAX(range->start, end);
        return false;
    }
    *range = (fg_range){FG_MAX(range->start, start), FG_MIN(range->end, end)};
    return true;
}
