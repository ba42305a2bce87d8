#include "transform/type_frames.h"

static fg_context_id add_frame(fg_profile *profile, fg_context_id id, fg_string_id type)
{
    fg_symbols *symbols = profile->symbols;
    fg_function frame = {.name = type, .kind = FG_KIND_TYPE};
    fg_function_id function = type ? fg_symbols_function(symbols, frame)
                                   : fg_symbols_named(symbols, FG_UNKNOWN_TYPE, frame.kind);
    if (profile->tree.contexts.items[id].function == function)
        return id;
    return fg_tree_append(&profile->tree, (fg_context){id, function, 0});
}

void fg_type_frames_add(fg_profile *profile)
{
    size_t count = profile->tree.contexts.count;
    fg_string_id *types = fg_details_types(&profile->details, count);
    fg_context_id *rows = fg_host_allocate(count * sizeof *rows);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        fg_metric *metric = &profile->metrics.items[i];
        if (!(metric->flags & FG_METRIC_HEAP))
            continue;
        fg_column moved = {0};
        for (fg_context_id id = 1; id < metric->self.count; id++) {
            if (metric->self.items[id] && !rows[id])
                rows[id] = add_frame(profile, id, types[id]);
            fg_column_add(&moved, rows[id], metric->self.items[id]);
        }
        FG_RELEASE(&metric->self);
        metric->self = moved;
    }
    for (fg_context_id id = 1; id < count; id++)
        rows[id] = rows[id] ? rows[id] : id;
    for (size_t i = 0; i < profile->holdings.count; i++)
        profile->holdings.items[i].context = rows[profile->holdings.items[i].context];
    fg_details_renumber(&profile->details, rows);
    fg_host_release(rows);
    fg_host_release(types);
}
