// Draws a profile, or the difference between two, as an HTML page or an SVG image.
#ifndef FG_RENDER_RENDER_H
#define FG_RENDER_RENDER_H

#include "base/output.h"
#include "profile/listing.h"
#include "query/diff.h"
#include "render/name_attributes.h"
#include "render/palette_file.h"

typedef enum { FG_RENDER_PAGE, FG_RENDER_SVG } fg_render_format;

typedef enum {
    FG_RENDER_NO_SOURCE,
    FG_RENDER_OWN_SOURCE, // only files of the user's own code
    FG_RENDER_ALL_SOURCE
} fg_render_source;

enum { FG_RENDER_WIDTH = 1200, FG_RENDER_FRAME_HEIGHT = 16 };

// The most that a value times `factor` may come to.
#define FG_LARGEST_MULTIPLE 1e19

// What only an SVG has. Zero and NULL mean the default.
typedef struct {
    bool is_of_folded_text; // the boxes go where flamegraph.pl puts them
    const char *blank_name; // what stands for a blank frame of that text, and sorts as it did
    bool is_chart;          // the stacks go in the order of the timeline: see read/load.h
    double total;           // what the whole width stands for, if that is more than the sum
    double factor;          // multiplies the values that are shown
    const char *font_family;
    double font_size, font_width;
    const char *name_type, *notes, *encoding;
    bool has_background, is_random, colors_by_width, without_script;
    fg_color background[2]; // at the top and at the bottom
    fg_chosen_color text_color, search_color, stroke_color;
    fg_name_attributes *attributes;
    fg_palette_file *kept_colors; // receives those that it lacks
} fg_image_options;

// All zeros gives a page with every default.
typedef struct {
    fg_render_format format;
    const char *title;      // by default the profile's command
    const char *subtitle;   // may be NULL
    const char *count_name; // replaces the unit of `metric`
    const char *metric;     // the SVG's only one and the page's first; by default the first
    bool reverse;           // bottom-up: stacks are merged from their leaves
    bool inverted;          // icicle: the root is at the top
    bool negate;            // the columns of a two-column diff were swapped
    const char *colors;     // a palette's name; by default colours show categories

    // For an SVG. Zero means the default.
    unsigned width, frame_height;
    bool has_min_width, min_width_is_percent;
    double min_width;
    fg_image_options image;

    // For a page.
    fg_render_source source;
    const char *const *source_dirs; // where to look for moved files
    size_t source_dir_count;
    fg_chars *held_sources; // if not NULL, receives the path of each file that is put in, and a NUL
    fg_listings listings;
} fg_render_options;

// SVG for a name that ends in .svg, and otherwise a page.
fg_render_format fg_render_format_of(const char *path);

// Returns how many source files the page holds.
size_t fg_render_profile(const fg_profile *profile, const fg_render_options *options,
                         fg_output *output);

void fg_render_diff(const fg_diff *diff, const fg_render_options *options, fg_output *output);

#endif
