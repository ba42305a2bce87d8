#include "profile/names.h"

#include "base/text.h"
#include "profile/name_parts.h"

static void append_span(fg_chars *out, fg_span span)
{
    fg_chars_append(out, span.start, fg_span_length(span));
}

// Copies text, leaving out each bracket that opens with `bracket` after the first character.
static void append_without(fg_chars *out, fg_span text, char bracket)
{
    for (const char *at = text.start; at < text.end;) {
        bool is_dropped = *at == bracket && at > text.start && !fg_text_is_one_of(at[-1], " <&");
        const char *after = is_dropped ? fg_name_parts_skip_brackets(at) : NULL;
        if (!after)
            fg_chars_append(out, at, 1);
        at = after ? after : at + 1;
    }
}

// alloc::vec::Vec<T> becomes Vec. Slices, tuples and references keep their shape.
static void append_bare_type(fg_chars *out, fg_span type)
{
    fg_chars plain = {0};
    fg_chars_append_text(&plain, "");
    append_without(&plain, type, '<');
    size_t word_start = out->count;
    for (const char *at = plain.items; *at; at++) {
        if (at[0] == ':' && at[1] == ':' && at[2]) {
            out->count = word_start;
            at++;
            continue;
        }
        fg_chars_append(out, at, 1);
        if (fg_text_is_one_of(*at, " &*([<,"))
            word_start = out->count;
    }
    fg_chars_append_text(out, "");
    FG_RELEASE(&plain);
}

static void append_head(fg_chars *out, fg_span head, fg_name_form form)
{
    if (*head.start == '{')
        append_without(out, head, '(');
    else if (*head.start == '<' && form >= FG_NAME_ONE_SCOPE &&
             fg_span_length(fg_name_parts_self_type(head)))
        append_bare_type(out, fg_name_parts_self_type(head));
    else if (form >= FG_NAME_NO_TEMPLATES &&
             (*head.start == '<' || fg_span_starts_with(head, "operator ")))
        append_without(out, head, '<');
    else
        append_span(out, head);
}

static bool says_little(fg_span head)
{
    return fg_span_equals(head, "(anonymous namespace)") || fg_span_equals(head, "__cxx11") ||
           fg_span_equals(head, "__1") || fg_span_starts_with(head, "{impl#") ||
           fg_span_equals(head, "{{impl}}");
}

// Leaves the parts that a form shows.
static void select_parts(fg_name_parts *parts, fg_name_form form)
{
    if (form < FG_NAME_NO_TEMPLATES)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < parts->count; i++) {
        fg_span head = parts->items[i].head;
        bool is_last = i + 1 == parts->count;
        // A lambda has no other member worth naming.
        bool calls_lambda = is_last && kept && fg_span_equals(head, "operator()") &&
                            fg_span_starts_with(parts->items[kept - 1].head, "{lambda");
        if (!calls_lambda && (is_last || !says_little(head)))
            parts->items[kept++] = parts->items[i];
    }
    size_t wanted = form == FG_NAME_OWN ? 1 : form == FG_NAME_ONE_SCOPE ? 2 : kept;
    parts->count = FG_MIN(wanted, kept);
    for (size_t i = 0; i < parts->count; i++)
        parts->items[i] = parts->items[kept - parts->count + i];
}

// The " (demo.c:12)" that --lines and some profilers put after a name, or "".
static const char *line_suffix(const char *name)
{
    const char *start = fg_text_find_last(name, '('), *colon = fg_text_find_last(name, ':');
    if (!start || start == name || start[-1] != ' ' || !colon || colon < start)
        return "";
    size_t digits = fg_text_length_of(colon + 1, "0123456789");
    return digits && fg_text_equal(colon + 1 + digits, ")") ? start - 1 : "";
}

// The shortest form of [syscall futex] is [futex].
static void append_unstructured(fg_chars *out, const char *name, fg_name_form form)
{
    static const char *const openings[] = {"[inlined from ", "[signal ", "[syscall "};
    for (size_t i = 0; form == FG_NAME_OWN && i < FG_COUNT_OF(openings); i++)
        if (fg_text_starts_with(name, openings[i])) {
            fg_chars_append_text(out, "[");
            name += fg_length(openings[i]);
            break;
        }
    fg_chars_append_text(out, name);
}

void fg_names_append(fg_chars *out, const char *name, fg_name_form form)
{
    fg_name_parts parts = {0};
    fg_chars unescaped = {0};
    if (form != FG_NAME_FULL) {
        name = fg_name_parts_unescape(name, &unescaped);
        fg_name_parts_split(&parts, name);
    }
    if (parts.count)
        select_parts(&parts, form);
    else
        append_unstructured(out, name, form);
    for (size_t i = 0; i < parts.count; i++) {
        if (i)
            append_span(out, parts.items[i].separator);
        append_head(out, parts.items[i].head, form);
        if (form == FG_NAME_NO_SIGNATURE)
            append_span(out, parts.items[i].arguments);
    }
    if (parts.count && form != FG_NAME_OWN)
        fg_chars_append_text(out, line_suffix(name));
    FG_RELEASE(&parts);
    FG_RELEASE(&unescaped);
}
