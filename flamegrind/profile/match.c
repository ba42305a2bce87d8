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
    fg_form_test *test;
    void *data;
    fg_chars form;
} form_search;

static bool try_piece(form_search *search, const char *start, const char *end, bool has_type)
{
    search->form.count = 0;
    fg_chars_append(&search->form, start, (size_t)(end - start));
    return search->test(search->data, search->form.items, has_type);
}

// The forms that are a piece of the name as it stands.
static bool try_pieces(form_search *search, const char *name)
{
    fg_name_parts parts = {0};
    fg_name_parts_split(&parts, name);
    const char *end = name + fg_length(name), *parameters = find_parameters((fg_span){name, end});
    const char *qualified = parts.count ? parts.items[0].head.start : name;
    bool has_type = qualified > name, has_parameters = parameters > qualified && parameters < end;
    bool found = try_piece(search, qualified, end, false) ||
                 (has_parameters && try_piece(search, qualified, parameters, false)) ||
                 (has_type && try_piece(search, name, end, true)) ||
                 (has_type && has_parameters && try_piece(search, name, parameters, true));
    if (!found && parts.count)
        found = try_piece(search, FG_LAST(&parts).head.start, FG_LAST(&parts).arguments.end, false);
    FG_RELEASE(&parts);
    return found;
}

static bool try_forms(const char *name, fg_form_test *test, void *data)
{
    form_search search = {.test = test, .data = data};
    bool found = try_pieces(&search, name);
    for (fg_name_form form = FG_NAME_NO_SIGNATURE; !found && form < FG_NAME_FORMS; form++) {
        search.form.count = 0;
        fg_chars_append_text(&search.form, "");
        fg_names_append(&search.form, name, form);
        found = test(data, search.form.items, false);
    }
    FG_RELEASE(&search.form);
    return found;
}

typedef struct {
    const char *text;
    bool is_glob, may_have_type;
} name_pattern;

static bool matches_form(void *data, const char *form, bool has_type)
{
    const name_pattern *pattern = data;
    if (has_type && !pattern->may_have_type)
        return false;
    return pattern->is_glob ? fg_text_matches_glob(pattern->text, form)
                            : fg_text_equal(pattern->text, form);
}

// A script's name can lose any of its scopes, as in `Shop\Cart::add`, `shop.cart:add` and
// `Cart#add`. One such as `block in Cart#add` or `<class:Cart>` is not that of a method.
static bool try_script_forms(const char *name, fg_form_test *test, void *data)
{
    static const char separators[] = ".:#\\";
    bool found = test(data, name, false);
    if (fg_text_is_one_of(*name, "<{") || fg_text_find(name, " "))
        return found;
    while (!found && *(name += fg_text_length_before(name, separators))) {
        name += fg_text_length_of(name, separators);
        found = *name && test(data, name, false);
    }
    return found;
}

bool fg_match_any_form(const fg_symbols *symbols, fg_function_id id, fg_form_test *test, void *data)
{
    const fg_function *function = &symbols->functions.items[id];
    const char *name = fg_symbols_name(symbols, id);
    if (function->kind == FG_KIND_SCRIPT)
        return try_script_forms(name, test, data);
    if (fg_function_is_verbatim(function))
        return test(data, name, false);
    return try_forms(name, test, data) ||
           (function->called_name &&
            try_forms(fg_symbols_text(symbols, function->called_name), test, data));
}

static name_pattern read_pattern(const char *pattern)
{
    // Otherwise app::* would take in whatever returns an app::Order.
    bool may_have_type = *pattern == '*' || fg_text_find(pattern, " ");
    return (name_pattern){pattern, fg_match_is_glob(pattern), may_have_type};
}

bool fg_match_name(const char *pattern, const char *name)
{
    name_pattern wanted = read_pattern(pattern);
    return fg_text_equal(pattern, name) || try_forms(name, matches_form, &wanted);
}

bool fg_match_function(const char *pattern, const fg_symbols *symbols, fg_function_id function)
{
    name_pattern wanted = read_pattern(pattern);
    fg_string_id called_name = symbols->functions.items[function].called_name;
    return fg_text_equal(pattern, fg_symbols_name(symbols, function)) ||
           (called_name && fg_text_equal(pattern, fg_symbols_text(symbols, called_name))) ||
           fg_match_any_form(symbols, function, matches_form, &wanted);
}
