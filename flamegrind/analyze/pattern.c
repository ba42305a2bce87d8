#include "analyze/pattern.h"

#include "base/text.h"

#include <regex.h>
#include <string.h>

// `expression` is NULL if the pattern is not a valid one.
static bool matches_text(const char *pattern, const regex_t *expression, const char *text)
{
    return fg_text_matches_glob(pattern, text) ||
           (expression && !regexec(expression, text, 0, NULL, 0));
}

// As an expression, [unknown] would match any name with one of those letters.
static bool is_bracketed_name(const char *pattern)
{
    return fg_text_matches_glob("[??*]", pattern) && !strpbrk(pattern + 1, "[^-");
}

bool fg_pattern_mark(const char *pattern, const fg_symbols *symbols, bool *matches,
                     fg_messages *messages)
{
    regex_t compiled;
    int fault = regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB);
    const regex_t *expression = fault || is_bracketed_name(pattern) ? NULL : &compiled;
    fg_chars label = {0};
    bool found = false;
    for (fg_function_id id = 1; id < symbols->functions.count; id++) {
        const char *name = fg_symbols_name(symbols, id);
        const char *suffix = fg_kind_spellings[symbols->functions.items[id].kind].folded_suffix;
        bool is_match = matches_text(pattern, expression, name);
        if (!is_match && *suffix) {
            label.count = 0;
            fg_chars_format(&label, "%s%s", name, suffix);
            is_match = matches_text(pattern, expression, label.items);
        }
        matches[id] |= is_match;
        found |= is_match;
    }
    FG_RELEASE(&label);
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
