// Places the boxes of folded text where flamegraph.pl does. It puts the lines side by side, each
// as wide as its count, and joins the frames that a line shares with the one before.
#ifndef FG_RENDER_FOLDED_ORDER_H
#define FG_RENDER_FOLDED_ORDER_H

#include "profile/profile.h"
#include "render/boxes.h"

// With the lines sorted. The layout has a box for each stack whose parent is wide enough to draw,
// and is left with those that are drawn. `blank_name`, unless it is NULL, sorts as a space.
void fg_folded_order_sort(fg_layout *layout, const fg_symbols *symbols, const char *blank_name);

// With the lines in the order of the profile's timeline. The layout has only its root so far.
void fg_folded_order_chart(fg_layout *layout, const fg_profile *profile, bool is_reversed);

#endif
