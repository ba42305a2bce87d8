#include "symbolize/types.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "symbolize/cpp_types.h"
#include "symbolize/declarations.h"
#include "symbolize/demangle.h"
#include "symbolize/line_types.h"
#include "symbolize/rust_types.h"
#include "symbolize/type_entries.h"
#include "symbolize/type_fields.h"

#include <string.h>

typedef struct {
    fg_string_id name;
    Dwarf_Die entry; // for its members; its `addr` is NULL if there are none to show
} found_type;

typedef struct {
    fg_cpp_search cpp;
    fg_rust_search rust;
    fg_library_type answer;
    Dwarf_Die entry; // of the answer or its elements; its `addr` is NULL if that is not known
} library_search;

typedef struct {
    fg_naming *naming;
    const fg_context *contexts;
    fg_context_id *first_child, *next_sibling;
    fg_strings names;
    fg_map name_ids;            // by DWARF entry, or by function
    fg_map known_lines;         // rows of `types` plus 1, by call site and mean size
    FG_ARRAY(found_type) types; // of those lines
    fg_chars text;
} finder;

// The innermost scope at a call, or NULL.
static fg_scope *scope_at(const finder *state, fg_address address, fg_scopes **index)
{
    fg_debug_info *info = state->naming->objects[address.object].frames.info;
    uint64_t end = UINT64_MAX;
    fg_scope_id scope = info ? fg_scopes_find(&info->index, address.offset, &end) : 0;
    *index = info ? &info->index : NULL;
    return scope ? &info->index.scopes.items[scope] : NULL;
}

static fg_address address_of(const finder *state, fg_context_id id)
{
    return fg_symbols_address(state->naming->old, state->contexts[id].call_site);
}

static const char *remember_name(finder *state, uint64_t key)
{
    if (!fg_map_get(&state->name_ids, key))
        fg_map_set(
            &state->name_ids, key,
            fg_strings_intern_text(&state->names, state->text.count ? state->text.items : "?"));
    return fg_strings_get(&state->names, fg_map_get(&state->name_ids, key)).text;
}

static const char *function_name(finder *state, fg_function_id id)
{
    const fg_symbols *old = state->naming->old;
    uint64_t key = fg_map_pair(UINT32_MAX, id);
    state->text.count = 0;
    if (!fg_map_get(&state->name_ids, key) &&
        !fg_demangle_append(&state->text, fg_symbols_text(old, old->functions.items[id].symbol),
                            false))
        fg_chars_append_text(&state->text, fg_symbols_name(old, id));
    return remember_name(state, key);
}

static fg_library_verdict step(library_search *search, fg_library_frame frame)
{
    search->answer.entry = FG_ENTRY_UNCHANGED;
    fg_library_verdict verdict = fg_cpp_types_is_library(frame.name)
                                     ? fg_cpp_types_step(&search->cpp, frame, &search->answer)
                                     : fg_rust_types_step(&search->rust, frame, &search->answer);
    if (search->answer.entry != FG_ENTRY_UNCHANGED)
        search->entry = (Dwarf_Die){0};
    return verdict;
}

static bool find_entry(fg_scopes *index, Dwarf_Die scope, fg_library_entry where, Dwarf_Die *type)
{
    if (where == FG_ENTRY_RESULT)
        return fg_type_entries_pointee(&scope, type);
    if (where == FG_ENTRY_CLASS_PARAMETER)
        return fg_declarations_go_outward(index, &scope) && fg_type_entries_parameter(&scope, type);
    return where == FG_ENTRY_PARAMETER && fg_type_entries_parameter(&scope, type);
}

static fg_library_verdict step_in_scope(finder *state, library_search *search, fg_scopes *index,
                                        Dwarf_Die scope)
{
    uint64_t key = (uintptr_t)fg_declarations_origin(&scope);
    state->text.count = 0;
    if (!fg_map_get(&state->name_ids, key))
        fg_declarations_append_name(index, &scope, &state->text);
    const char *name = remember_name(state, key);
    state->text.count = 0;
    Dwarf_Die type;
    if (fg_rust_types_is_generic(name) && fg_type_entries_parameter(&scope, &type))
        fg_type_entries_append_name(index, type, &state->text);
    fg_library_verdict verdict =
        step(search, (fg_library_frame){name, state->text.count ? state->text.items : NULL, true});
    if (find_entry(index, scope, search->answer.entry, &type))
        search->entry = type;
    return verdict;
}

