#include "profile/symbols.h"

#include "base/hash.h"
#include "base/text.h"

const fg_kind_spelling fg_kind_spellings[FG_KIND_COUNT] = {
    [FG_KIND_FUNCTION] = {"function", ""},   [FG_KIND_INLINED] = {"inlined", "_[i]"},
    [FG_KIND_ALLOCATOR] = {"allocator", ""}, [FG_KIND_UNNAMED] = {"unnamed", ""},
    [FG_KIND_SYNTHETIC] = {"synthetic", ""}, [FG_KIND_THREAD] = {"thread", ""},
    [FG_KIND_LABEL] = {"label", ""},         [FG_KIND_KERNEL] = {"kernel", "_[k]"},
    [FG_KIND_JITTED] = {"jitted", "_[j]"},   [FG_KIND_WAKER] = {"waker", "_[w]"},
    [FG_KIND_SCRIPT] = {"script", ""},       [FG_KIND_TYPE] = {"type", ""},
};

fg_symbols *fg_symbols_create(void)
{
    fg_symbols *symbols = fg_host_allocate(sizeof *symbols);
    FG_RESIZE(&symbols->objects, 1);
    FG_RESIZE(&symbols->files, 1);
    FG_RESIZE(&symbols->locations, 1);
    FG_RESIZE(&symbols->functions, 1);
    return symbols;
}

void fg_symbols_destroy(fg_symbols *symbols)
{
    if (!symbols)
        return;
    fg_strings_release(&symbols->strings);
    FG_RELEASE(&symbols->objects);
    FG_RELEASE(&symbols->files);
    FG_RELEASE(&symbols->locations);
    FG_RELEASE(&symbols->addresses);
    FG_RELEASE(&symbols->functions);
    fg_index_release(&symbols->address_ids);
    fg_map_release(&symbols->object_ids);
    fg_map_release(&symbols->file_ids);
    fg_map_release(&symbols->location_ids);
    fg_index_release(&symbols->function_ids);
    FG_RELEASE(&symbols->own_globs);
    fg_host_release(symbols);
}

// The id of `key`, which is `next` if the key is new. Key 0 belongs to row 0.
static uint32_t id_of(fg_map *ids, uint64_t key, size_t next)
{
    uint32_t id = fg_map_get(ids, key);
    if (id || !key)
        return id;
    fg_map_set(ids, key, (uint32_t)next);
    return (uint32_t)next;
}

fg_object_id fg_symbols_object(fg_symbols *symbols, fg_object object)
{
    uint64_t key = fg_map_pair(object.path, object.build_id);
    fg_object_id id = id_of(&symbols->object_ids, key, symbols->objects.count);
    if (id == symbols->objects.count)
        FG_PUSH(&symbols->objects, object);
    return id;
}

fg_file_id fg_symbols_file(fg_symbols *symbols, fg_file file)
{
    fg_file_id id = id_of(&symbols->file_ids, file.path, symbols->files.count);
    if (id == symbols->files.count)
        FG_PUSH(&symbols->files, file);
    return id;
}

fg_location_id fg_symbols_location(fg_symbols *symbols, fg_file_id file, uint32_t line)
{
    uint64_t key = file ? fg_map_pair(file, line) : 0;
    fg_location_id id = id_of(&symbols->location_ids, key, symbols->locations.count);
    if (id == symbols->locations.count)
        FG_PUSH(&symbols->locations, (fg_location){file, line});
    return id;
}

fg_location_id fg_symbols_location_at(fg_symbols *symbols, fg_location line, fg_address address)
{
    if (!address.object)
        return fg_symbols_location(symbols, line.file, line.line);
    fg_index_probe probe = fg_index_start(fg_hash_bytes(&address, sizeof address));
    for (fg_location_id id; (id = fg_index_next(&symbols->address_ids, &probe));)
        if (!fg_compare(&symbols->addresses.items[id], &address, sizeof address) &&
            !fg_compare(&symbols->locations.items[id], &line, sizeof line))
            return id;
    fg_location_id id = (fg_location_id)symbols->locations.count;
    FG_PUSH(&symbols->locations, line);
    FG_RESIZE(&symbols->addresses, id);
    FG_PUSH(&symbols->addresses, address);
    fg_index_add(&symbols->address_ids, probe.hash, id);
    return id;
}

static bool is_same_row(const fg_function *a, const fg_function *b)
{
    return a->name == b->name && a->kind == b->kind && a->object == b->object &&
           a->file == b->file && a->called_name == b->called_name &&
           (a->file || a->offset == b->offset);
}

fg_function_id fg_symbols_function(fg_symbols *symbols, fg_function function)
{
    uint32_t identity[] = {function.name, function.kind, function.object,
                           function.file ? function.file : (uint32_t)function.offset};
    fg_index_probe probe = fg_index_start(fg_hash_bytes(identity, sizeof identity));
    for (fg_function_id id; (id = fg_index_next(&symbols->function_ids, &probe));)
        if (is_same_row(&symbols->functions.items[id], &function))
            return id;
    fg_function_id id = (fg_function_id)symbols->functions.count;
    FG_PUSH(&symbols->functions, function);
    fg_index_add(&symbols->function_ids, probe.hash, id);
    return id;
}

fg_string_id fg_symbols_frame_name(fg_symbols *symbols, const char *bytes, size_t length)
{
    fg_chars name = {0};
    fg_text_append_frame_name(&name, bytes, length);
    fg_string_id id = fg_strings_intern(&symbols->strings, name.items, name.count);
    FG_RELEASE(&name);
    return id;
}

fg_function_id fg_symbols_named(fg_symbols *symbols, const char *name, fg_function_kind kind)
{
    fg_string_id text = fg_symbols_frame_name(symbols, name, fg_length(name));
    return fg_symbols_function(symbols, (fg_function){.name = text, .kind = kind});
}
