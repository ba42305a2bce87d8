#include "profile/leak_stack.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "profile/names.h"

void fg_leak_stack_find(const fg_profile *profile, fg_context_id context, fg_leak_stack *stack)
{
    const fg_metric *tail_called = fg_known_metrics_find(profile, FG_TAIL_CALLED);
    fg_leak_frame next = {0};
    stack->count = 0;
    for (; context; context = profile->tree.contexts.items[context].parent) {
        fg_context row = profile->tree.contexts.items[context];
        const fg_function *function = &profile->symbols->functions.items[row.function];
        if (fg_function_is_marker(function))
            continue;
        next.function = row.function;
        if (!stack->count)
            FG_PUSH(stack, (fg_leak_frame){row.function, 0, true, true});
        FG_PUSH(stack, next);
        next.location = row.call_site;
        if (function->kind != FG_KIND_INLINED)
            next.is_optional = tail_called && fg_column_get(&tail_called->self, context);
    }
}

const char *fg_leak_stack_symbol(const fg_symbols *symbols, fg_function_id function)
{
    const fg_function *row = &symbols->functions.items[function];
    return fg_symbols_text(symbols, row->symbol ? row->symbol : row->name);
}

bool fg_leak_stack_is_below_main(const char *symbol)
{
    return fg_text_equal(symbol, "_start") || fg_text_starts_with(symbol, "__libc_start_") ||
           fg_text_equal(symbol, "generic_start_main");
}

// Memcheck's allocators call one another, differently from one release to the next. One that is
// not listed is a wrapper of --alloc-fn, or the program's own.
static bool matches_inner_allocator(const char *glob, const char *symbol)
{
    static const char *const calls[][2] = {{"realloc*", "malloc"},
                                           {"reallocarray", "realloc"},
                                           {"*align*", "memalign"},
                                           {"*valloc", "memalign"},
                                           {"memalign", "aligned_alloc"},
                                           {"malloc", NULL},
                                           {"calloc", NULL},
                                           {"_Zn*", NULL}};
    bool is_listed = false;
    for (size_t i = 0; i < FG_COUNT_OF(calls); i++) {
        if (!fg_text_matches_glob(calls[i][0], symbol))
            continue;
        is_listed = true;
        if (calls[i][1] && fg_text_equal(glob, calls[i][1]))
            return true;
    }
    return !is_listed &&
           (fg_text_matches_glob(glob, "malloc") || fg_text_matches_glob(glob, "calloc") ||
            fg_text_matches_glob(glob, "realloc"));
}

// A constructor or destructor has two symbols at one address, which differ in a digit: C1 and C2.
static bool matches_twin(const char *glob, const char *symbol, fg_chars *twin)
{
    fg_chars_append_text(twin, symbol);
    for (char *at = twin->items; fg_text_starts_with(symbol, "_ZN") && *at; at++) {
        if (!fg_text_is_one_of(at[0], "CD") || !fg_text_is_one_of(at[1], "12") ||
            !fg_text_is_one_of(at[2], "EIB"))
            continue;
        at[1] ^= '1' ^ '2';
        if (fg_text_matches_glob(glob, twin->items))
            return true;
        at[1] ^= '1' ^ '2';
    }
    return false;
}

// The C library's functions have aliases, among which Memcheck makes another choice.
static bool matches_libc_alias(const char *glob, const char *symbol, fg_chars *alias)
{
    static const char *const prefixes[] = {"", "__", "__GI_", "__GI___", "__libc_", "_IO_"};
    symbol += fg_text_length_of(symbol, "_");
    for (size_t i = 0; i < FG_COUNT_OF(prefixes); i++) {
        alias->count = 0;
        FG_APPEND(alias, prefixes[i], symbol);
        if (fg_text_matches_glob(glob, alias->items))
            return true;
    }
    return false;
}

// Memcheck knows an inlined function by the bare name in the debug info.
static bool matches_bare_name(const char *glob, const char *name, fg_chars *bare)
{
    fg_chars own = {0};
    fg_names_append(&own, name, FG_NAME_OWN);
    fg_names_append(bare, name, FG_NAME_NO_SIGNATURE);
    bool matches = fg_text_matches_glob(glob, own.items);
    for (const char *at = bare->items; !matches && (at = fg_text_find(at, own.items)) && *at; at++)
        matches = (at == bare->items || at[-1] == ':') && fg_text_matches_glob(glob, at);
    FG_RELEASE(&own);
    return matches;
}

static bool matches_function(const fg_symbols *symbols, fg_function_id id, const char *glob)
{
    const fg_function *function = &symbols->functions.items[id];
    const char *symbol = fg_leak_stack_symbol(symbols, id);
    if (function->kind == FG_KIND_UNNAMED)
        return fg_text_matches_glob(glob, "???");
    if (fg_text_matches_glob(glob, symbol) ||
        (fg_leak_stack_is_below_main(symbol) && fg_text_equal(glob, "(below main)")))
        return true;
    const char *object = fg_symbols_text(symbols, symbols->objects.items[function->object].path);
    fg_chars other = {0};
    bool matches;
    if (function->kind == FG_KIND_INLINED)
        matches = matches_bare_name(glob, fg_symbols_name(symbols, id), &other);
    else if (fg_text_starts_with(fg_text_base_name(object), "libc.so"))
        matches = matches_libc_alias(glob, symbol, &other);
    else
        matches = matches_twin(glob, symbol, &other);
    FG_RELEASE(&other);
    return matches;
}

bool fg_leak_stack_matches(const fg_symbols *symbols, fg_leak_frame frame, fg_frame_rule rule)
{
    const fg_function *function = &symbols->functions.items[frame.function];
    bool is_replaced = function->kind == FG_KIND_ALLOCATOR; // by Memcheck's preloaded library
    if (frame.is_inner_allocator)
        return rule.kind == FG_RULE_FUNCTION && is_replaced &&
               matches_inner_allocator(rule.glob, fg_leak_stack_symbol(symbols, frame.function));
    if (rule.kind == FG_RULE_FUNCTION)
        return matches_function(symbols, frame.function, rule.glob);
    if (rule.kind == FG_RULE_OBJECT) {
        fg_string_id path = symbols->objects.items[function->object].path;
        if (is_replaced)
            return fg_text_find(rule.glob, "vgpreload") ||
                   fg_text_matches_glob(rule.glob, "/usr/libexec/valgrind/vgpreload_memcheck.so");
        return fg_text_matches_glob(rule.glob, path ? fg_symbols_text(symbols, path) : "???");
    }
    if (is_replaced)
        return fg_text_matches_glob(rule.glob, "vg_replace_malloc.c");
    fg_location place = symbols->locations.items[frame.location];
    fg_string_id path = symbols->files.items[place.file ? place.file : function->file].path;
    return (!rule.line || rule.line == place.line) &&
           fg_text_matches_path_end(rule.glob, path ? fg_symbols_text(symbols, path) : "???");
}
