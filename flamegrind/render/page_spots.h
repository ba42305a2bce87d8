// The hot spots that a page shows before its reader sets a filter. They are taken from the whole
// profile, so they are those of `report` even if the page cannot hold every stack.
#ifndef FG_RENDER_PAGE_SPOTS_H
#define FG_RENDER_PAGE_SPOTS_H

#include "query/groups.h"
#include "render/drawing.h"

typedef struct {
    size_t metric;
    fg_group spot; // in a diff, a cause, which has only a function
    uint64_t amount, before;
} fg_page_spot;

typedef FG_ARRAY(fg_page_spot) fg_page_spots;

// The first few of each metric, in order.
fg_page_spots fg_page_spots_find(const fg_drawing *drawing);

#endif
