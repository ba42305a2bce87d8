#include "symbolize/naming.h"

#include "base/text.h"
#include "profile/aliases.h"
#include "symbolize/demangle.h"

fg_string_id fg_naming_string(fg_naming *naming, fg_string_id id)
{
    fg_string text = fg_strings_get(&naming->old->strings, id);
    return fg_strings_intern(&naming->profile->symbols->strings, text.text, text.length);
}

static void add_object(fg_naming *naming, fg_object_id id, bool is_named)
{
    fg_symbols *symbols = naming->profile->symbols;
    fg_object row = naming->old->objects.items[id];
    fg_named_object *object = &naming->objects[id];
    if (!is_named)
        object->info =
            fg_debug_info_find(naming->options->library, fg_symbols_text(naming->old, row.path),
                               fg_symbols_text(naming->old, row.build_id), row.modified);
    if (object->info && object->info->dwarf)
        object->frames = (fg_frames){.info = object->info,
                                     .symbols = symbols,
                                     .object = id,
                                     .demangles = naming->options->demangles};
    row.path = fg_naming_string(naming, row.path);
    row.build_id = fg_naming_string(naming, row.build_id);
    fg_object_id same = fg_symbols_object(symbols, row);
    FG_ASSERT(same == id);
}

void fg_naming_init(fg_naming *naming, const fg_symbolize_options *options, const fg_symbols *old,
                    fg_profile *profile)
{
    *naming = (fg_naming){.options = options, .old = old, .profile = profile};
    naming->objects = fg_host_allocate(old->objects.count * sizeof *naming->objects);
    naming->functions = fg_host_allocate(old->functions.count * sizeof *naming->functions);
    // Only naming gives a function a file.
    bool *is_named = fg_host_allocate(old->objects.count);
    for (size_t id = 1; id < old->functions.count; id++)
        is_named[old->functions.items[id].object] |= old->functions.items[id].file != 0;
    for (fg_object_id id = 1; id < old->objects.count; id++)
        add_object(naming, id, is_named[id]);
    fg_host_release(is_named);
}

void fg_naming_release(fg_naming *naming)
{
    for (size_t id = 0; id < naming->old->objects.count; id++)
        fg_frames_release(&naming->objects[id].frames);
    fg_host_release(naming->objects);
    fg_host_release(naming->functions);
    fg_map_release(&naming->inlined_rows);
    FG_RELEASE(&naming->path);
}

static fg_file_id copy_file(fg_naming *naming, fg_file_id id)
{
    fg_file file = naming->old->files.items[id];
    file.path = fg_naming_string(naming, file.path);
    return fg_symbols_file(naming->profile->symbols, file);
}

fg_location_id fg_naming_location(fg_naming *naming, fg_location_id id)
{
    fg_location line = naming->old->locations.items[id];
    line.file = copy_file(naming, line.file);
    return fg_symbols_location_at(naming->profile->symbols, line,
                                  fg_symbols_address(naming->old, id));
}

static void name_from_symbol(fg_naming *naming, fg_function *function, const char *symbol)
{
    fg_symbols *symbols = naming->profile->symbols;
    fg_chars name = {0};
    if (naming->options->demangles && fg_demangle_append(&name, symbol, true)) {
        function->name = fg_symbols_frame_name(symbols, name.items, name.count);
        function->symbol = fg_strings_intern_text(&symbols->strings, symbol);
    } else if (!function->symbol) {
        function->name = fg_symbols_frame_name(symbols, symbol, fg_length(symbol));
    }
    FG_RELEASE(&name);
}

static void find_symbol(fg_naming *naming, fg_function *function, uint64_t offset)
{
    const fg_code_symbol *found =
        fg_debug_info_symbol(naming->objects[function->object].info, offset);
    if (!found)
        return;
    fg_chars plain = {0};
    fg_aliases_strip(&plain, found->name);
    function->kind = FG_KIND_FUNCTION;
    function->offset = found->start;
    name_from_symbol(naming, function, plain.items);
    FG_RELEASE(&plain);
}

static fg_function_id name_function(fg_naming *naming, fg_function_id id, uint64_t offset)
{
    fg_function function = naming->old->functions.items[id];
    fg_named_object *object = &naming->objects[function.object];
    const char *symbol = fg_symbols_text(naming->old, function.symbol);
    function.name = fg_naming_string(naming, function.name);
    function.symbol = fg_naming_string(naming, function.symbol);
    function.called_name = fg_naming_string(naming, function.called_name);
    function.file = copy_file(naming, function.file);
    if (object->info && function.kind == FG_KIND_UNNAMED)
        find_symbol(naming, &function, offset);
    else if (object->info && *symbol)
        name_from_symbol(naming, &function, symbol);
    if (object->frames.info) {
        fg_location first = fg_frames_outermost_line(&object->frames, function.offset);
        if (!first.file)
            first = fg_frames_declaration(&object->frames, function.offset);
        function.file = first.file;
        function.line = first.line;
        if (function.kind != FG_KIND_UNNAMED)
            fg_frames_note_called(&object->frames, function.offset, function.name);
    }
    return fg_symbols_function(naming->profile->symbols, function);
}

fg_function_id fg_naming_function(fg_naming *naming, fg_function_id id)
{
    if (id && !naming->functions[id])
        naming->functions[id] = name_function(naming, id, naming->old->functions.items[id].offset);
    return naming->functions[id];
}

fg_function_id fg_naming_function_at(fg_naming *naming, fg_function_id id, uint64_t offset)
{
    const fg_function *function = &naming->old->functions.items[id];
    bool may_differ =
        function->kind == FG_KIND_UNNAMED && naming->objects[function->object].frames.info;
    return may_differ ? name_function(naming, id, offset) : fg_naming_function(naming, id);
}

fg_scope_id fg_naming_inlined_at(fg_naming *naming, fg_address address)
{
    fg_debug_info *info = naming->objects[address.object].frames.info;
    uint64_t end = UINT64_MAX;
    fg_scope_id scope =
        info && naming->options->inlines ? fg_scopes_find(&info->index, address.offset, &end) : 0;
    return scope && info->index.scopes.items[scope].outer ? scope : 0;
}

// A context runs the code of one object, so it and a scope of that object say which frame is meant.
// The top bit sets apart the frames around a recursive call, which have no lines.
static uint64_t row_key(fg_context_id context, fg_scope_id scope, fg_address address)
{
    return fg_map_pair(context, scope | address.is_stand_in << 31);
}

fg_context_id fg_naming_enter(fg_naming *naming, fg_context_id context, fg_scope_id scope,
                              fg_address address)
{
    fg_frames *frames = &naming->objects[address.object].frames;
    fg_context_id row = 0;
    for (; scope && frames->info->index.scopes.items[scope].outer;
         scope = frames->info->index.scopes.items[scope].outer) {
        if ((row = fg_map_get(&naming->inlined_rows, row_key(context, scope, address))))
            break;
        FG_PUSH(&naming->path, scope);
    }
    for (row = row ? row : context; naming->path.count; naming->path.count--) {
        scope = FG_LAST(&naming->path);
        fg_context frame = {row, fg_frames_inlined(frames, scope), 0};
        if (!address.is_stand_in)
            frame.call_site = fg_symbols_location_at(naming->profile->symbols,
                                                     fg_frames_call_line(frames, scope), address);
        row = fg_tree_append(&naming->profile->tree, frame);
        fg_map_set(&naming->inlined_rows, row_key(context, scope, address), row);
    }
    return row;
}
