#include "profile/aliases.h"

#include "base/text.h"

static const struct {
    const char *suffix; // a number may follow it
    unsigned traits;
    bool needs_number; // without one it is the name of a function in Go, as in runtime.clone
} clone_suffixes[] = {
    {".cold", FG_CLONE | FG_CLONE_COLD, false},
    {".part", FG_CLONE | FG_CLONE_PART, true},
    {".isra", FG_CLONE, true},
    {".constprop", FG_CLONE, true},
    {".clone", FG_CLONE, true},
    {".specialized", FG_CLONE, false},
    {".lto_priv", 0, false},
    {".localalias", 0, false},
    {".llvm", 0, true},
    {".__uniq", 0, false},
};

// Short aliases that nobody writes any more.
static const char *const obsolete_names[] = {"bcmp",   "bcopy",   "cfree",  "index",
                                             "rindex", "gsignal", "strtoq", "strtouq"};

// Without a type, "f.loop" is a place inside a function, and "$x" a note for disassemblers.
bool fg_aliases_starts_function(const char *symbol, unsigned type)
{
    enum { UNTYPED = 0, FUNCTION = 2, INDIRECT_FUNCTION = 10 };
    if (type == UNTYPED)
        return *symbol && !fg_text_matches_glob("*.*", symbol) &&
               !fg_text_matches_glob("*$*", symbol);
    return *symbol && (type == FUNCTION || type == INDIRECT_FUNCTION);
}

// The length of `name` without a final dot and number.
static size_t length_before_number(const char *name, size_t length)
{
    size_t end = length;
    while (end && name[end - 1] >= '0' && name[end - 1] <= '9')
        end--;
    return end && end < length && name[end - 1] == '.' ? end - 1 : length;
}

static bool strip_one_suffix(fg_chars *name, unsigned *traits)
{
    size_t end = length_before_number(name->items, name->count);
    for (size_t i = 0; i < FG_COUNT_OF(clone_suffixes); i++) {
        size_t length = fg_length(clone_suffixes[i].suffix);
        if (end > length && (end < name->count || !clone_suffixes[i].needs_number) &&
            !fg_compare(name->items + end - length, clone_suffixes[i].suffix, length)) {
            name->count = end - length;
            name->items[name->count] = '\0';
            *traits |= clone_suffixes[i].traits;
            return true;
        }
    }
    // LTO numbers namesakes, as in helper.1. In Go's main.init.0 the number is part of the name.
    bool is_numbered =
        end < name->count && end &&
        (fg_text_starts_with(name->items, "_Z") || !fg_text_matches_glob("*.*.*", name->items));
    if (is_numbered)
        name->items[name->count = end] = '\0';
    return is_numbered;
}

unsigned fg_aliases_strip(fg_chars *plain, const char *symbol)
{
    static const char internal[] = "__GI_"; // marks the aliases that glibc calls itself by
    if (fg_text_starts_with(symbol, internal) && symbol[sizeof internal - 1])
        symbol += sizeof internal - 1;
    size_t length = 0;
    bool may_have_suffix = false;
    for (; symbol[length] && (symbol[length] != '@' || !length); length++)
        may_have_suffix |= symbol[length] == '.';
    plain->count = 0;
    fg_chars_append(plain, symbol, length);
    unsigned traits = 0;
    while (may_have_suffix)
        may_have_suffix = strip_one_suffix(plain, &traits);
    return traits;
}

// Lower is better.
static unsigned rank(const char *name)
{
    for (size_t i = 0; i < FG_COUNT_OF(obsolete_names); i++)
        if (fg_text_equal(name, obsolete_names[i]))
            return 1;
    if (name[0] == '.') // the compiler's own, such as .LTHUNK0
        return 4;
    if (name[0] != '_' || name[1] == 'Z' || name[1] == 'R')
        return 0;
    return name[1] == '_' ? 3 : 2;
}

bool fg_aliases_is_better(const char *name, const char *other)
{
    if (rank(name) != rank(other))
        return rank(name) < rank(other);
    if (fg_length(name) != fg_length(other))
        return fg_length(name) < fg_length(other);
    enum { LOWER_CASE = 0x20 };
    size_t at = 0;
    while (name[at] && (name[at] | LOWER_CASE) == (other[at] | LOWER_CASE))
        at++;
    int order = fg_compare(name, other, fg_length(name));
    return name[at] ? order < 0 : order > 0; // _exit, not _Exit
}
