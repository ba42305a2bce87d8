// An ELF file that is open for reading. All zeros is none.
#ifndef FG_SYMBOLIZE_ELF_FILE_H
#define FG_SYMBOLIZE_ELF_FILE_H

#include "base/array.h"

#include <gelf.h>

typedef struct {
    Elf *elf;
    int descriptor; // libdw finds the file's folder by it
    char *path;
    fg_chars build_id; // in hex; "" if it has none
    uint64_t modified;
} fg_elf_file;

// False unless the path is a regular file in that format.
bool fg_elf_file_open(fg_elf_file *file, const char *path);
void fg_elf_file_close(fg_elf_file *file);

// The section of that name, if it has contents. For ".debug_x" that may be ".zdebug_x".
Elf_Scn *fg_elf_file_section(const fg_elf_file *file, const char *name);

// Makes a section nameless, so that libdw does not spend time on decompressing it.
void fg_elf_file_hide_section(const fg_elf_file *file, const char *name);

void fg_elf_file_append_hex(fg_chars *out, const void *bytes, size_t length);

#endif
