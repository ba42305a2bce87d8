#include "render/page_spots.h"

#include "profile/interpreters.h"
#include "query/causes.h"
#include "query/hot_spots.h"
#include "query/rank.h"
#include "query/thin_wrappers.h"
#include "transform/filter.h"
#include "transform/merge.h"

enum { MOST_SPOTS = 10 };

static void add_highest(fg_page_spots *found, size_t metric, const fg_groups *groups,
                        const uint64_t *sizes, fg_pairs amounts)
{
    fg_ids ids = {0};
    fg_rank_highest(sizes, groups->rows.count, MOST_SPOTS, &ids);
    for (size_t i = 0; i < ids.count; i++) {
        uint32_t id = ids.items[i];
        FG_PUSH(found, (fg_page_spot){metric, groups->rows.items[id], amounts.on[FG_AFTER][id],
                                      amounts.on[FG_BEFORE] ? amounts.on[FG_BEFORE][id] : 0});
    }
    FG_RELEASE(&ids);
}

static bool is_drawn(const fg_drawing *drawing, const fg_metric *metric)
{
    return !(metric->flags & FG_METRIC_DETAIL) || metric == drawing->metric;
}

// `profile` has the metrics of the drawing's.
static void add_hot_spots_of(const fg_drawing *drawing, const fg_profile *profile,
                             const fg_closeness *closeness, fg_page_spots *found)
{
    fg_groups spots = fg_hot_spots_find(profile, closeness);
    fg_groups heap_spots = fg_thin_wrappers_find_spots(profile, closeness);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        if (!is_drawn(drawing, &drawing->profile->metrics.items[i]))
            continue;
        const fg_groups *rows =
            profile->metrics.items[i].flags & FG_METRIC_HEAP ? &heap_spots : &spots;
        uint64_t *costs = fg_groups_self(rows, &profile->metrics.items[i]);
        add_highest(found, i, rows, costs, (fg_pairs){{NULL, costs}});
        fg_host_release(costs);
    }
    fg_groups_release(&spots);
    fg_groups_release(&heap_spots);
}

// They are for the page's first view, in which an interpreter is folded away.
static void add_hot_spots(const fg_drawing *drawing, const fg_closeness *closeness,
                          fg_page_spots *found)
{
    if (!fg_interpreters_has_scripts(drawing->profile->symbols)) {
        add_hot_spots_of(drawing, drawing->profile, closeness, found);
        return;
    }
    fg_merge copy;
    fg_messages messages = {0};
    fg_profile *folded = &copy.profile;
    fg_merge_init(&copy, drawing->profile->symbols);
    bool is_folded =
        fg_merge_add(&copy, drawing->profile, "", NULL, &messages) &&
        fg_filter_apply(&(fg_filter){.frames = FG_FRAMES_MIXED}, &folded, 1, &messages);
    if (is_folded)
        add_hot_spots_of(drawing, folded, closeness, found);
    fg_messages_release(&messages);
    fg_merge_release(&copy);
}

static void add_causes(const fg_drawing *drawing, const fg_closeness *closeness,
                       fg_page_spots *found)
{
    const fg_profile *profile = drawing->profile;
    fg_changes changes = fg_changes_create(drawing->diff, closeness);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        if (!is_drawn(drawing, &profile->metrics.items[i]))
            continue;
        fg_causes causes = fg_causes_find(&changes, &profile->metrics.items[i], NULL, false);
        add_highest(found, i, &changes.functions, causes.function_sizes, causes.by_function);
        fg_causes_release(&causes);
    }
    fg_changes_release(&changes);
}

fg_page_spots fg_page_spots_find(const fg_drawing *drawing)
{
    fg_page_spots found = {0};
    fg_closeness *closeness = fg_owner_closeness(drawing->profile->symbols);
    (drawing->diff ? add_causes : add_hot_spots)(drawing, closeness, &found);
    fg_host_release(closeness);
    return found;
}
