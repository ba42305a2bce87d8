#include "tool/core_options.h"

#include "base/text.h"
#include "tool/options.h"

static const struct {
    const char *name;     // with its =
    const char *harmless; // the value that asks for nothing, or NULL
    const char *reason;
} ineffective[] = {
    {"--debuginfo-server=", NULL,
     "lines are not read from there; use --extra-debuginfo-path or DEBUGINFOD_URLS"},
    {"--allow-mismatched-debuginfo=", "no", "lines are never read from another build's debug info"},
    {"--merge-recursive-frames=", "0",
     "it does not change the profile; --max-depth folds deep recursion"},
    {"--run-libc-freeres=", "no", "the C library is not made to free its blocks at exit"},
    {"--run-cxx-freeres=", "no", "the C++ library is not made to free its blocks at exit"},
};

static const char *argument_at(Word index)
{
    return *(const HChar **)VG_(indexXA)(VG_(args_for_valgrind), index);
}

// The position of the last argument that starts so, which is the one that counts, or -1.
static Word find_last(const char *start)
{
    Word index = VG_(sizeXA)(VG_(args_for_valgrind)) - 1;
    while (index >= 0 && !fg_text_starts_with(argument_at(index), start))
        index--;
    return index;
}

// One from VALGRIND_OPTS or a .valgrindrc may be meant for another tool, so it only gets a warning.
static void start(void)
{
    for (size_t i = 0; i < FG_COUNT_OF(ineffective) && !fg_options.lineage; i++) {
        Word index = find_last(ineffective[i].name);
        const char *harmless = ineffective[i].harmless, *reason = ineffective[i].reason;
        if (index < 0 ||
            (harmless &&
             fg_text_equal(argument_at(index) + fg_length(ineffective[i].name), harmless)))
            continue;
        if (index >= VG_(args_for_valgrind_noexecpass))
            fg_options_refuse(argument_at(index), NULL, "%s", reason);
        VG_(umsg)("Warning: %s has no effect: %s.\n", argument_at(index), reason);
    }
}

bool fg_core_options_allow_debuginfod(void)
{
    Word index = find_last("--enable-debuginfod=");
    return index < 0 || !fg_text_ends_with(argument_at(index), "=no");
}

const fg_hooks fg_core_options_hooks = {.start = start};
