#include "tool/output/facts.h"

#include "base/text.h"
#include "tool/arch.h"
#include "tool/options.h"
#include "tool/state.h"

enum { AT_ENTRY_POINT = 9 };

static fg_chars executable;

// The auxiliary vector follows the environment. For a script it gives the interpreter.
static void start(void)
{
    const UWord *at = (const UWord *)VG_(client_envp);
    while (*at++)
        continue;
    while (at[0] && at[0] != AT_ENTRY_POINT)
        at += 2;
    const NSegment *segment = at[0] ? VG_(am_find_nsegment)(at[1]) : NULL;
    const char *path = segment ? VG_(am_get_filename)(segment) : NULL;
    fg_chars_append_text(&executable, path ? path : VG_(args_the_exename));
}

void fg_facts_append_quoted(fg_chars *out, const char *word)
{
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                               "%+,-./:=@_";
    bool needs_quotes = !word[0] || word[VG_(strspn)(word, safe)];
    fg_chars_append_text(out, needs_quotes ? "'" : "");
    for (; *word; word++)
        fg_chars_append(out, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    fg_chars_append_text(out, needs_quotes ? "'" : "");
}

static void add_command(fg_profile *profile)
{
    fg_chars command = {0};
    fg_facts_append_quoted(&command, VG_(args_the_exename));
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_client)); i++) {
        fg_chars_append_text(&command, " ");
        fg_facts_append_quoted(&command, *(const HChar **)VG_(indexXA)(VG_(args_for_client), i));
    }
    fg_profile_set_fact(profile, "command", command.items);
    FG_RELEASE(&command);
}

static void complete(fg_profile *profile)
{
    VexArch architecture;
    VexArchInfo processor;
    VG_(machine_get_VexArchInfo)(&architecture, &processor);

    add_command(profile);
    fg_profile_set_fact(profile, "executable", executable.items);
    fg_profile_set_number_fact(profile, "pid", (uint64_t)VG_(getpid)());
    fg_profile_set_number_fact(profile, "parent-pid", (uint64_t)VG_(getppid)());
    fg_profile_set_fact(profile, "flamegrind", PACKAGE_VERSION);
    fg_profile_set_fact(profile, "valgrind", FG_VALGRIND_VERSION);
    fg_profile_set_fact(profile, "platform", FG_PLATFORM);
    fg_profile_set_fact(profile, "cpu-features",
                        LibVEX_ppVexHwCaps(architecture, processor.hwcaps));
    fg_profile_set_fact(profile, "options",
                        fg_options.counted.count ? fg_options.counted.items : "");
    fg_profile_set_number_fact(profile, "instructions-run", fg_state.tracker->clock);
}

const fg_hooks fg_facts_hooks = {.start = start, .complete = complete};
