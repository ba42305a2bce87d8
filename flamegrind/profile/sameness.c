#include "profile/sameness.h"

#include "base/text.h"
#include "profile/names.h"

#define SEVERAL UINT32_MAX

// The maps' keys are a name and a place, and their values are rows.
typedef struct {
    const fg_symbols *symbols;
    fg_function_id *same;
    fg_map places;
    fg_map by_full_name;
    fg_map called_in_object, called_by_short_name; // or SEVERAL
    fg_strings short_names;
} finder;

// The kernel's read, a label "read" and the program's read have only their name in common.
static uint32_t family_of(fg_function_kind kind)
{
    bool is_code = kind == FG_KIND_INLINED || kind == FG_KIND_ALLOCATOR ||
                   kind == FG_KIND_UNNAMED || kind == FG_KIND_JITTED;
    return is_code ? FG_KIND_FUNCTION : kind;
}

static uint64_t key_of(finder *state, uint32_t name, const fg_function *function, fg_file_id file)
{
    uint64_t place =
        fg_map_pair(function->object * FG_KIND_COUNT + family_of(function->kind), file);
    if (!fg_map_get(&state->places, place))
        fg_map_set(&state->places, place, (uint32_t)state->places.count + 1);
    return fg_map_pair(name, fg_map_get(&state->places, place));
}

static uint64_t full_key(finder *state, const fg_function *function)
{
    return key_of(state, fg_sameness_full_name(function), function, function->file);
}

static uint64_t short_key(finder *state, const fg_function *function)
{
    fg_chars name = {0};
    fg_names_append(&name, fg_symbols_text(state->symbols, function->name), FG_NAME_NO_SIGNATURE);
    fg_string_id id = fg_strings_intern(&state->short_names, name.items, name.count);
    FG_RELEASE(&name);
    return key_of(state, id, function, function->file);
}

static void offer(fg_map *candidates, uint64_t key, fg_function_id id)
{
    fg_map_set(candidates, key, fg_map_get(candidates, key) ? SEVERAL : id);
}

static void add_called(finder *state, fg_function_id id, bool has_inlined)
{
    const fg_function *function = &state->symbols->functions.items[id];
    uint64_t key = full_key(state, function);
    state->same[id] = fg_map_get(&state->by_full_name, key);
    if (state->same[id])
        return;
    state->same[id] = id;
    fg_map_set(&state->by_full_name, key, id);
    if (!has_inlined)
        return;
    offer(&state->called_in_object, key_of(state, function->name, function, 0), id);
    if (fg_text_find(fg_symbols_name(state->symbols, id), "("))
        offer(&state->called_by_short_name, short_key(state, function), id);
}

// Only such files have static functions of their own.
static bool is_in_translation_unit(const fg_symbols *symbols, const fg_function *function)
{
    static const char *const endings[] = {".c", ".cc", ".cpp", ".cxx", ".c++", ".C"};
    const char *path = fg_symbols_text(symbols, symbols->files.items[function->file].path);
    for (size_t i = 0; i < FG_COUNT_OF(endings); i++)
        if (fg_text_ends_with(path, endings[i]))
            return true;
    return false;
}

// The called row of an inlined function whose file or name is not quite that row's, or 0. Without
// a called name, `sum` can only be taken for `sum(int)` if the file has no other sum.
static fg_function_id find_called(finder *state, const fg_function *function)
{
    const fg_symbols *symbols = state->symbols;
    if (!function->called_name) {
        fg_function_id id = fg_map_get(&state->called_by_short_name, short_key(state, function));
        return id == SEVERAL ? 0 : id;
    }
    fg_function_id id =
        fg_map_get(&state->called_in_object, key_of(state, function->called_name, function, 0));
    if (id == SEVERAL || (is_in_translation_unit(symbols, function) &&
                          is_in_translation_unit(symbols, &symbols->functions.items[id])))
        return 0;
    return id;
}

static void add_inlined(finder *state, fg_function_id id)
{
    const fg_function *function = &state->symbols->functions.items[id];
    uint64_t key = full_key(state, function);
    fg_function_id same = fg_map_get(&state->by_full_name, key);
    if (!same)
        same = find_called(state, function);
    state->same[id] = same ? same : id;
    fg_map_set(&state->by_full_name, key, state->same[id]);
}

fg_function_id *fg_sameness_find(const fg_symbols *symbols)
{
    size_t count = symbols->functions.count;
    const fg_function *functions = symbols->functions.items;
    finder state = {.symbols = symbols, .same = fg_host_allocate(count * sizeof *state.same)};
    bool has_inlined = false;
    for (fg_function_id id = 1; id < count; id++)
        has_inlined |= functions[id].kind == FG_KIND_INLINED;
    for (fg_function_id id = 1; id < count; id++)
        if (functions[id].kind != FG_KIND_INLINED)
            add_called(&state, id, has_inlined);
    for (fg_function_id id = 1; id < count; id++)
        if (functions[id].kind == FG_KIND_INLINED)
            add_inlined(&state, id);
    fg_map_release(&state.places);
    fg_map_release(&state.by_full_name);
    fg_map_release(&state.called_in_object);
    fg_map_release(&state.called_by_short_name);
    fg_strings_release(&state.short_names);
    return state.same;
}
