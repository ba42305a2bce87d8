// palette.map, in which flamegraph.pl and inferno keep each name's colour from graph to graph.
#ifndef FG_RENDER_PALETTE_FILE_H
#define FG_RENDER_PALETTE_FILE_H

#include "base/hosted/messages.h"
#include "render/colors.h"

// All zeros is empty.
typedef struct {
    fg_strings names;
    FG_ARRAY(fg_chosen_color) colors; // by name
} fg_palette_file;

// The file is in the current folder, and need not exist.
bool fg_palette_file_read(fg_palette_file *palette, fg_messages *messages);

// It prints its own errors.
bool fg_palette_file_write(const fg_palette_file *palette);

void fg_palette_file_release(fg_palette_file *palette);

// The name's colour. A name that has none is given `otherwise`.
fg_color fg_palette_file_color(fg_palette_file *palette, const char *name, fg_color otherwise);

#endif
