#include "profile/match.h"

#include "base/text.h"
#include "profile/name_parts.h"
#include "profile/names.h"

static bool ends_with(fg_span text, const char *suffix)
{
    size_t length = fg_length(suffix);
    return fg_span_length(text) >= length && fg_text_starts_with(text.end - length, suffix);
}

static bool ends_with_word(fg_span text, const char *word)
{
    size_t length = fg_length(word);
    return ends_with(text, word) &&
           (fg_span_length(text) == length || !fg_name_parts_is_word(*(text.end - length - 1)));
}

// Whether stars between these two texts belong to a name, in C++, Rust or Go.
static bool are_stars_of_a_name(fg_span before, const char *after)
{
    if (!fg_span_length(before))
        return false;
    bool follows_type = fg_name_parts_is_word(before.end[-1]) || before.end[-1] == '>';
    if (ends_with_word(before, "operator") || ends_with_word(before, "operator->"))
        return !*after || fg_text_is_one_of(*after, "=(<");
    return (follows_type && fg_text_is_one_of(*after, ",)>& ")) ||
           (ends_with(before, " (") && *after == ')') ||
           (ends_with(before, ".(") && fg_name_parts_is_word(*after)) ||
           fg_text_starts_with(after, "const ") || fg_text_starts_with(after, "mut ");
}

bool fg_match_is_glob(const char *pattern)
{
    for (const char *at = pattern; *(at += fg_text_length_before(at, "*?"));) {
        const char *after = at + fg_text_length_of(at, "*");
        if (*at == '?' || !are_stars_of_a_name((fg_span){pattern, at}, after))
            return true;
        at = after;
    }
    return false;
}

// Where the parameters of "f(int) const" start, or the end. In "f(int)::g" they are not g's.
static const char *find_parameters(fg_span name)
{
    size_t depth = 0;
    for (const char *at = name.end; at > name.start && (depth || at[-1] != ':');) {
        depth += *--at == ')';
        if (*at == '(' && depth && !--depth)
            return at > name.start && !ends_with_word((fg_span){name.start, at}, "operator")
                       ? at
                       : name.end;
    }
    return name.end;
}

typedef struct {
    const char *pattern;
    bool is_glob;
    fg_chars form;
} matcher;

static bool matches_form(const matcher *match)
{
    return match->is_glob ? fg_text_matches_glob(match->pattern, match->form.items)
                          : fg_text_equal(match->pattern, match->form.items);
}

static bool matches_piece(matcher *match, const char *start, const char *end)
{
    match->form.count = 0;
    fg_chars_append(&match->form, start, (size_t)(end - start));
    return matches_form(match);
}

// The forms that are a piece of the name as it stands.
static bool matches_a_piece(matcher *match, const char *name)
{
    fg_name_parts parts = {0};
    fg_name_parts_split(&parts, name);
    const char *end = name + fg_length(name), *parameters = find_parameters((fg_span){name, end});
    const char *qualified = parts.count ? parts.items[0].head.start : name;
    // Otherwise app::* would take in whatever returns an app::Order.
    bool may_have_type = *match->pattern == '*' || fg_text_find(match->pattern, " ");
    bool matches = matches_piece(match, qualified, end) ||
                   (parameters > qualified && matches_piece(match, qualified, parameters)) ||
                   (may_have_type &&
                    (matches_piece(match, name, end) || matches_piece(match, name, parameters)));
    if (!matches && parts.count) {
        fg_name_part own = FG_LAST(&parts);
        matches = matches_piece(match, own.head.start, own.arguments.end);
    }
    FG_RELEASE(&parts);
    return matches;
}

bool fg_match_name(const char *pattern, const char *name)
{
    matcher match = {.pattern = pattern, .is_glob = fg_match_is_glob(pattern)};
    bool matches = fg_text_equal(pattern, name) || matches_a_piece(&match, name);
    for (fg_name_form form = FG_NAME_NO_SIGNATURE; !matches && form < FG_NAME_FORMS; form++) {
        match.form.count = 0;
        fg_chars_append_text(&match.form, "");
        fg_names_append(&match.form, name, form);
        matches = matches_form(&match);
    }
    FG_RELEASE(&match.form);
    return matches;
}

bool fg_match_function(const char *pattern, const fg_symbols *symbols, fg_function_id function)
{
    fg_string_id called_name = symbols->functions.items[function].called_name;
    return fg_match_name(pattern, fg_symbols_name(symbols, function)) ||
           (called_name && fg_match_name(pattern, fg_symbols_text(symbols, called_name)));
}
