#include "tool/code/names.h"

#include "base/text.h"
#include "tool/compat.h"

static const struct {
    const char *suffix; // numbers may follow it
    unsigned traits;
} clone_suffixes[] = {
    {".cold", FG_CLONE | FG_CLONE_COLD},
    {".part", FG_CLONE | FG_CLONE_PART},
    {".isra", FG_CLONE},
    {".constprop", FG_CLONE},
    {".clone", FG_CLONE},
    {".specialized", FG_CLONE},
    {".lto_priv", 0},
    {".localalias", 0},
    {".llvm", 0},
    {".__uniq", 0},
};

// Short aliases that nobody writes any more.
static const char *const obsolete_names[] = {"bcmp",   "bcopy",   "cfree",  "index",
                                             "rindex", "gsignal", "strtoq", "strtouq"};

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
        if (end > length &&
            !fg_compare(name->items + end - length, clone_suffixes[i].suffix, length)) {
            name->count = end - length;
            name->items[name->count] = '\0';
            *traits |= clone_suffixes[i].traits;
            return true;
        }
    }
    return false;
}

unsigned fg_names_strip(fg_chars *plain, const char *symbol)
{
    static const char internal[] = "__GI_"; // marks the aliases that glibc calls itself by
    if (fg_text_starts_with(symbol, internal) && symbol[sizeof internal - 1])
        symbol += sizeof internal - 1;
    const char *version = VG_(strchr)(symbol, '@');
    bool has_version = version && version != symbol;
    plain->count = 0;
    fg_chars_append(plain, symbol, has_version ? (size_t)(version - symbol) : fg_length(symbol));
    unsigned traits = 0;
    bool may_have_suffix = VG_(strchr)(plain->items, '.');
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

bool fg_names_is_better(const char *name, const char *other)
{
    if (rank(name) != rank(other))
        return rank(name) < rank(other);
    if (fg_length(name) != fg_length(other))
        return fg_length(name) < fg_length(other);
    return VG_(strcasecmp)(name, other) ? VG_(strcmp)(name, other) < 0
                                        : VG_(strcmp)(name, other) > 0; // _exit, not _Exit
}

const char *fg_names_demangle(const char *plain)
{
    const HChar *name;
    VG_(demangle)(True, True, plain, &name);
    return name;
}
