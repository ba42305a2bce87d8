// Draws a profile, or the difference between two, as an HTML page or an SVG image.
#ifndef FG_RENDER_RENDER_H
#define FG_RENDER_RENDER_H

#include "base/output.h"
#include "query/diff.h"

typedef enum { FG_RENDER_PAGE, FG_RENDER_SVG } fg_render_format;

typedef enum {
    FG_RENDER_NO_SOURCE,
    FG_RENDER_OWN_SOURCE, // only files of the user's own code
    FG_RENDER_ALL_SOURCE
} fg_render_source;

enum { FG_RENDER_WIDTH = 1200, FG_RENDER_FRAME_HEIGHT = 16 };

// All zeros gives a page with every default.
typedef struct {
    fg_render_format format;
    const char *title;      // by default the profile's command
    const char *subtitle;   // may be NULL
    const char *count_name; // replaces the unit of `metric`
    const char *metric;     // the SVG's only one and the page's first; by default the first
    bool reverse;           // bottom-up: stacks are merged from their leaves
    bool inverted;          // icicle: the root is at the top
    const char *colors;     // a palette's name; by default colours show categories

    // For an SVG. Zero means the default.
    unsigned width, frame_height;
    bool has_min_width, min_width_is_percent;
    double min_width;

    // For a page.
    fg_render_source source;
    const char *const *source_dirs; // where to look for moved files
    size_t source_dir_count;
} fg_render_options;

// SVG for a name that ends in .svg, and otherwise a page.
fg_render_format fg_render_format_of(const char *path);

// Returns how many source files the page holds.
size_t fg_render_profile(const fg_profile *profile, const fg_render_options *options,
                         fg_output *output);

void fg_render_diff(const fg_diff *diff, const fg_render_options *options, fg_output *output);

#endif