static fg_string_id intern(finder *state, const fg_chars *type)
{
    fg_symbols *symbols = state->naming->profile->symbols;
    return type->count ? fg_symbols_frame_name(symbols, type->items, type->count) : 0;
}

static void search_frames(finder *state, library_search *search, fg_context_id id)
{
    for (fg_library_verdict verdict = FG_TYPE_GO_ON;
         verdict == FG_TYPE_GO_ON && state->contexts[id].parent; id = state->contexts[id].parent) {
        fg_scopes *index;
        const fg_scope *found = scope_at(state, address_of(state, id), &index);
        fg_function_id caller = state->contexts[state->contexts[id].parent].function;
        if (!found)
            verdict = step(search, (fg_library_frame){.name = function_name(state, caller)});
        // Naming a scope can index more units, which moves the scopes.
        for (fg_scope_id scope = found ? (fg_scope_id)(found - index->scopes.items) : 0;
             scope && verdict == FG_TYPE_GO_ON; scope = index->scopes.items[scope].outer)
            verdict = step_in_scope(state, search, index, index->scopes.items[scope].die);
    }
}

static found_type find_in_library(finder *state, fg_context_id id, uint64_t bytes, uint64_t blocks)
{
    library_search search = {0};
    search_frames(state, &search, id);
    uint64_t size = search.entry.addr ? fg_type_entries_size(search.entry) : 0;
    bool is_array = search.answer.is_array;
    found_type found = {0};
    if (!size || (is_array ? bytes % size == 0 : bytes == blocks * size))
        found = (found_type){intern(state, &search.answer.name),
                             is_array ? (Dwarf_Die){0} : search.entry};
    fg_cpp_types_release(&search.cpp);
    FG_RELEASE(&search.answer.name);
    return found;
}

static Dwarf_Die function_entry(const finder *state, fg_function_id id)
{
    const fg_function *function = &state->naming->old->functions.items[id];
    fg_scopes *index;
    const fg_scope *scope =
        scope_at(state, (fg_address){function->offset, function->object, 0}, &index);
    while (scope && scope->outer)
        scope = &index->scopes.items[scope->outer];
    return scope ? scope->die : (Dwarf_Die){0};
}

// The other calls that the stack has made from the same line.
static void add_calls(const finder *state, fg_context_id id, fg_allocating_line *line)
{
    fg_address own = address_of(state, id);
    uint32_t number = fg_line_types_position(line->index, own.offset).line;
    for (fg_context_id other = state->first_child[state->contexts[id].parent]; other;
         other = state->next_sibling[other]) {
        fg_address address = address_of(state, other);
        if (address.object != own.object || address.offset == own.offset)
            continue;
        fg_line_position position = fg_line_types_position(line->index, address.offset);
        fg_scopes *index;
        const fg_scope *scope = position.line == number ? scope_at(state, address, &index) : NULL;
        if (scope && scope->die.addr == line->scope.addr)
            FG_PUSH(&line->calls,
                    (fg_line_call){function_entry(state, state->contexts[other].function),
                                   position.column});
    }
}

static found_type find_in_line(finder *state, fg_context_id id, uint64_t bytes, uint64_t blocks)
{
    fg_address address = address_of(state, id);
    fg_allocating_line line = {.address = address.offset, .bytes = bytes, .blocks = blocks};
    const fg_scope *scope = scope_at(state, address, &line.index);
    if (!scope || address.is_stand_in)
        return (found_type){0};
    line.scope = scope->die;
    const fg_symbols *old = state->naming->old;
    fg_function_id allocator = state->contexts[id].function;
    line.is_new = fg_text_starts_with(function_name(state, allocator), "operator new");
    line.is_array_new = fg_text_starts_with(function_name(state, allocator), "operator new[]");
    line.is_nothrow = strstr(fg_symbols_name(old, allocator), "nothrow");
    add_calls(state, id, &line);
    Dwarf_Die type = {0};
    bool is_array = false;
    fg_chars *name = &state->text;
    name->count = 0;
    if (fg_line_types_find(&line, &type, &is_array))
        fg_type_entries_append_name(line.index, type, name);
    if (is_array && name->count)
        fg_chars_append_text(name, "[]");
    FG_RELEASE(&line.calls);
    return (found_type){intern(state, name), is_array || !name->count ? (Dwarf_Die){0} : type};
}

