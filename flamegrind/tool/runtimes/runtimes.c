#include "tool/runtimes/runtimes.h"

#include "base/text.h"
#include "tool/options.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/scripts.h"

static const fg_language_runtime *const runtimes[] = {&fg_cpython, &fg_php};

static unsigned recognized; // a bit for each runtime, as in every set
static bool is_off;

// What `auto` adds is the business of `flamegrind run`.
static const char *parse_language(const char *value, void *target)
{
    *(bool *)target = fg_text_equal(value, "none");
    bool is_known =
        *(bool *)target || fg_text_equal(value, "observe") || fg_text_equal(value, "auto");
    return is_known ? NULL : "expected observe, auto or none";
}

static const fg_option options[] = {{"--language", "observe|auto|none", "observe",
                                     "show the frames of scripts and of generated\ncode",
                                     parse_language, &is_off, 0},
                                    {0}};

static unsigned runtimes_in(fg_mapped_object *object)
{
    if (object->is_examined || is_off)
        return object->runtimes;
    object->is_examined = true;
    for (size_t i = 0; i < FG_COUNT_OF(runtimes); i++)
        object->runtimes |= (unsigned)runtimes[i]->recognize(object) << i;
    recognized |= object->runtimes;
    return object->runtimes;
}

unsigned fg_runtimes_begin(IRSB *ir, const fg_routine *routine, Addr address)
{
    unsigned set = routine->object ? runtimes_in(routine->object) : recognized;
    for (size_t i = 0; set >> i && address == routine->range.start; i++)
        if (set >> i & 1 && runtimes[i]->at_entry)
            runtimes[i]->at_entry(ir, routine);
    return set;
}

void fg_runtimes_instrument(unsigned set, const fg_runtime_site *site)
{
    for (size_t i = 0; set >> i; i++)
        if (set >> i & 1 && runtimes[i]->at_statement)
            runtimes[i]->at_statement(site);
}

static void end_timeslice(ULong blocks)
{
    (void)blocks;
    fg_peek_forget();
    fg_scripts_forget_watch();
}

static void complete(fg_profile *profile)
{
    for (size_t i = 0; recognized >> i; i++)
        if (recognized >> i & 1)
            runtimes[i]->complete(profile);
}

const fg_hooks fg_runtimes_hooks = {
    .options = options, .complete = complete, .end_timeslice = end_timeslice};
