#include "tool/code/objects.h"

#include "tool/output/warnings.h"
#include "tool/state.h"

static FG_ARRAY(fg_mapped_object *) objects;

// The last mapping of a file that proved not to be ELF, as when generated code is in a memfd.
static struct {
    ULong device, inode;
} not_elf;

static bool holds(const fg_mapped_object *object, Addr address)
{
    return address >= object->elf.code.start && address < object->elf.code.end;
}

// VG_(find_DebugInfo) knows only .text, and code can be in other sections.
static const DebugInfo *find_debug_info(const fg_mapped_object *object, const char *path)
{
    for (const DebugInfo *info = NULL; (info = VG_(next_DebugInfo)(info));) {
        Addr text = VG_(DebugInfo_get_text_avma)(info);
        bool is_ours =
            holds(object, text) || ((Addr)VG_(DebugInfo_get_text_bias)(info) == object->elf.bias &&
                                    !VG_(strcmp)(VG_(DebugInfo_get_filename)(info), path));
        if (!is_ours || !VG_(DebugInfo_get_text_size)(info))
            continue;
        // From 3.22, symbols are read at the first look-up.
        const HChar *name;
        VG_(get_fnname)(VG_(current_DiEpoch)(), text, &name);
        return VG_(find_DebugInfo)(VG_(current_DiEpoch)(), text);
    }
    return NULL;
}

static fg_mapped_object *add_object(Addr address)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);
    const char *path = segment && segment->kind == SkFileC ? VG_(am_get_filename)(segment) : NULL;
    if (!path || (segment->dev == not_elf.device && segment->ino == not_elf.inode))
        return NULL;
    fg_elf elf;
    if (!fg_elf_read(&elf, path, address, segment->offset + (address - segment->start))) {
        not_elf.device = segment->dev;
        not_elf.inode = segment->ino;
        fg_elf_release(&elf);
        return NULL;
    }
    fg_symbols *symbols = fg_state.tracker->symbols;
    fg_object row = {fg_strings_intern_text(&symbols->strings, path),
                     fg_strings_intern(&symbols->strings, elf.build_id.items, elf.build_id.count),
                     elf.modified};
    fg_mapped_object *object = fg_host_allocate(sizeof *object);
    object->elf = elf;
    object->id = fg_symbols_object(symbols, row);
    path = fg_symbols_text(symbols, row.path);
    object->info = find_debug_info(object, path);
    fg_elf_read_symbols(&elf, path, !object->info, &object->extras);
    // The process's first instruction is the loader's entry point, which seldom has a symbol.
    if (!objects.count)
        fg_extra_symbols_add(&object->extras, address, 0, "_start");
    FG_PUSH(&objects, object);
    return object;
}

fg_mapped_object *fg_objects_find(Addr address)
{
    for (size_t i = 0; i < objects.count; i++) {
        fg_mapped_object *object = objects.items[i];
        if (holds(object, address)) {
            objects.items[i] = objects.items[i / 2]; // the busy ones drift to the front
            return objects.items[i / 2] = object;
        }
    }
    return add_object(address);
}

bool fg_objects_forget(Addr start, SizeT size)
{
    size_t count = objects.count;
    for (size_t i = count; i--;) {
        fg_mapped_object *object = objects.items[i];
        if (object->elf.code.end <= start || object->elf.code.start >= start + size)
            continue;
        fg_elf_release(&object->elf);
        fg_extra_symbols_release(&object->extras);
        fg_map_release(&object->routines);
        fg_map_release(&object->inlined_ranges);
        fg_host_release(object);
        objects.items[i] = objects.items[--objects.count];
    }
    return objects.count != count;
}

void fg_objects_warn(fg_profile *profile)
{
    for (size_t i = 0; i < objects.count; i++) {
        const fg_mapped_object *object = objects.items[i];
        const fg_symbols *symbols = profile->symbols;
        const char *path = fg_symbols_text(symbols, symbols->objects.items[object->id].path);
        if (object->elf.has_line_table && !object->info)
            fg_warnings_add(profile,
                            "Valgrind cannot read the debug info of %s, so it has no lines or "
                            "inlined frames. Use a newer Valgrind, or link with GNU ld.",
                            path);
        else if (object->elf.has_string_offsets && !FG_READS_CLANG_DWARF5 &&
                 !object->has_given_inlining)
            fg_warnings_add(profile,
                            "This Valgrind cannot read all the debug info of %s, so its inlined "
                            "frames are missing. Compile with -gdwarf-4, or use Valgrind 3.20 "
                            "or later.",
                            path);
        else if (object->lacks_inlined_names && object->elf.has_line_table)
            fg_warnings_add(profile,
                            "This Valgrind cannot read the names of some inlined functions in %s, "
                            "so they are named after their files. Valgrind 3.26 or later can.",
                            path);
    }
}
