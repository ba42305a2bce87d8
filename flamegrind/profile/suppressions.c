#include "profile/suppressions.h"

#include "base/text.h"

const char *const fg_leak_kind_names[FG_LEAK_KINDS] = {"definite", "indirect", "possible",
                                                       "reachable"};

#define BLANKS " \t\r\f\v"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define KINDS_PREFIX "match-leak-kinds:"

// Whether a word is one of those between the commas of a list, which ends at a colon.
static bool is_listed(const char *list, const char *word)
{
    for (;; list++) {
        list += fg_text_length_of(list, BLANKS);
        size_t length = fg_text_length_before(list, ",:" BLANKS);
        if (length == fg_length(word) && fg_text_starts_with(list, word))
            return true;
        list += fg_text_length_before(list, ",:");
        if (*list != ',')
            return false;
    }
}

bool fg_suppressions_parse_kinds(const char *text, unsigned *kinds)
{
    text += fg_text_length_of(text, BLANKS);
    *kinds = fg_text_equal(text, "all") ? FG_ALL_LEAK_KINDS : 0;
    if (*kinds || fg_text_equal(text, "none"))
        return true;
    for (;; text++) {
        text += fg_text_length_of(text, BLANKS);
        unsigned kind = 0;
        while (kind < FG_LEAK_KINDS && !fg_text_starts_with(text, fg_leak_kind_names[kind]))
            kind++;
        if (kind == FG_LEAK_KINDS)
            return false;
        *kinds |= 1U << kind;
        text += fg_length(fg_leak_kind_names[kind]);
        if (*text != ',')
            return !*text;
    }
}

typedef struct {
    fg_suppressions *set;
    const char *next, *end;
    fg_chars line; // without the blanks around it
    size_t number;
    fg_chars *problem;
} parser;

static bool fail(parser *in, const char *cause)
{
    char number[FG_NUMBER_SIZE];
    FG_APPEND(in->problem, "line ", fg_text_grouped_number(number, in->number, 0), ": ", cause);
    return false;
}

// Moves to the next line that is neither blank nor a comment.
static bool advance(parser *in)
{
    while (in->next < in->end) {
        const char *start = in->next, *stop = start;
        while (stop < in->end && *stop != '\n')
            stop++;
        in->next = stop + (stop < in->end);
        in->number++;
        in->line.count = 0;
        fg_chars_append(&in->line, start, (size_t)(stop - start));
        if (fg_text_starts_with(in->line.items, BYTE_ORDER_MARK))
            start += sizeof BYTE_ORDER_MARK - 1;
        while (start < stop && fg_text_is_one_of(*start, BLANKS))
            start++;
        while (start < stop && fg_text_is_one_of(stop[-1], BLANKS))
            stop--;
        in->line.count = 0;
        fg_chars_append(&in->line, start, (size_t)(stop - start));
        if (start < stop && *start != '#')
            return true;
    }
    return false;
}

static bool advance_in_entry(parser *in)
{
    if (!advance(in))
        return fail(in, "the file ends inside an entry; a } is missing");
    return !fg_text_equal(in->line.items, "{") ||
           fail(in, "an entry starts inside another; a } is missing");
}

static bool is_at_end_of_entry(const parser *in)
{
    return fg_text_equal(in->line.items, "}");
}

static const char *keep(parser *in, const char *text, size_t length)
{
    return fg_strings_get(&in->set->texts, fg_strings_intern(&in->set->texts, text, length)).text;
}

// Memcheck shows fopen@@GLIBC_2.2.5 and parse.constprop.0, where a profile has fopen and parse.
static size_t length_without_suffix(const char *symbol)
{
    static const char *const suffixes[] = {".constprop", ".isra",       ".part",  ".cold",
                                           ".lto_priv",  ".localalias", ".llvm.", "@"};
    size_t length = fg_length(symbol);
    for (size_t i = 0; i < FG_COUNT_OF(suffixes); i++) {
        const char *found = fg_text_find(symbol, suffixes[i]);
        if (found && (size_t)(found - symbol) > fg_text_length_of(symbol, "*?"))
            length = FG_MIN(length, (size_t)(found - symbol));
    }
    return length;
}

