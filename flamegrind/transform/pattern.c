#include "transform/pattern.h"

#include "base/text.h"
#include "profile/names.h"

#include <regex.h>
#include <string.h>

typedef bool comparison(const char *pattern, const char *name);

static bool mark_by_form(comparison *compare, const char *pattern, const fg_symbols *symbols,
                         bool *matches)
{
    fg_chars text = {0};
    bool found = false;
    for (fg_function_id id = 1; id < symbols->functions.count; id++) {
        bool is_match = false;
        for (fg_name_form form = FG_NAME_FULL; !is_match && form < FG_NAME_FORMS; form++) {
            text.count = 0;
            fg_chars_append_text(&text, "");
            fg_names_append(&text, fg_symbols_name(symbols, id), form);
            is_match = compare(pattern, text.items);
        }
        matches[id] |= is_match;
        found |= is_match;
    }
    FG_RELEASE(&text);
    return found;
}

// As an expression or a glob, operator+ or operator* would match every other operator.
static bool is_operator(const char *pattern)
{
    const char *word = strstr(pattern, "operator");
    if (!word || memchr(pattern, '*', (size_t)(word - pattern)) || strpbrk(pattern, "\\$") ||
        (word > pattern && word[-1] != ':'))
        return false;
    const char *sign = word + strlen("operator");
    return *sign && !sign[strspn(sign, "+-*/%^&|~!=<>()[],")];
}

// As an expression, [unknown] would match any name with one of those letters.
static bool is_bracketed_name(const char *pattern)
{
    return fg_text_matches_glob("[??*]", pattern) && !strpbrk(pattern + 1, "[^-");
}

bool fg_pattern_mark_named(const char *name, const fg_symbols *symbols, bool *matches)
{
    return mark_by_form(fg_text_equal, name, symbols, matches) ||
           (!is_operator(name) && mark_by_form(fg_text_matches_glob, name, symbols, matches));
}

typedef struct {
    const char *pattern;
    bool is_literal;
    const regex_t *expression; // or NULL
} search;

static bool finds(const search *wanted, const char *text)
{
    if (wanted->is_literal)
        return strstr(text, wanted->pattern) != NULL;
    return fg_text_matches_glob(wanted->pattern, text) ||
           (wanted->expression && !regexec(wanted->expression, text, 0, NULL, 0));
}

static bool mark_by_search(const search *wanted, const fg_symbols *symbols, bool *matches)
{
    fg_chars label = {0};
    bool found = false;
    for (fg_function_id id = 1; id < symbols->functions.count; id++) {
        const char *name = fg_symbols_name(symbols, id);
        const char *suffix = fg_kind_spellings[symbols->functions.items[id].kind].folded_suffix;
        bool is_match = finds(wanted, name);
        if (!is_match && *suffix) {
            label.count = 0;
            fg_chars_format(&label, "%s%s", name, suffix);
            is_match = finds(wanted, label.items);
        }
        matches[id] |= is_match;
        found |= is_match;
    }
    FG_RELEASE(&label);
    return found;
}

bool fg_pattern_mark(const char *pattern, const fg_symbols *symbols, bool *matches,
                     fg_messages *messages)
{
    bool found = mark_by_form(fg_text_equal, pattern, symbols, matches);
    search wanted = {.pattern = pattern, .is_literal = found || is_operator(pattern)};
    if (wanted.is_literal)
        return mark_by_search(&wanted, symbols, matches) || found;
    regex_t compiled;
    int fault = regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB);
    wanted.expression = fault || is_bracketed_name(pattern) ? NULL : &compiled;
    found = strpbrk(pattern, "*?") && mark_by_form(fg_text_matches_glob, pattern, symbols, matches);
    found |= mark_by_search(&wanted, symbols, matches);
    if (!fault) {
        regfree(&compiled);
    } else if (!found && *pattern != '*') {
        char cause[128];
        regerror(fault, &compiled, cause, sizeof cause);
        fg_messages_fail(messages, "'%s' is no frame's name, nor a valid regular expression: %s",
                         pattern, cause);
    }
    return found;
}
