// The part of a page's data that says what its frames, files, objects and call sites are.
#ifndef FG_RENDER_PAGE_FRAMES_H
#define FG_RENDER_PAGE_FRAMES_H

#include "render/drawing.h"
#include "render/script_data.h"

// Gives the rows of a symbol table that the page uses small numbers, from 1. Row 0 stays 0.
typedef struct {
    fg_map numbers;
    fg_ids rows; // by number - 1
} fg_numbering;

typedef struct {
    const fg_drawing *drawing;
    fg_captions captions; // a frame's number is its row here
    fg_function_id *same; // as in profile/sameness.h
    fg_numbering files, objects, sites;
} fg_page_frames;

// `is_used` is by function, and gets the rows that stand for those that it has. It takes `same`.
fg_page_frames fg_page_frames_create(const fg_drawing *drawing, fg_function_id *same,
                                     bool *is_used);
void fg_page_frames_release(fg_page_frames *frames);

uint32_t fg_page_frames_site(fg_page_frames *frames, fg_location_id location);

// Call it last, when every site has been asked for.
void fg_page_frames_write(fg_page_frames *frames, fg_script_data *data);

#endif
