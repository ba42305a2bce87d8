#include "tool/runtimes/runtimes.h"

#include "base/text.h"
#include "tool/options.h"
#include "tool/runtimes/loops.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/perf_map.h"
#include "tool/runtimes/scripts.h"

static const fg_language_runtime *const runtimes[] = {&fg_cpython, &fg_erlang, &fg_go,  &fg_java,
                                                      &fg_lua,     &fg_nodejs, &fg_php, &fg_ruby};

static unsigned recognized; // a bit for each runtime, as in every set
static enum { OBSERVE, AUTO, NONE } language;

static const char *parse_language(const char *value, void *target)
{
    static const char *const names[] = {"observe", "auto", "none"};
    (void)target;
    for (language = OBSERVE; language <= NONE; language++)
        if (fg_text_equal(value, names[language]))
            return NULL;
    return "expected observe, auto or none";
}

static const fg_option options[] = {{"--language", "observe|auto|none", "observe",
                                     "show the frames of scripts and of generated\ncode",
                                     parse_language, NULL, 0},
                                    {0}};

static unsigned runtimes_in(fg_mapped_object *object)
{
    if (object->is_examined || language == NONE)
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
    for (size_t i = 0; i < FG_COUNT_OF(runtimes) && address == routine->range.start; i++)
        if (set >> i & 1 && runtimes[i]->at_entry)
            runtimes[i]->at_entry(ir, routine);
    return set;
}

void fg_runtimes_instrument(unsigned set, const fg_runtime_site *site)
{
    for (size_t i = 0; i < FG_COUNT_OF(runtimes); i++)
        if (set >> i & 1 && runtimes[i]->at_statement)
            runtimes[i]->at_statement(site);
}

bool fg_runtimes_switches_stacks(unsigned set, const fg_routine *routine)
{
    for (size_t i = 0; i < FG_COUNT_OF(runtimes); i++)
        if (set >> i & 1 && runtimes[i]->switches_stacks && runtimes[i]->switches_stacks(routine))
            return true;
    return false;
}

static fg_code name_generated(const char *name)
{
    fg_code code;
    for (size_t i = 0; i < FG_COUNT_OF(runtimes); i++)
        if (recognized >> i & 1 && runtimes[i]->name_generated &&
            runtimes[i]->name_generated(name, &code))
            return code;
    return fg_perf_map_plain_name(name);
}

static void find_generated(Addr address, fg_routine *routine)
{
    for (size_t i = 0; i < FG_COUNT_OF(runtimes); i++)
        if (recognized >> i & 1 && runtimes[i]->find_generated &&
            runtimes[i]->find_generated(address, routine))
            return;
    fg_perf_map_find(address, routine);
}

static unsigned stub_traits(const fg_mapped_object *object, const char *symbol)
{
    unsigned traits = 0;
    for (size_t i = 0; i < FG_COUNT_OF(runtimes); i++)
        if (object->runtimes >> i & 1 && runtimes[i]->stub_traits)
            traits |= runtimes[i]->stub_traits(symbol);
    return traits;
}

static void start(void)
{
    static const fg_routine_advice advice = {find_generated, stub_traits};
    if (language == NONE)
        return;
    fg_perf_map_start(name_generated);
    fg_routines_take_advice(&advice);
}

void fg_runtimes_after_system_call(void)
{
    fg_perf_map_touch();
}

static void end_timeslice(ULong blocks)
{
    (void)blocks;
    fg_peek_forget();
    fg_scripts_forget_watch();
}

static void measure(fg_export_extras *extras)
{
    for (size_t i = 0; i < FG_COUNT_OF(runtimes); i++)
        if (recognized >> i & 1 && runtimes[i]->measure)
            runtimes[i]->measure(extras);
}

static void complete(fg_profile *profile)
{
    for (size_t i = 0; i < FG_COUNT_OF(runtimes); i++)
        if (recognized >> i & 1)
            runtimes[i]->complete(profile);
    // The map is only there because `run` has asked for it.
    if (language == AUTO && recognized &&
        fg_text_equal(fg_profile_fact(profile, "trigger"), "exit"))
        fg_perf_map_remove_file();
}

const fg_hooks fg_runtimes_hooks = {.options = options,
                                    .start = start,
                                    .measure = measure,
                                    .complete = complete,
                                    .forget_code = fg_loops_forget,
                                    .end_timeslice = end_timeslice};
