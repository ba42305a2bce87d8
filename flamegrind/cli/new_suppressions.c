#include "cli/new_suppressions.h"

#include "base/hosted/messages.h"
#include "profile/known_metrics.h"
#include "profile/leak_stack.h"
#include "profile/names.h"
#include "symbolize/debug_info.h"

#include <string.h>

enum { MOST_FRAMES = 11 }; // Memcheck keeps 12, and its allocator can take two

#define IDENTIFIER "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// Memcheck's releases differ in whether an inlined function's name is mangled.
static void append_inlined(const fg_symbols *symbols, fg_function_id id, fg_chars *out)
{
    fg_chars own = {0};
    fg_names_append(&own, fg_symbols_name(symbols, id), FG_NAME_OWN);
    if (!strcmp(own.items, fg_leak_stack_symbol(symbols, id)) && !strchr(own.items, '<'))
        FG_APPEND(out, "fun:", own.items);
    else if (strspn(own.items, IDENTIFIER) == own.count)
        FG_APPEND(out, "fun:*", own.items, "*");
    else
        FG_APPEND(out, "fun:*");
    FG_RELEASE(&own);
}

// Memcheck may know a function by any symbol at its address, with its version or a clone's suffix.
// Wildcards take the place of what those differ in.
static void append_symbol(fg_debug_info *info, const fg_function *function, const char *symbol,
                          fg_chars *out)
{
    size_t start = out->count + strlen("fun:"), length = strlen(symbol);
    bool has_rival = false, has_suffix = !fg_debug_info_symbol(info, function->offset);
    FG_APPEND(out, "fun:", symbol);
    for (size_t i = 0; i < info->symbols.rows.count; i++) {
        const fg_code_symbol *alias = &info->symbols.rows.items[i];
        const char *found = strstr(alias->name, symbol);
        if (found == alias->name && found[length] == '.')
            has_suffix = true; // a clone, which a profile takes for the function itself
        if (alias->start != function->offset || !*alias->name)
            continue;
        size_t differences = 0, last = 0;
        for (size_t at = 0; !found && strlen(alias->name) == length && at < length; at++)
            if (alias->name[at] != symbol[at])
                differences++, last = at;
        if (found)
            has_suffix |= found[length] == '@';
        else if (differences == 1)
            out->items[start + last] = '?';
        else
            has_rival |= strlen(alias->name) <= length && !strchr(alias->name, '.');
    }
    if (has_rival) // it has another name that is as good
        out->count = start;
    fg_chars_append_text(out, has_rival || has_suffix ? "*" : "");
}

typedef struct {
    const fg_profile *profile;
    fg_debug_library library;
    fg_chars *lines; // by function, once made
} writer;

static const char *line_of(writer *state, fg_function_id id)
{
    const fg_symbols *symbols = state->profile->symbols;
    const fg_function *function = &symbols->functions.items[id];
    const fg_object *object = &symbols->objects.items[function->object];
    const char *path = fg_symbols_text(symbols, object->path);
    const char *symbol = fg_leak_stack_symbol(symbols, id), *file = fg_text_base_name(path);
    fg_chars *line = &state->lines[id];
    if (line->count)
        return line->items;
    const char *version = strstr(file, ".so.");
    // Which of the C library's names Memcheck sees depends on the debug info that is installed.
    bool is_system = fg_text_starts_with(file, "libc.so") || fg_text_starts_with(file, "ld-");
    if (function->kind == FG_KIND_ALLOCATOR)
        FG_APPEND(line, "fun:",
                  strstr(symbol, "align") && *symbol != '_' ? "*align*"
                  : fg_text_starts_with(symbol, "realloc")  ? "*alloc"
                                                            : symbol);
    else if ((function->kind == FG_KIND_UNNAMED || is_system) && *path)
        fg_chars_format(line, "obj:*/%.*s%s",
                        (int)(version ? (size_t)(version - file) : strlen(file)), file,
                        version ? ".so*" : "");
    else if (function->kind == FG_KIND_UNNAMED)
        FG_APPEND(line, "obj:*");
    else if (function->kind == FG_KIND_INLINED)
        append_inlined(symbols, id, line);
    else
        append_symbol(fg_debug_info_find(&state->library, path,
                                         fg_symbols_text(symbols, object->build_id),
                                         object->modified),
                      function, symbol, line);
    return line->items;
}

