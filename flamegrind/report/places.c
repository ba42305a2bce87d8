#include "report/places.h"

#include "base/text.h"
#include "report/stack.h"

#include <string.h>

const fg_source *fg_places_source(fg_places *places, fg_file_id file)
{
    FG_RESIZE(&places->files, places->symbols->files.count);
    if (!places->files.items[file]) {
        places->files.items[file] = fg_host_allocate(sizeof(fg_source));
        *places->files.items[file] = fg_source_load(places->symbols, file, places->search);
    }
    return places->files.items[file];
}

void fg_places_release(fg_places *places)
{
    for (size_t id = 0; id < places->files.count; id++) {
        if (places->files.items[id])
            fg_source_release(places->files.items[id]);
        fg_host_release(places->files.items[id]);
    }
    FG_RELEASE(&places->files);
}

fg_cell fg_places_name(const fg_document *document, fg_function_id function)
{
    const fg_symbols *symbols = document->profile->symbols;
    bool is_users = document->closeness[function] == FG_CLOSENESS_USER &&
                    symbols->functions.items[function].file;
    fg_cell cell = fg_cell_text(FG_CELL_NAME, is_users ? FG_STRONG : FG_PLAIN,
                                fg_symbols_name(symbols, function));
    cell.is_unknown = !function;
    cell.is_verbatim = fg_function_is_verbatim(&symbols->functions.items[function]);
    return cell;
}

fg_cell fg_places_path(const fg_document *document, fg_row *row, fg_string_id path)
{
    return fg_cell_text(FG_CELL_PLACE, FG_PLAIN,
                        fg_row_format(row, "%s", fg_document_string(document, path)));
}

static fg_string_id object_path(const fg_symbols *symbols, fg_function_id function)
{
    return symbols->objects.items[symbols->functions.items[function].object].path;
}

// "shop.cpp:83", or else the object's name, unless the function's name says it.
static fg_cell brief_place(const fg_document *document, fg_row *row, fg_function_id function,
                           fg_location place)
{
    const fg_symbols *symbols = document->profile->symbols;
    fg_string_id path =
        place.file ? symbols->files.items[place.file].path : object_path(symbols, function);
    const char *name = fg_text_base_name(fg_symbols_text(symbols, path));
    if (!place.file && symbols->functions.items[function].kind == FG_KIND_UNNAMED)
        name = "";
    return fg_cell_text(FG_CELL_PLACE, FG_PLAIN,
                        place.file && place.line
                            ? fg_row_format(row, "%s:%u", name, place.line)
                            : fg_row_format(row, "%s%s", name, place.file ? " (no line)" : ""));
}

void fg_places_add(const fg_document *document, fg_row *row, fg_need need, fg_function_id function,
                   fg_location place)
{
    const fg_symbols *symbols = document->profile->symbols;
    fg_row_add(row, NULL, "where", place.file ? need : FG_SPARE,
               brief_place(document, row, function, place));
    fg_row_add(row, "file", NULL, need,
               fg_places_path(document, row, symbols->files.items[place.file].path));
    fg_row_add(row, "line", NULL, need,
               fg_cell_known_if(place.file && place.line, fg_cell_amount(NULL, place.line)));
    fg_row_add(row, "object", NULL, need,
               fg_places_path(document, row, object_path(symbols, function)));
}

void fg_places_add_own(const fg_document *document, fg_row *row, fg_need need,
                       fg_function_id function)
{
    const fg_function *own = &document->profile->symbols->functions.items[function];
    fg_places_add(document, row, need, function, (fg_location){own->file, own->line});
}

void fg_places_add_place_of(const fg_document *document, fg_row *row, const fg_metric *metric,
                            fg_group spot)
{
    fg_location place = fg_hot_spots_place(document->profile, metric, spot);
    size_t where = row->fields.count;
    fg_places_add(document, row, FG_ESSENTIAL, spot.function, place);
    if (!spot.has_all_lines || !place.file || place.line)
        return;
    const char *path =
        fg_document_string(document, document->profile->symbols->files.items[place.file].path);
    row->fields.items[where].cell.text =
        fg_row_format(row, "%s (all lines)", fg_text_base_name(path));
}

void fg_places_add_spot(const fg_document *document, fg_row *row, fg_group spot)
{
    fg_location place = fg_hot_spots_place(document->profile, NULL, spot);
    fg_row_add(row, "function", "function", place.line ? FG_USEFUL : FG_ESSENTIAL,
               fg_places_name(document, spot.function));
    fg_places_add_place_of(document, row, NULL, spot);
}

void fg_places_add_excerpt(const fg_document *document, fg_places *places, fg_row *row,
                           fg_location_id location)
{
    fg_chars text = {0};
    fg_chars_append_text(&text, "");
    if (location && fg_document_is_for_people(document)) {
        fg_location place = places->symbols->locations.items[location];
        const fg_source *source = fg_places_source(places, place.file);
        if (source->state >= FG_SOURCE_UNCHECKED)
            fg_source_append_line(source, place.line, &text);
    }
    const char *code = fg_row_format(row, "%s", text.items + strspn(text.items, " "));
    fg_row_add(row, NULL, "source", FG_USEFUL, fg_cell_text(FG_CELL_CODE, FG_FAINT, code));
    FG_RELEASE(&text);
}

void fg_places_add_hint(const fg_document *document, fg_row *row, fg_group spot)
{
    fg_function_id caller = fg_hot_spots_named_caller(document->profile, document->closeness, spot);
    fg_chars text = {0};
    fg_chars_append_text(&text, spot.other ? "calling " : "");
    if (spot.other)
        fg_stack_append_function(document, spot.other, FG_WIDEST, &text);
    if (caller) {
        fg_chars_append_text(&text, spot.other ? ", via " : "via ");
        fg_stack_append_function(document, caller, FG_WIDEST, &text);
    }
    fg_row_add(row, NULL, "", FG_OPTIONAL,
               fg_cell_text(FG_CELL_CODE, FG_FAINT, fg_row_format(row, "%s", text.items)));
    fg_row_add(row, "callee", NULL, FG_USEFUL, fg_places_name(document, spot.other));
    FG_RELEASE(&text);
}
