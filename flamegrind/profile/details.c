#include "profile/details.h"

const char *const fg_detail_kind_names[FG_DETAIL_KINDS] = {"type", "field", "accesses", "sharing"};

void fg_details_move(fg_details *to, const fg_detail *from, size_t count, const fg_context_id *rows)
{
    for (size_t i = 0; i < count; i++) {
        fg_detail detail = from[i];
        if (detail.context && !(detail.context = rows[detail.context]))
            continue;
        FG_PUSH(to, detail);
    }
}

void fg_details_renumber(fg_details *details, const fg_context_id *rows)
{
    size_t count = details->count;
    details->count = 0;
    fg_details_move(details, details->items, count, rows);
}

fg_string_id *fg_details_types(const fg_details *details, size_t context_count)
{
    fg_string_id *types = fg_host_allocate(context_count * sizeof *types);
    bool *is_seen = fg_host_allocate(context_count);
    for (size_t i = 0; i < details->count; i++) {
        const fg_detail *detail = &details->items[i];
        if (detail->kind != FG_DETAIL_TYPE)
            continue;
        bool agrees = !is_seen[detail->context] || types[detail->context] == detail->name;
        types[detail->context] = agrees ? detail->name : 0;
        is_seen[detail->context] = true;
    }
    fg_host_release(is_seen);
    return types;
}
