#include "tool/code/labels.h"

#include "base/sort.h"

void fg_labels_add(fg_labels *labels, Addr address, SizeT size, const char *name)
{
    fg_string_id text = fg_strings_intern_text(&labels->names, name);
    FG_PUSH(&labels->rows, (fg_label){address, size, text});
}

static int by_address(const void *data, uint32_t a, uint32_t b)
{
    const fg_label *rows = data;
    int order = FG_ORDER(rows[a].address, rows[b].address);
    return order ? order : FG_ORDER(rows[a].size, rows[b].size);
}

static const fg_label *label_at(const fg_labels *labels, size_t position)
{
    return &labels->rows.items[labels->order.items[position]];
}

// How many labels are at or below `address`.
static size_t count_up_to(fg_labels *labels, Addr address)
{
    if (labels->order.count < labels->rows.count) {
        for (size_t id = labels->order.count; id < labels->rows.count; id++)
            FG_PUSH(&labels->order, (uint32_t)id);
        fg_sort_ids(labels->order.items, labels->order.count, by_address, labels->rows.items);
    }
    size_t low = 0, high = labels->order.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (label_at(labels, middle)->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const char **fg_labels_find(fg_labels *labels, Addr address, fg_range *range)
{
    static FG_ARRAY(const char *) names;
    size_t count = count_up_to(labels, address);
    if (count < labels->order.count)
        range->end = FG_MIN(range->end, label_at(labels, count)->address);
    const fg_label *label = count ? label_at(labels, count - 1) : NULL;
    if (!label || label->address < range->start)
        return NULL;
    Addr end = label->size ? FG_MIN(range->end, label->address + label->size) : range->end;
    if (address >= end) {
        range->start = end;
        return NULL;
    }
    *range = (fg_range){label->address, end};
    names.count = 0;
    for (; count && label_at(labels, count - 1)->address == label->address; count--)
        FG_PUSH(&names, fg_strings_get(&labels->names, label_at(labels, count - 1)->name).text);
    FG_PUSH(&names, NULL);
    return names.items;
}

void fg_labels_release(fg_labels *labels)
{
    FG_RELEASE(&labels->rows);
    FG_RELEASE(&labels->order);
    fg_strings_release(&labels->names);
}
