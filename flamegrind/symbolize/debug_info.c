#include "config.h"

#include "symbolize/debug_info.h"

#include "base/hosted/messages.h"
#include "base/text.h"
#include "profile/review.h"

#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void set_problem(fg_debug_info *info, const char *problem)
{
    info->problem.count = 0;
    fg_chars_append_text(&info->problem, problem);
}

// libdw passes over a section that it cannot decompress, and then only says that there is no DWARF.
static const char *decompress(const fg_elf_file *file, const char *name)
{
    enum { ZSTD = 2 };
    Elf_Scn *section = fg_elf_file_section(file, name);
    GElf_Chdr header;
    if (!section || !gelf_getchdr(section, &header) || elf_compress(section, 0, 0) >= 0)
        return NULL;
    return header.ch_type == ZSTD
               ? "it is compressed with zstd, which needs elfutils 0.189 or later"
               : "its compressed data is damaged";
}

// Only types need to know where variables are. That is not worth decompressing for each of the
// distribution's libraries in every run.
static void hide_if_compressed(const fg_elf_file *file, const char *name)
{
    Elf_Scn *section = fg_elf_file_section(file, name);
    GElf_Chdr header;
    if (section && gelf_getchdr(section, &header))
        fg_elf_file_hide_section(file, name);
}

static Dwarf *begin(fg_debug_info *info, const fg_elf_file *file)
{
    static const char *const unused[] = {".debug_macro",   ".debug_macinfo",  ".debug_frame",
                                         ".debug_aranges", ".debug_pubnames", ".debug_pubtypes"};
    for (size_t i = 0; i < FG_COUNT_OF(unused); i++)
        fg_elf_file_hide_section(file, unused[i]);
    if (file != &info->object) {
        hide_if_compressed(file, ".debug_loc");
        hide_if_compressed(file, ".debug_loclists");
    }
    const char *problem = decompress(file, ".debug_info");
    Dwarf *dwarf = problem ? NULL : dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (!dwarf)
        set_problem(info, problem ? problem : dwarf_errmsg(-1));
    return dwarf;
}

// Left to itself, libdw would take any file of the right name.
static bool add_shared_part(fg_debug_library *library, fg_debug_info *info, const fg_elf_file *file)
{
    const char *name = NULL;
    const void *id = NULL;
    ssize_t length = dwelf_dwarf_gnu_debugaltlink(info->dwarf, &name, &id);
    if (length <= 0)
        return true;
    fg_chars build_id = {0}, likely = {0};
    fg_elf_file_append_hex(&build_id, id, (size_t)length);
    char *real = *name == '/' ? NULL : realpath(file->path, NULL);
    if (real)
        fg_chars_append(&likely, real, (size_t)(fg_text_base_name(real) - real));
    fg_chars_append_text(&likely, name);
    info->shared =
        fg_search_debug_file(&library->search, build_id.items, NULL, likely.items, &info->problem);
    if (info->shared.elf)
        info->shared_dwarf = begin(info, &info->shared);
    else if (!info->problem.count)
        fg_chars_format(&info->problem, "a part of it is in %s, which is missing", likely.items);
    if (info->shared_dwarf)
        dwarf_setalt(info->dwarf, info->shared_dwarf);
    free(real);
    FG_RELEASE(&build_id);
    FG_RELEASE(&likely);
    return info->shared_dwarf;
}

static void load(fg_debug_library *library, fg_debug_info *info)
{
    info->object = fg_search_object(info->path, info->build_id, info->modified, &info->problem);
    const fg_elf_file *file = &info->object;
    if (!fg_elf_file_section(file, ".debug_info")) {
        info->separate =
            fg_search_debug_file(&library->search, info->build_id, file, NULL, &info->problem);
        file = &info->separate;
    }
    if (file->elf)
        info->problem.count = 0;
    if (!fg_elf_file_section(file, ".debug_info") || !(info->dwarf = begin(info, file)))
        return;
    if (add_shared_part(library, info, file)) {
        info->problem.count = 0;
        fg_scopes_init(&info->index, info->dwarf);
    } else {
        dwarf_end(info->dwarf);
        info->dwarf = NULL;
    }
}

fg_debug_info *fg_debug_info_find(fg_debug_library *library, const char *path, const char *build_id,
                                  uint64_t modified)
{
    for (size_t i = 0; i < library->objects.count; i++) {
        fg_debug_info *known = library->objects.items[i];
        if (fg_text_equal(known->path, path) && fg_text_equal(known->build_id, build_id) &&
            (*build_id || known->modified == modified))
            return known;
    }
    fg_debug_info *info = fg_host_allocate(sizeof *info);
    *info =
        (fg_debug_info){.path = strdup(path), .build_id = strdup(build_id), .modified = modified};
    FG_PUSH(&library->objects, info);
    load(library, info);
    return info;
}

void fg_debug_info_release_all(fg_debug_library *library)
{
    for (size_t i = 0; i < library->objects.count; i++) {
        fg_debug_info *info = library->objects.items[i];
        fg_scopes_release(&info->index);
        fg_symbol_table_release(&info->symbols);
        dwarf_end(info->dwarf);
        dwarf_end(info->shared_dwarf);
        fg_elf_file_close(&info->object);
        fg_elf_file_close(&info->separate);
        fg_elf_file_close(&info->shared);
        FG_RELEASE(&info->problem);
        free(info->path);
        free(info->build_id);
        fg_host_release(info);
    }
    FG_RELEASE(&library->objects);
    fg_search_release(&library->search);
}

const fg_code_symbol *fg_debug_info_symbol(fg_debug_info *info, uint64_t offset)
{
    if (!info->has_read_symbols)
        fg_symbol_table_read(&info->symbols, fg_elf_file_section(&info->separate, ".symtab")
                                                 ? &info->separate
                                                 : &info->object);
    info->has_read_symbols = true;
    return fg_symbol_table_find(&info->symbols, offset);
}

static bool has_package(const fg_debug_info *info)
{
    fg_chars path = {0};
    FG_APPEND(&path, info->path, ".dwp");
    bool is_there = !access(path.items, F_OK);
    FG_RELEASE(&path);
    return is_there;
}

bool fg_debug_info_explain(const fg_debug_info *info, fg_chars *warning)
{
    if (!info->problem.count && !info->index.damage && !info->index.missing_split)
        return false;
    FG_APPEND(warning, FG_NAMES_DEBUG_INFO, info->path);
    if (info->problem.count)
        FG_APPEND(warning,
                  " cannot be read, so it has no lines or inlined frames: ", info->problem.items,
                  ".");
    else if (info->index.damage)
        FG_APPEND(warning, " is damaged, so some of its lines and inlined frames are missing: ",
                  info->index.damage, ".");
    else
        FG_APPEND(warning, " is split, and some of its inlined frames are missing: ",
                  info->index.missing_split, " is not there, or is from another build",
                  has_package(info) ? ", and reading a .dwp needs elfutils 0.191 or later." : ".");
    return true;
}
