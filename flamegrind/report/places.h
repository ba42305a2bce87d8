// The columns that say which function and which line a row is about.
#ifndef FG_REPORT_PLACES_H
#define FG_REPORT_PLACES_H

#include "query/hot_spots.h"
#include "query/source.h"
#include "report/document.h"

// Reads each source file once. Zero `files` to start.
typedef struct {
    const fg_symbols *symbols;
    fg_source_search search;
    FG_ARRAY(fg_source *) files; // by id
} fg_places;

const fg_source *fg_places_source(fg_places *places, fg_file_id file);
void fg_places_release(fg_places *places);

// The user's own functions stand out.
fg_cell fg_places_name(const fg_document *document, fg_function_id function);

// A printable path, or an unknown cell.
fg_cell fg_places_path(const fg_document *document, fg_row *row, fg_string_id path);

// "shop.cpp:83" for people, and the file, line and object for programs. Line 0 is "no line".
void fg_places_add(const fg_document *document, fg_row *row, fg_need need, fg_function_id function,
                   fg_location place);

// The same for where the function starts.
void fg_places_add_own(const fg_document *document, fg_row *row, fg_need need,
                       fg_function_id function);

// The same for a hot spot. `metric` may be NULL.
void fg_places_add_place_of(const fg_document *document, fg_row *row, const fg_metric *metric,
                            fg_group spot);

// The function and its place. A narrow terminal keeps the line if there is one, or else the name.
void fg_places_add_spot(const fg_document *document, fg_row *row, fg_group spot);

// Without a line, what a hot spot calls says where it is. Without a symbol, so does its caller.
void fg_places_add_hint(const fg_document *document, fg_row *row, fg_group spot);

// The text of the line, for people, if its file is there and has not changed.
void fg_places_add_excerpt(const fg_document *document, fg_places *places, fg_row *row,
                           fg_location_id location);

#endif
