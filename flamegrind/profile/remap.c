#include "profile/remap.h"

fg_remap fg_remap_start(const fg_profile *profile)
{
    fg_remap remap = {.rows = fg_host_allocate(profile->tree.contexts.count * sizeof *remap.rows)};
    fg_tree_init(&remap.tree);
    return remap;
}

static void move_values(const fg_remap *remap, fg_column *column)
{
    fg_column moved = {0};
    for (size_t id = 1; id < column->count; id++)
        if (remap->rows[id])
            fg_column_add(&moved, remap->rows[id], column->items[id]);
    FG_RELEASE(column);
    *column = moved;
}

static void move_holdings(const fg_remap *remap, fg_profile *profile)
{
    fg_holding *holdings = profile->holdings.items;
    size_t *places = fg_host_allocate(remap->tree.contexts.count * sizeof *places); // plus 1
    size_t kept = 0;
    for (size_t i = 0; i < profile->timeline.count; i++) {
        fg_heap_point *point = &profile->timeline.items[i];
        size_t first = kept;
        for (size_t j = 0; j < point->holding_count; j++) {
            fg_holding holding = holdings[point->first_holding + j];
            holding.context = remap->rows[holding.context];
            if (places[holding.context] > first) {
                holdings[places[holding.context] - 1].bytes += holding.bytes;
            } else if (holding.context) {
                holdings[kept++] = holding;
                places[holding.context] = kept;
            }
        }
        point->first_holding = first;
        point->holding_count = kept - first;
    }
    profile->holdings.count = kept;
    fg_host_release(places);
}

void fg_remap_apply(fg_remap *remap, fg_profile *profile)
{
    FG_RELEASE(&remap->tree.links);
    fg_tree_release(&profile->tree);
    for (size_t i = 0; i < profile->metrics.count; i++)
        move_values(remap, &profile->metrics.items[i].self);
    move_holdings(remap, profile);
    fg_details_renumber(&profile->details, remap->rows);
    for (size_t i = 0; i < profile->chart.count; i++)
        profile->chart.items[i].context = remap->rows[profile->chart.items[i].context];
    FG_RELEASE(&profile->stretch_costs); // they include costs that have gone, or moved
    profile->tree = remap->tree;
    fg_host_release(remap->rows);
}

void fg_remap_drop_empty(fg_profile *profile)
{
    const fg_context *contexts = profile->tree.contexts.items;
    bool *is_needed = fg_host_allocate(profile->tree.contexts.count * sizeof *is_needed);
    for (size_t i = 0; i < profile->metrics.count; i++)
        for (size_t id = 1; id < profile->metrics.items[i].self.count; id++)
            is_needed[id] |= profile->metrics.items[i].self.items[id] != 0;
    for (size_t i = 0; i < profile->holdings.count; i++)
        is_needed[profile->holdings.items[i].context] = true;
    for (size_t i = 0; i < profile->chart.count; i++)
        is_needed[profile->chart.items[i].context] = true;
    for (size_t id = profile->tree.contexts.count; --id;)
        is_needed[contexts[id].parent] |= is_needed[id];

    fg_remap remap = fg_remap_start(profile);
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        fg_context context = contexts[id];
        context.parent = remap.rows[context.parent];
        if (is_needed[id])
            remap.rows[id] = fg_tree_append(&remap.tree, context);
    }
    fg_host_release(is_needed);
    fg_remap_apply(&remap, profile);
}