// Several frames of one object are one line and a "...", since their number depends on debug info.
static void append_stack(writer *state, const fg_leak_stack *stack, fg_chars *out)
{
    const fg_symbols *symbols = state->profile->symbols;
    const char *last = "";
    for (size_t i = 0, frames = 0; i < stack->count && frames < MOST_FRAMES; i++) {
        fg_leak_frame frame = stack->items[i];
        const char *symbol = fg_leak_stack_symbol(symbols, frame.function);
        if (frame.is_optional)
            continue;
        if (fg_leak_stack_is_below_main(symbol))
            break;
        const char *line = line_of(state, frame.function);
        bool is_object = fg_text_starts_with(line, "obj:");
        if (!is_object || !fg_text_equal(line, last)) {
            fg_chars_append_text(out, "   ");
            fg_text_append_printable(out, line, strlen(line));
            bool may_have_gap = is_object || fg_text_equal(line, "fun:*align*");
            fg_chars_append_text(out, may_have_gap ? "\n   ...\n" : "\n");
        }
        last = line;
        frames++;
        if (fg_text_equal(symbol, "main"))
            break;
    }
}

static void write_entry(size_t number, unsigned kinds, const char *stack, fg_output *output)
{
    fg_chars text = {0};
    fg_chars_format(&text, "{\n   leak %zu\n   Memcheck:Leak\n   match-leak-kinds:", number);
    for (unsigned kind = 0; kind < FG_LEAK_KINDS; kind++)
        if (kinds >> kind & 1)
            FG_APPEND(&text, kinds & ((1U << kind) - 1) ? "," : " ", fg_leak_kind_names[kind]);
    FG_APPEND(&text, "\n", stack, "}\n");
    fg_output_text(output, text.items);
    FG_RELEASE(&text);
}

void fg_new_suppressions_write(const fg_profile *profile, const fg_metric *metric,
                               fg_output *output)
{
    const fg_metric *classes[FG_LEAK_KINDS];
    unsigned wanted = FG_ALL_LEAK_KINDS & ~(1U << (FG_STILL_REACHABLE - FG_DEFINITELY_LOST));
    for (unsigned kind = 0; kind < FG_LEAK_KINDS; kind++) {
        classes[kind] = fg_known_metrics_find(profile, FG_DEFINITELY_LOST + kind);
        wanted = classes[kind] == metric ? 1U << kind : wanted;
    }
    size_t functions = profile->symbols->functions.count;
    writer state = {.profile = profile, .lines = fg_host_allocate(functions * sizeof(fg_chars))};
    fg_strings stacks = {0};
    FG_ARRAY(unsigned) kinds_of_stack = {0};
    fg_leak_stack stack = {0};
    fg_chars text = {0};
    for (fg_context_id id = 1; id < profile->tree.contexts.count; id++) {
        unsigned kinds = 0;
        for (unsigned kind = 0; kind < FG_LEAK_KINDS; kind++)
            kinds |= classes[kind] && fg_column_get(&classes[kind]->self, id) ? 1U << kind : 0;
        if (!(kinds & wanted))
            continue;
        text.count = 0;
        fg_leak_stack_find(profile, id, &stack);
        append_stack(&state, &stack, &text);
        fg_string_id row = fg_strings_intern(&stacks, text.items, text.count);
        FG_RESIZE(&kinds_of_stack, fg_strings_count(&stacks));
        kinds_of_stack.items[row] |= kinds & wanted;
    }
    for (fg_string_id row = 1; row < kinds_of_stack.count; row++)
        write_entry(row, kinds_of_stack.items[row], fg_strings_get(&stacks, row).text, output);
    for (size_t id = 0; id < functions; id++)
        FG_RELEASE(&state.lines[id]);
    fg_host_release(state.lines);
    fg_debug_info_release_all(&state.library);
    fg_strings_release(&stacks);
    FG_RELEASE(&kinds_of_stack);
    FG_RELEASE(&stack);
    FG_RELEASE(&text);
}
