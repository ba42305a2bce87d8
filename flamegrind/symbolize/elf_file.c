#include "config.h"

#include "symbolize/elf_file.h"

#include "base/hosted/messages.h"
#include "base/text.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void fg_elf_file_append_hex(fg_chars *out, const void *bytes, size_t length)
{
    fg_chars_append_text(out, "");
    for (size_t i = 0; i < length; i++)
        fg_chars_format(out, "%02x", ((const unsigned char *)bytes)[i]);
}

bool fg_elf_file_open(fg_elf_file *file, const char *path)
{
    *file = (fg_elf_file){0};
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return false;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    elf_version(EV_CURRENT);
    // Not mapped, since a build that overwrites the file would then end this process.
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    if (!elf || elf_kind(elf) != ELF_K_ELF) {
        elf_end(elf);
        close(descriptor);
        return false;
    }
    *file = (fg_elf_file){elf, descriptor, strdup(path), {0}, (uint64_t)status.st_mtime};
    const void *id = NULL;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &id);
    fg_elf_file_append_hex(&file->build_id, id, length > 0 ? (size_t)length : 0);
    return true;
}

void fg_elf_file_close(fg_elf_file *file)
{
    if (!file->elf)
        return;
    elf_end(file->elf);
    close(file->descriptor);
    free(file->path);
    FG_RELEASE(&file->build_id);
    *file = (fg_elf_file){0};
}

Elf_Scn *fg_elf_file_section(const fg_elf_file *file, const char *name)
{
    size_t names = 0;
    if (!file->elf || elf_getshdrstrndx(file->elf, &names))
        return NULL;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS || !header.sh_size)
            continue;
        const char *found = elf_strptr(file->elf, names, header.sh_name);
        if (found && (fg_text_equal(found, name) ||
                      (fg_text_starts_with(found, ".z") && fg_text_equal(found + 2, name + 1))))
            return section;
    }
    return NULL;
}

void fg_elf_file_hide_section(const fg_elf_file *file, const char *name)
{
    Elf_Scn *section = fg_elf_file_section(file, name);
    GElf_Shdr header;
    if (section && gelf_getshdr(section, &header)) {
        header.sh_name = 0;
        gelf_update_shdr(section, &header);
    }
}
