#include "tool/output/limits.h"

#include "profile/known_metrics.h"
#include "tool/state.h"
#include "tool/warnings.h"

static void review_limits(fg_profile *profile, const fg_contexts *contexts)
{
    if (contexts->has_folded)
        fg_warnings_add(profile,
                        "Recursion deeper than --max-depth=%u was folded onto the nearest frame "
                        "of the same function. Totals are exact.",
                        contexts->max_depth);
    if (contexts->has_label_overflow)
        fg_warnings_add(profile, "So many frames were pushed and not popped that [more pushed "
                                 "frames] stands for some. Totals are exact. Is a "
                                 "FLAMEGRIND_POP_FRAME missing?");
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
        fg_warnings_add(profile,
                        "Nothing was collected. With --collect-atstart=no or --instr-atstart=no, "
                        "the program must call FLAMEGRIND_START() or switch on both of Callgrind's "
                        "instrumentation and collection, or vgdb must send \"start\".");
}

static void complete(fg_profile *profile)
{
    review_limits(profile, &fg_state.tracker->contexts);
    review_collection(profile, &fg_state.tracker->contexts,
                      fg_column_sum(&fg_known_metrics_find(profile, FG_CPU)->self));
}

const fg_hooks fg_limits_hooks = {.complete = complete};
