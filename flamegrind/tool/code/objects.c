#include "tool/code/objects.h"

#include "base/text.h"
#include "tool/state.h"
#include "tool/warnings.h"

static FG_ARRAY(fg_mapped_object *) objects;

// The last mapping of a file that proved not to be ELF, as when generated code is in a memfd.
static struct {
    ULong device, inode;
} not_elf;

static fg_chars unreadable; // the path of the first object that was gone before it ran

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

static bool is_system_path(const char *path)
{
    static const char *const folders[] = {"/usr/bin/", "/usr/sbin/", "/usr/lib", "/bin/",
                                          "/sbin/",    "/lib/",      "/lib32/",  "/lib64/"};
    for (size_t i = 0; i < FG_COUNT_OF(folders); i++)
        if (fg_text_starts_with(path, folders[i]))
            return true;
    return false;
}

// A memfd or a deleted file has no path that opens it, but the program may still have it open.
static const char *readable_path(const NSegment *segment, const char *path)
{
    enum { MOST_DESCRIPTORS = 1024 };
    static char descriptor[32];
    struct vg_stat status;
    if (!sr_isError(VG_(stat)(path, &status)))
        return path;
    for (Int fd = 0; fd < MOST_DESCRIPTORS; fd++) {
        if (!VG_(fstat)(fd, &status) && status.dev == segment->dev && status.ino == segment->ino) {
            VG_(sprintf)(descriptor, "/proc/self/fd/%d", fd);
            return descriptor;
        }
    }
    return path;
}

// The file's start is in the first of its segments.
static bool was_loaded_as_elf(const NSegment *segment)
{
    static const char magic[] = "\177ELF";
    ULong inode = segment->ino;
    while (segment && segment->ino == inode && segment->offset)
        segment = VG_(am_find_nsegment)(segment->start - 1);
    return segment && segment->ino == inode && fg_client_can_read(segment->start, sizeof magic) &&
           !fg_compare((const void *)segment->start, magic, sizeof magic - 1);
}

static fg_mapped_object *add_object(Addr address)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);
    const char *path = segment && segment->kind == SkFileC ? VG_(am_get_filename)(segment) : NULL;
    if (!path || (segment->dev == not_elf.device && segment->ino == not_elf.inode))
        return NULL;
    fg_elf elf;
    const char *readable = readable_path(segment, path);
    bool has_no_path = readable != path;
    if (!fg_elf_read(&elf, readable, address, segment->offset + (address - segment->start))) {
        not_elf.device = segment->dev;
        not_elf.inode = segment->ino;
        fg_elf_release(&elf);
        if (!unreadable.count && was_loaded_as_elf(segment))
            fg_text_append_printable(&unreadable, path, fg_length(path));
        return NULL;
    }
    fg_symbols *symbols = fg_state.tracker->symbols;
    fg_object row = {
        fg_strings_intern_text(&symbols->strings, path),
        fg_strings_intern(&symbols->strings, elf.build_id.items, elf.build_id.count),
        elf.modified,
        {elf.code.start - elf.bias, elf.code.end - elf.code.start, elf.code_file_offset, elf.bias}};
    fg_mapped_object *object = fg_host_allocate(sizeof *object);
    object->elf = elf;
    object->id = fg_symbols_object(symbols, row);
    path = fg_symbols_text(symbols, row.path);
    object->is_the_systems = is_system_path(path);
    object->info = find_debug_info(object, path);
    fg_elf_read_symbols(&elf, has_no_path ? readable : path, !object->info, &object->extras);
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
        fg_map_release(&object->inlining);
        fg_host_release(object);
        objects.items[i] = objects.items[--objects.count];
    }
    return objects.count != count;
}

static void complete(fg_profile *profile)
{
    if (unreadable.count)
        fg_warnings_add(profile,
                        "%s could no longer be opened when its code first ran, so that is one "
                        "frame, [jit]. Keep the file in place during the run.",
                        unreadable.items);
}

const fg_hooks fg_objects_hooks = {.complete = complete};
