#include "transform/pattern.h"

#include "base/text.h"
#include "profile/match.h"
#include "profile/sameness.h"

#include <regex.h>
#include <string.h>

// Marks every row of the functions that have a row in `found`, which it uses up.
static bool mark_whole_functions(const fg_symbols *symbols, bool *found, bool *matches)
{
    size_t count = symbols->functions.count;
    bool any = memchr(found, true, count);
    fg_function_id *same = any ? fg_sameness_find(symbols) : NULL;
    for (fg_function_id id = 1; any && id < count; id++)
        found[same[id]] |= found[id];
    for (fg_function_id id = 1; any && id < count; id++)
        matches[id] |= found[same[id]];
    fg_host_release(same);
    fg_host_release(found);
    return any;
}

// The glob of a pattern such as obj:GLOB, or NULL. A namespace that is called obj has two colons.
static const char *after_prefix(const char *pattern, const char *prefix)
{
    size_t length = strlen(prefix);
    return !strncmp(pattern, prefix, length) && pattern[length] != ':' ? pattern + length : NULL;
}

static bool has_prefix(const char *pattern)
{
    return after_prefix(pattern, "obj:") || after_prefix(pattern, "src:") ||
           after_prefix(pattern, "pushed:");
}

static bool mark_by_origin(const char *pattern, const fg_symbols *symbols, bool *matches)
{
    const char *glob = strchr(pattern, ':') + 1;
    bool any = false;
    for (fg_function_id id = 1; id < symbols->functions.count; id++) {
        const fg_function *function = &symbols->functions.items[id];
        fg_string_id path = after_prefix(pattern, "obj:")
                                ? symbols->objects.items[function->object].path
                                : symbols->files.items[function->file].path;
        if (after_prefix(pattern, "pushed:")
                ? function->kind == FG_KIND_LABEL &&
                      fg_text_matches_glob(glob, fg_symbols_name(symbols, id))
                : path && fg_text_matches_path_end(glob, fg_symbols_text(symbols, path)))
            any = matches[id] = true;
    }
    return any;
}

bool fg_pattern_mark_named(const char *name, const fg_symbols *symbols, bool *matches)
{
    if (has_prefix(name) && mark_by_origin(name, symbols, matches))
        return true;
    bool *found = fg_host_allocate(symbols->functions.count * sizeof *found);
    for (fg_function_id id = 1; id < symbols->functions.count; id++)
        found[id] = fg_match_function(name, symbols, id);
    return mark_whole_functions(symbols, found, matches);
}

// As an expression, operator+ or operator* would match every other operator.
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

// `expression` is NULL for plain text.
static bool is_found_in(const char *text, const char *pattern, const regex_t *expression)
{
    return expression ? !regexec(expression, text, 0, NULL, 0) : strstr(text, pattern) != NULL;
}

// What matches only with its suffix, such as _\[i\], picks frames and not whole functions.
static bool mark_by_search(const char *pattern, const regex_t *expression,
                           const fg_symbols *symbols, bool *matches)
{
    bool *found = fg_host_allocate(symbols->functions.count * sizeof *found), any = false;
    fg_chars frame = {0};
    for (fg_function_id id = 1; id < symbols->functions.count; id++) {
        const char *name = fg_symbols_name(symbols, id);
        const char *suffix = fg_kind_spellings[symbols->functions.items[id].kind].folded_suffix;
        found[id] = is_found_in(name, pattern, expression);
        if (found[id] || !*suffix)
            continue;
        frame.count = 0;
        fg_chars_format(&frame, "%s%s", name, suffix);
        if (is_found_in(frame.items, pattern, expression) ||
            fg_text_matches_glob(pattern, frame.items))
            any = matches[id] = true;
    }
    FG_RELEASE(&frame);
    return mark_whole_functions(symbols, found, matches) || any;
}

bool fg_pattern_mark(const char *pattern, const fg_symbols *symbols, bool *matches,
                     fg_messages *messages)
{
    // java.* is meant as an expression, even where it is also a glob for some name.
    bool found = fg_pattern_mark_named(pattern, symbols, matches);
    if (found && has_prefix(pattern))
        return true;
    if (found && !(strstr(pattern, ".*") && fg_match_is_glob(pattern)))
        return true;
    if (is_operator(pattern) || is_bracketed_name(pattern))
        return mark_by_search(pattern, NULL, symbols, matches) || found;
    regex_t compiled;
    int fault = regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB);
    found |= mark_by_search(pattern, fault ? NULL : &compiled, symbols, matches);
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
