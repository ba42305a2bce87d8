#include "base/sort.h"

enum { SHORT_RUN = 8 };

static void insert_each(uint32_t *ids, size_t count, fg_sort_order *order, const void *data)
{
    for (size_t i = 1; i < count; i++) {
        uint32_t id = ids[i];
        size_t place = i;
        for (; place && order(data, ids[place - 1], id) > 0; place--)
            ids[place] = ids[place - 1];
        ids[place] = id;
    }
}

void fg_sort_ids(uint32_t *ids, size_t count, fg_sort_order *order, const void *data)
{
    for (size_t start = 0; start < count; start += SHORT_RUN)
        insert_each(ids + start, FG_MIN(count - start, (size_t)SHORT_RUN), order, data);
    if (count <= SHORT_RUN)
        return;

    uint32_t *first = fg_host_resize(NULL, count * sizeof *ids);
    for (size_t run = SHORT_RUN; run < count; run *= 2) {
        for (size_t start = 0; start + run < count; start += 2 * run) {
            size_t left = 0, right = start + run, end = FG_MIN(count, right + run), out = start;
            fg_copy(first, ids + start, run * sizeof *ids);
            while (left < run) {
                bool take_right = right < end && order(data, first[left], ids[right]) > 0;
                ids[out++] = take_right ? ids[right++] : first[left++];
            }
        }
    }
    fg_host_release(first);
}
