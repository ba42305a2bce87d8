#include "render/page_frames.h"

#include "base/text.h"
#include "profile/interpreters.h"
#include "profile/match.h"
#include "query/owner.h"

static uint32_t number_of(fg_numbering *table, uint32_t row)
{
    if (row && !fg_map_get(&table->numbers, row)) {
        FG_PUSH(&table->rows, row);
        fg_map_set(&table->numbers, row, (uint32_t)table->rows.count);
    }
    return fg_map_get(&table->numbers, row);
}

static void release_numbering(fg_numbering *table)
{
    fg_map_release(&table->numbers);
    FG_RELEASE(&table->rows);
}

fg_page_frames fg_page_frames_create(const fg_drawing *drawing, fg_function_id *same, bool *is_used)
{
    const fg_symbols *symbols = drawing->profile->symbols;
    for (fg_function_id id = 1; id < symbols->functions.count; id++)
        is_used[same[id]] |= is_used[id];
    return (fg_page_frames){
        .drawing = drawing, .captions = fg_captions_create(symbols, is_used), .same = same};
}

void fg_page_frames_release(fg_page_frames *frames)
{
    release_numbering(&frames->files);
    release_numbering(&frames->objects);
    release_numbering(&frames->sites);
    fg_captions_release(&frames->captions);
    fg_host_release(frames->same);
}

uint32_t fg_page_frames_site(fg_page_frames *frames, fg_location_id location)
{
    return number_of(&frames->sites, location);
}

typedef struct {
    fg_script_data *data;
    const fg_captions *captions;
    size_t row;
    bool has_type;
} alias_list;

static bool write_alias(void *data, const char *form, bool has_type)
{
    const alias_list *list = data;
    bool is_new = has_type == list->has_type;
    for (fg_name_form shown = FG_NAME_FULL; is_new && !has_type && shown < FG_NAME_FORMS; shown++)
        is_new = !fg_text_equal(form, fg_captions_name(list->captions, list->row, shown));
    if (is_new)
        fg_data_text(list->data, NULL, form);
    return false;
}

// The forms of a name that a search takes, besides those that boxes show.
static void write_aliases(const fg_symbols *symbols, alias_list list)
{
    fg_function_id function = list.captions->rows.items[list.row].function;
    fg_data_open(list.data, NULL, '[');
    if (symbols->functions.items[function].name)
        fg_match_any_form(symbols, function, write_alias, &list);
    fg_data_close(list.data, ']');
}

static void write_rows(fg_page_frames *frames, fg_script_data *data)
{
    const fg_symbols *symbols = frames->drawing->profile->symbols;
    const fg_palette *palette = fg_colors_palette(frames->drawing->options->colors);
    const fg_captions *captions = &frames->captions;
    fg_closeness *closeness = fg_owner_closeness(symbols);
    bool has_scripts = fg_interpreters_has_scripts(symbols);
    fg_data_open(data, "frames", '[');
    for (size_t row = 0; row < captions->rows.count; row++) {
        const fg_caption *frame = &captions->rows.items[row];
        const fg_function *function = &symbols->functions.items[frame->function];
        fg_data_open(data, NULL, '[');
        fg_data_names(data, NULL, captions, row);
        // To the page, a type is a frame that its button hides. Those of --types always show.
        fg_function_kind kind = function->kind == FG_KIND_TYPE ? FG_KIND_SYNTHETIC : function->kind;
        fg_data_text(data, NULL, fg_kind_spellings[kind].name);
        fg_data_number(data, NULL, frame->category);
        fg_data_number(data, NULL, closeness[frame->function]);
        fg_data_number(data, NULL, number_of(&frames->objects, function->object));
        fg_data_number(data, NULL, number_of(&frames->files, function->file));
        fg_data_number(data, NULL, function->line);
        fg_data_colors(data, NULL, fg_colors_of_frame(captions, row, palette, FG_THEME_LIGHT),
                       fg_colors_of_frame(captions, row, palette, FG_THEME_DARK));
        fg_data_number(data, NULL, captions->row_of[frames->same[frame->function]]);
        fg_data_text(data, NULL, fg_kind_spellings[function->kind].folded_suffix);
        write_aliases(symbols, (alias_list){data, captions, row, false});
        write_aliases(symbols, (alias_list){data, captions, row, true});
        fg_data_number(data, NULL,
                       has_scripts && fg_interpreters_is_plumbing(symbols, frame->function));
        fg_data_close(data, ']');
    }
    fg_data_close(data, ']');
    fg_host_release(closeness);
}

static void write_tables(fg_page_frames *frames, fg_script_data *data)
{
    const fg_symbols *symbols = frames->drawing->profile->symbols;
    fg_data_open(data, "sites", '[');
    for (size_t i = 0; i < frames->sites.rows.count; i++) {
        fg_location location = symbols->locations.items[frames->sites.rows.items[i]];
        fg_data_number(data, NULL, number_of(&frames->files, location.file));
        fg_data_number(data, NULL, location.line);
    }
    fg_data_close(data, ']');
    fg_data_open(data, "files", '[');
    for (size_t i = 0; i < frames->files.rows.count; i++) {
        fg_string_id path = symbols->files.items[frames->files.rows.items[i]].path;
        fg_data_text(data, NULL, fg_symbols_text(symbols, path));
    }
    fg_data_close(data, ']');
    fg_data_open(data, "objects", '[');
    for (size_t i = 0; i < frames->objects.rows.count; i++) {
        fg_string_id path = symbols->objects.items[frames->objects.rows.items[i]].path;
        fg_data_text(data, NULL, fg_symbols_text(symbols, path));
    }
    fg_data_close(data, ']');
}

void fg_page_frames_write(fg_page_frames *frames, fg_script_data *data)
{
    write_rows(frames, data);
    write_tables(frames, data);
}
