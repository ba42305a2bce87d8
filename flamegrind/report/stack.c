#include "report/stack.h"

#include "base/hosted/text_width.h"
#include "base/text.h"
#include "profile/names.h"

#include <string.h>

enum { LONGEST_NAME = 40, SHORTEST_RUN = 3 };

fg_ids fg_stack_functions(const fg_profile *profile, fg_context_id context)
{
    fg_ids functions = {0};
    for (; context; context = profile->tree.contexts.items[context].parent)
        FG_PUSH(&functions, profile->tree.contexts.items[context].function);
    return functions;
}

void fg_stack_append_name(const fg_style *style, const char *name, bool is_ambiguous,
                          size_t columns, fg_chars *out)
{
    fg_chars form = {0};
    fg_name_form first = is_ambiguous || style->full_names ? FG_NAME_FULL : FG_NAME_NO_TEMPLATES;
    for (unsigned i = first; i < FG_NAME_FORMS; i++) {
        form.count = 0;
        fg_chars_append_text(&form, "");
        fg_names_append(&form, name, (fg_name_form)i);
        if (style->full_names || fg_text_width_columns(form.items) <= columns)
            break;
    }
    // The offset is what tells code without symbols apart.
    const char *offset = fg_text_equal(form.items, name) ? strstr(name, "+0x") : NULL;
    size_t kept = offset && strlen(offset) + 4 <= columns ? strlen(offset) : 0;
    form.items[form.count - kept] = '\0';
    fg_style_append_start(style, form.items, columns - kept, out);
    fg_chars_append_text(out, kept ? offset : "");
    FG_RELEASE(&form);
}

void fg_stack_append_function(const fg_document *document, fg_function_id function, size_t columns,
                              fg_chars *out)
{
    const fg_symbols *symbols = document->profile->symbols;
    const char *name = fg_symbols_name(symbols, function);
    if (fg_function_is_verbatim(&symbols->functions.items[function]))
        fg_style_append_start(&document->style, name, columns, out);
    else
        fg_stack_append_name(&document->style, name, false, columns, out);
}

typedef struct {
    const fg_document *document;
    fg_ids functions;
    fg_closeness highest;
    size_t next;
} callers;

static fg_closeness closeness_at(const callers *stack, size_t position)
{
    return stack->document->closeness[stack->functions.items[position]];
}

static bool is_marker(const callers *stack, size_t position)
{
    const fg_symbols *symbols = stack->document->profile->symbols;
    return fg_function_is_marker(&symbols->functions.items[stack->functions.items[position]]);
}

static bool is_incidental(const callers *stack, size_t position)
{
    return position < stack->functions.count && closeness_at(stack, position) < stack->highest &&
           !is_marker(stack, position);
}

// Appends the next step: a frame, its repeats, or the inner frames of a call into a library.
static void append_step(callers *stack, size_t columns, fg_chars *out)
{
    const fg_style *style = &stack->document->style;
    const fg_ids *functions = &stack->functions;
    size_t start = stack->next, end = start;
    while (is_incidental(stack, end))
        end++;
    if (!style->full_names && end - start >= SHORTEST_RUN) {
        stack->next = end - 1;
        fg_chars_format(out, "(%zu frames)", stack->next - start);
        return;
    }
    end = start + 1;
    while (end < functions->count && functions->items[end] == functions->items[start])
        end++;
    stack->next = end;
    fg_chars repeats = {0};
    if (end - start > 1)
        fg_chars_format(&repeats, " %s%zu", style->has_unicode ? "×" : "x", end - start);
    fg_stack_append_function(stack->document, functions->items[start], columns - repeats.count,
                             out);
    fg_chars_append_text(out, repeats.count ? repeats.items : "");
    FG_RELEASE(&repeats);
}

// How a program or a thread starts is the same in every stack, but which thread it is is not. So
// that is moved to the front, where it cannot be cut off.
static void trim_root(callers *stack, size_t columns, fg_chars *out)
{
    fg_ids *functions = &stack->functions;
    if (functions->count > 1 && is_marker(stack, functions->count - 1)) {
        const char *name = fg_symbols_name(stack->document->profile->symbols, FG_LAST(functions));
        fg_chars_append_text(out, "in ");
        fg_style_append_start(&stack->document->style, name, columns / 2, out);
        functions->count--;
    }
    while (functions->count > 1 && is_incidental(stack, functions->count - 1))
        functions->count--;
}

void fg_stack_append_callers(const fg_document *document, fg_context_id context, size_t columns,
                             size_t line_count, fg_chars *out)
{
    const fg_style *style = &document->style;
    const char *arrow = style->has_unicode ? "←" : "<-", *ellipsis = fg_style_ellipsis(style);
    callers stack = {document, fg_stack_functions(document->profile, context), 0, 1};
    for (size_t i = 0; i < stack.functions.count; i++)
        stack.highest = FG_MAX(stack.highest, closeness_at(&stack, i));

    size_t start = out->count;
    fg_chars_append_text(out, "");
    if (!style->full_names)
        trim_root(&stack, columns, out);
    size_t room = columns - 1 - fg_text_width_columns(ellipsis),
           used = fg_text_width_columns(out->items + start);
    fg_chars step = {0};
    while (stack.next < stack.functions.count) {
        step.count = 0;
        fg_chars_format(&step, "%s ", arrow);
        append_step(&stack, FG_MIN((size_t)LONGEST_NAME, room - strlen(arrow) - 1), &step);
        size_t length = fg_text_width_columns(step.items);
        bool fits = !used || used + 1 + length <= room;
        if (!fits && !style->full_names && !--line_count) {
            fg_chars_format(out, " %s", ellipsis);
            break;
        }
        fg_chars_format(out, "%s%s", !fits ? "\n" : used ? " " : "", step.items);
        used = length + (fits && used ? used + 1 : 0);
    }
    FG_RELEASE(&step);
    FG_RELEASE(&stack.functions);
}
