#include "render/page_types.h"

#include "base/text.h"

void fg_page_types_write(const fg_profile *profile, const fg_graph *graph, fg_script_data *data)
{
    fg_details details = {0};
    fg_details_move(&details, profile->details.items, profile->details.count, graph->node_of);
    fg_string_id *types = fg_details_types(&details, fg_graph_size(graph));
    uint64_t *numbers = fg_host_allocate(fg_graph_size(graph) * sizeof *numbers);
    fg_map known = {0};
    fg_data_open(data, "types", '[');
    for (const fg_detail *each = details.items; each != details.items + details.count; each++) {
        fg_string_id type = types[each->context];
        const char *name = type ? fg_symbols_text(profile->symbols, type) : FG_UNKNOWN_TYPE;
        fg_function_id top = graph->tree.contexts.items[each->context].function;
        if (each->kind != FG_DETAIL_TYPE ||
            fg_text_equal(fg_symbols_name(profile->symbols, top), name))
            continue;
        if (!fg_map_get(&known, type)) {
            fg_map_set(&known, type, (uint32_t)known.count + 1);
            fg_data_text(data, NULL, name);
        }
        numbers[each->context] = fg_map_get(&known, type);
    }
    fg_data_close(data, ']');
    fg_data_series(data, "nodeTypes", numbers, fg_graph_size(graph));
    fg_map_release(&known);
    fg_host_release(numbers);
    fg_host_release(types);
    FG_RELEASE(&details);
}