static found_type find_type(finder *state, fg_context_id id, uint64_t bytes, uint64_t blocks)
{
    const fg_function *functions = state->naming->old->functions.items;
    while (functions[state->contexts[id].function].kind == FG_KIND_SYNTHETIC) // a size class
        id = state->contexts[id].parent;
    if (functions[state->contexts[id].function].kind != FG_KIND_ALLOCATOR)
        return (found_type){0};
    found_type found = find_in_library(state, id, bytes, blocks);
    if (found.name)
        return found;
    if (bytes % blocks || bytes / blocks > UINT32_MAX)
        return find_in_line(state, id, bytes, blocks);
    uint64_t key = fg_map_pair(state->contexts[id].call_site, (uint32_t)(bytes / blocks));
    if (!fg_map_get(&state->known_lines, key)) {
        found = find_in_line(state, id, bytes, blocks);
        FG_PUSH(&state->types, found);
        fg_map_set(&state->known_lines, key, (uint32_t)state->types.count);
    }
    FG_ASSERT(state->types.items);
    return state->types.items[fg_map_get(&state->known_lines, key) - 1];
}

enum { HAS_TYPE = 1, HAS_ACCESSES = 2 };

// Returns a new array of those flags, by context.
static uint8_t *copy_details(finder *state, const fg_profile *old)
{
    fg_profile *profile = state->naming->profile;
    uint8_t *flags = fg_host_allocate(old->tree.contexts.count);
    for (size_t i = 0; i < old->details.count; i++) {
        fg_detail detail = old->details.items[i];
        if (detail.kind == FG_DETAIL_TYPE && !detail.name)
            continue;
        flags[detail.context] |= (detail.kind == FG_DETAIL_TYPE ? HAS_TYPE : 0) |
                                 (detail.kind == FG_DETAIL_ACCESSES ? HAS_ACCESSES : 0);
        const char *name = fg_symbols_text(old->symbols, detail.name);
        state->text.count = 0;
        if (detail.kind == FG_DETAIL_SHARING && state->naming->options->demangles &&
            fg_demangle_append(&state->text, name, false))
            name = state->text.items;
        detail.name = fg_symbols_frame_name(profile->symbols, name, fg_length(name));
        FG_PUSH(&profile->details, detail);
    }
    return flags;
}

void fg_types_find(fg_naming *naming, const fg_profile *old)
{
    size_t count = old->tree.contexts.count;
    finder state = {.naming = naming,
                    .contexts = old->tree.contexts.items,
                    .first_child = fg_host_allocate(count * sizeof(fg_context_id)),
                    .next_sibling = fg_host_allocate(count * sizeof(fg_context_id))};
    for (fg_context_id id = 1; id < count; id++) {
        state.next_sibling[id] = state.first_child[state.contexts[id].parent];
        state.first_child[state.contexts[id].parent] = id;
    }
    uint8_t *flags = copy_details(&state, old);
    const fg_metric *bytes = fg_known_metrics_find(old, FG_ALLOC);
    const fg_metric *blocks = fg_known_metrics_find(old, FG_ALLOCS);
    fg_details *details = &naming->profile->details;
    for (fg_context_id id = 1; bytes && blocks && id < blocks->self.count; id++) {
        if (!blocks->self.items[id] || flags[id] & HAS_TYPE)
            continue;
        found_type type =
            find_type(&state, id, fg_column_get(&bytes->self, id), blocks->self.items[id]);
        FG_PUSH(details, (fg_detail){id, FG_DETAIL_TYPE, .name = type.name});
        if (type.entry.addr && flags[id] & HAS_ACCESSES)
            fg_type_fields_add(type.entry, id, naming->profile->symbols, details);
    }
    fg_host_release(flags);
    fg_host_release(state.first_child);
    fg_host_release(state.next_sibling);
    fg_strings_release(&state.names);
    fg_map_release(&state.name_ids);
    fg_map_release(&state.known_lines);
    FG_RELEASE(&state.types);
    FG_RELEASE(&state.text);
}