static bool parse_rule(parser *in)
{
    enum { PREFIX = sizeof "fun:" - 1, LONGEST_NUMBER = 9 };
    static const char *const prefixes[] = {"fun:", "obj:", "src:"};
    fg_frame_rule rule = {FG_RULE_FUNCTION, "", 0};
    while (rule.kind < FG_RULE_ANY_FRAMES &&
           !fg_text_starts_with(in->line.items, prefixes[rule.kind]))
        rule.kind++;
    if (rule.kind != FG_RULE_ANY_FRAMES) {
        const char *glob = in->line.items + PREFIX, *colon = fg_text_find_last(glob, ':');
        size_t length = fg_length(glob);
        if (rule.kind == FG_RULE_FUNCTION)
            length = length_without_suffix(glob);
        if (rule.kind == FG_RULE_SOURCE && colon) {
            size_t digits = fg_text_length_of(colon + 1, "0123456789");
            if (!digits || digits > LONGEST_NUMBER || colon[1 + digits])
                return fail(in, "expected src:FILE or src:FILE:LINE");
            length = (size_t)(colon - glob);
            while (*++colon)
                rule.line = rule.line * 10 + (uint32_t)(*colon - '0');
        }
        rule.glob = keep(in, glob, length);
    } else if (!fg_text_equal(in->line.items, "...")) {
        return fail(in, "expected fun:NAME, obj:PATH, src:FILE, ... or }");
    }
    FG_PUSH(&in->set->rules, rule);
    return true;
}

static bool parse_leak(parser *in, fg_suppression entry)
{
    if (!advance_in_entry(in))
        return false;
    if (fg_text_starts_with(in->line.items, KINDS_PREFIX)) {
        if (!fg_suppressions_parse_kinds(in->line.items + sizeof KINDS_PREFIX - 1, &entry.kinds))
            return fail(in, KINDS_PREFIX " must be " FG_LEAK_KINDS_SYNTAX);
        if (!advance_in_entry(in))
            return false;
    }
    bool names_frame = false;
    for (; !is_at_end_of_entry(in); entry.rule_count++) {
        if (!parse_rule(in) || !advance_in_entry(in))
            return false;
        names_frame |= FG_LAST(&in->set->rules).kind != FG_RULE_ANY_FRAMES;
    }
    if (!names_frame)
        return fail(in, "the entry needs at least one fun:, obj: or src: line");
    FG_PUSH(&in->set->entries, entry);
    return true;
}

static bool is_other_memcheck_error(const char *kind)
{
    static const char *const globs[] = {
        "Addr*",   "Value*",  "Cond",     "Param", "Free",  "Jump",       "Overlap", "User",
        "CoreMem", "Mempool", "Realloc*", "Bad*",  "Size*", "FishyValue", "Fd*",     "CoreError"};
    for (size_t i = 0; i < FG_COUNT_OF(globs); i++)
        if (fg_text_matches_glob(globs[i], kind))
            return true;
    return false;
}

static bool parse_entry(parser *in, const char *file)
{
    if (fg_length(in->line.items) != in->line.count || *in->line.items == '\xFF')
        return fail(in, "the file is not plain text; save it as UTF-8");
    if (!fg_text_equal(in->line.items, "{"))
        return fail(in, "expected a { on a line of its own");
    if (!advance_in_entry(in))
        return false;
    fg_suppression entry = {keep(in, in->line.items, in->line.count),
                            file,
                            in->number,
                            FG_ALL_LEAK_KINDS,
                            in->set->rules.count,
                            0};
    if (!is_at_end_of_entry(in) && !advance_in_entry(in))
        return false;
    const char *colon = fg_text_find(in->line.items, ":");
    if (!colon || fg_text_starts_with(in->line.items, "fun:") ||
        fg_text_starts_with(in->line.items, "obj:") ||
        fg_text_starts_with(in->line.items, KINDS_PREFIX))
        return fail(in, "expected the entry's name, and then a line such as Memcheck:Leak");
    if (is_listed(in->line.items, "Memcheck")) {
        if (fg_text_equal(colon + 1, "Leak"))
            return parse_leak(in, entry);
        if (!is_other_memcheck_error(colon + 1))
            return fail(in, "Memcheck has no such kind of error; leaks are Memcheck:Leak");
    }
    while (!is_at_end_of_entry(in))
        if (!advance_in_entry(in))
            return false;
    return true;
}

bool fg_suppressions_parse(fg_suppressions *set, const char *file, const char *text, size_t length,
                           fg_chars *problem)
{
    parser in = {.set = set, .next = text, .end = text + length, .problem = problem};
    file = keep(&in, file, fg_length(file));
    bool is_valid = true;
    while (is_valid && advance(&in))
        is_valid = parse_entry(&in, file);
    FG_RELEASE(&in.line);
    return is_valid;
}

void fg_suppressions_release(fg_suppressions *set)
{
    FG_RELEASE(&set->entries);
    FG_RELEASE(&set->rules);
    fg_strings_release(&set->texts);
}
