// Writes the types that the page can put on top of its heap stacks.
#ifndef FG_RENDER_PAGE_TYPES_H
#define FG_RENDER_PAGE_TYPES_H

#include "render/graph.h"
#include "render/script_data.h"

// Nothing if the graph has frames for them already.
void fg_page_types_write(const fg_profile *profile, const fg_graph *graph, fg_script_data *data);

#endif
