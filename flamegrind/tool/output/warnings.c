#include "tool/output/warnings.h"

#include "tool/code/objects.h"
#include "tool/control.h"
#include "tool/state.h"

static void append(HChar character, void *text)
{
    fg_chars_append(text, &character, 1);
}

void fg_warnings_add(fg_profile *profile, const char *format, ...)
{
    fg_chars text = {0};
    va_list arguments;
    va_start(arguments, format);
    VG_(vcbprintf)(append, &text, format, arguments);
    va_end(arguments);
    fg_profile_warn(profile, text.items);
    FG_RELEASE(&text);
}

static void review_limits(fg_profile *profile, const fg_contexts *contexts)
{
    if (contexts->has_folded)
        fg_warnings_add(profile,
                        "Recursion deeper than --max-depth=%u was folded onto the nearest frame "
                        "of the same function. Totals are exact.",
                        contexts->max_depth);
    if (contexts->has_truncated)
        fg_warnings_add(profile,
                        "There were more stacks than --max-contexts=%u, so later ones are counted "
                        "as [truncated]. Totals are exact.",
                        contexts->max_contexts);
}

static void review_collection(fg_profile *profile, const fg_contexts *contexts, uint64_t collected)
{
    bool is_explained = false;
    for (size_t i = 0; i < contexts->selections.count; i++) {
        const fg_selection *selection = &contexts->selections.items[i];
        if (!selection->has_matched)
            fg_warnings_add(profile, "--collect-in=%s matched no function that ran.",
                            selection->glob);
        is_explained |= !selection->has_matched;
    }
    if (!collected && !is_explained && fg_state.tracker->clock)
        fg_warnings_add(profile, "Nothing was collected. With --collect-atstart=no, the program "
                                 "must call FLAMEGRIND_START(), or vgdb must send \"start\".");
}

// Generated code has no object, and no symbols to be had.
static void review_names(fg_profile *profile, const fg_column *cpu, uint64_t total)
{
    const fg_symbols *symbols = profile->symbols;
    fg_column by_object = {0};
    for (size_t row = 1; row < cpu->count; row++) {
        fg_function_id id = profile->tree.contexts.items[row].function;
        const fg_function *function = &symbols->functions.items[id];
        if (function->kind == FG_KIND_UNNAMED && function->object)
            fg_column_add(&by_object, function->object, cpu->items[row]);
    }
    uint64_t unnamed = fg_column_sum(&by_object);
    size_t worst = 0;
    for (size_t object = 1; object < by_object.count; object++)
        worst = by_object.items[object] > by_object.items[worst] ? object : worst;
    if (total && unnamed > total / 2)
        fg_warnings_add(profile,
                        "%llu%% of the instructions have no symbols, most of them in %s. Build it "
                        "with -g and do not strip it, or install its debug symbols.",
                        (ULong)(unnamed * 100 / total),
                        fg_symbols_text(symbols, symbols->objects.items[worst].path));
    FG_RELEASE(&by_object);
}

void fg_warnings_review(fg_profile *profile)
{
    const fg_column *cpu = &fg_profile_metric(profile, "cpu")->self;
    uint64_t total = fg_column_sum(cpu);
    review_limits(profile, &fg_state.tracker->contexts);
    review_collection(profile, &fg_state.tracker->contexts, total);
    review_names(profile, cpu, total);
    fg_objects_warn(profile);
    fg_control_warn(profile);
}
