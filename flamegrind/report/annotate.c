#include "report/annotate.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "report/numbers.h"
#include "report/overview.h"
#include "report/ranking.h"

#include <string.h>

enum { CHOSEN, BYTES, METRICS };
enum { USUAL_FILES = 10, HOT_SPOTS = 5, ROOMY = 120 };
enum { HOT_PART = 20, COLD_PART = 1000 }; // of the whole

// Line 0 stands for the file's cost without a line or, if it has no cost, for the lines that are
// left out between two others.
typedef struct {
    fg_location place;
    fg_location_id location; // 0 if the line has no cost
} listed_line;

typedef struct {
    fg_document *document;
    const fg_annotate_options *options;
    const fg_symbols *symbols;
    fg_places places;
    const fg_metric *metrics[METRICS]; // BYTES may be NULL
    fg_line_costs costs[METRICS];
    fg_ids costly;          // locations, by file and line
    uint32_t *first_costly; // by file: its first position in `costly`
    FG_ARRAY(listed_line) lines;
} listing;

static const char *path_of(const listing *from, fg_file_id file)
{
    return fg_symbols_text(from->symbols, from->symbols->files.items[file].path);
}

static void add_cost(const listing *from, fg_row *row, const char *key, size_t metric,
                     uint64_t value, fg_need need)
{
    const fg_style *style = &from->document->style;
    uint64_t whole = from->costs[metric].total;
    fg_cell cells[] = {fg_cell_amount(from->metrics[metric], value), fg_cell_share(value, whole)};
    for (size_t i = 0; i < FG_COUNT_OF(cells); i++) {
        cells[i].hides_zero = true;
        cells[i].is_rounded = style->format == FG_AS_TEXT && style->width < ROOMY;
        cells[i].tone = value > whole / HOT_PART    ? FG_WORSE
                        : value > whole / COLD_PART ? FG_PLAIN
                                                    : FG_FAINT;
    }
    fg_row_add(row, key, key, need, cells[0]);
    fg_row_add(row, fg_row_format(row, "%s_percent", key), fg_row_format(row, "%s%%", key),
               FG_ESSENTIAL, cells[1]);
}

static fg_cell source_cell(listing *from, listed_line line, fg_row *row)
{
    const fg_style *style = &from->document->style;
    if (!line.place.line && line.location)
        return fg_cell_text(FG_CELL_SOURCE, FG_CAUTION, "(no line)");
    if (!line.place.line)
        return fg_cell_text(FG_CELL_SOURCE, FG_FAINT, style->has_unicode ? "⋮" : ":");
    fg_chars text = {0};
    fg_source_append_line(fg_places_source(&from->places, line.place.file), line.place.line, &text);
    bool is_cramped = style->format == FG_AS_TEXT && style->width < ROOMY;
    size_t spare_indent = is_cramped ? strspn(text.items, " ") * 3 / 4 : 0;
    const char *code = fg_row_format(row, "%s", text.items + spare_indent);
    FG_RELEASE(&text);
    return fg_cell_text(FG_CELL_SOURCE, line.location ? FG_PLAIN : FG_FAINT, code);
}

static void fill_line(void *data, uint32_t id, fg_row *row)
{
    listing *from = data;
    listed_line line = from->lines.items[id];
    const fg_line_costs *costs = from->costs;
    fg_row_add(
        row, "file", NULL, FG_ESSENTIAL,
        fg_places_path(from->document, row, from->symbols->files.items[line.place.file].path));
    add_cost(from, row, "self", CHOSEN, costs[CHOSEN].self[line.location], FG_OPTIONAL);
    add_cost(from, row, "total", CHOSEN, costs[CHOSEN].inclusive[line.location], FG_IMPORTANT);
    if (from->metrics[BYTES])
        add_cost(from, row, "alloc", BYTES, costs[BYTES].inclusive[line.location], FG_USEFUL);
    fg_cell number = fg_cell_text(FG_CELL_DIGITS, FG_FAINT,
                                  line.place.line ? fg_row_format(row, "%u", line.place.line) : "");
    fg_row_add(row, NULL, "line", FG_ESSENTIAL, number);
    fg_row_add(row, "line", NULL, FG_ESSENTIAL,
               fg_cell_known_if(line.place.line, fg_cell_amount(NULL, line.place.line)));
    fg_row_add(row, "source", "", FG_ESSENTIAL, source_cell(from, line, row));
}

static void list(listing *from, fg_table *table, listed_line line)
{
    FG_PUSH(&table->ids, (uint32_t)from->lines.count);
    FG_PUSH(&from->lines, line);
}

static void list_plain(listing *from, fg_table *table, fg_file_id file, uint64_t first,
                       uint64_t last)
{
    for (uint64_t line = first; line <= last; line++)
        list(from, table, (listed_line){{file, (uint32_t)line}, 0});
}

static void list_file(listing *from, fg_table *table, fg_file_id file)
{
    const fg_location *locations = from->symbols->locations.items;
    bool for_people = fg_document_is_for_people(from->document);
    uint64_t length = for_people ? fg_places_source(&from->places, file)->starts.count : 0;
    uint64_t context = FG_MIN(from->options->context, length), previous = 0;
    for (size_t i = from->first_costly[file];
         i < from->costly.count && locations[from->costly.items[i]].file == file; i++) {
        fg_location_id location = from->costly.items[i];
        uint64_t line = locations[location].line;
        if (!line) {
            list(from, table, (listed_line){locations[location], location});
            continue;
        }
        uint64_t tail = previous ? FG_MIN(previous + context, line - 1) : 0;
        uint64_t least_gap = previous ? 2 : 0; // the mark of a gap takes a line itself
        uint64_t head = line > tail + context + least_gap ? line - context : tail + 1;
        list_plain(from, table, file, previous + 1, FG_MIN(tail, length));
        if (previous && head > tail + 1 && length)
            list(from, table, (listed_line){{file, 0}, 0});
        list_plain(from, table, file, head, FG_MIN(line - 1, length));
        list(from, table, (listed_line){locations[location], location});
        previous = line;
    }
    list_plain(from, table, file, previous + 1, FG_MIN(previous + context, length));
}

static void warn_of_source(listing *from, fg_file_id file)
{
    const char *problem = fg_source_problem(fg_places_source(&from->places, file)->state);
    if (problem)
        fg_document_say(from->document, FG_PROSE_WARNING, "%s %s", path_of(from, file), problem);
}

static void write_files(listing *from, const fg_ids *files)
{
    fg_document *document = from->document;
    fg_table table = {.key = "lines", .metric = from->metrics[CHOSEN], .fill = fill_line};
    table.data = from;
    FG_RESIZE(&from->lines, 1);
    for (size_t i = 0; i < files->count; i++) {
        const fg_source *source = fg_places_source(&from->places, files->items[i]);
        fg_document_say(document, FG_PROSE_HEADING, "%s",
                        source->state ? source->path.items : path_of(from, files->items[i]));
        warn_of_source(from, files->items[i]);
        list_file(from, &table, files->items[i]);
        if (fg_document_is_for_people(document) || i + 1 == files->count)
            fg_document_table(document, &table);
    }
}

// By file: the cost of its hot spots, which is its own and that of the library code that it calls.
// A file of a library has its self cost. Any file with a cost has more than 0.
static uint64_t *heat_of_files(listing *from, const fg_groups *spots, const bool *is_users)
{
    const fg_location *locations = from->symbols->locations.items;
    uint64_t *heat = fg_hot_spots_by_file(spots, from->metrics[CHOSEN]);
    for (size_t file = 0; file < from->symbols->files.count; file++)
        heat[file] = is_users[file] ? heat[file] : 0;
    bool *has_lines = fg_host_allocate(from->symbols->files.count * sizeof *has_lines);
    for (size_t i = from->costly.count; i--;) {
        fg_location place = locations[from->costly.items[i]];
        from->first_costly[place.file] = (uint32_t)i;
        has_lines[place.file] |= place.line != 0;
        heat[place.file] +=
            is_users[place.file] ? 0 : from->costs[CHOSEN].self[from->costly.items[i]];
    }
    for (size_t file = 0; file < from->symbols->files.count; file++)
        heat[file] = has_lines[file] ? FG_MAX(heat[file], 1U) : 0;
    fg_host_release(has_lines);
    return heat;
}

// Clears the heat of the files that are not asked for. Returns how many of them had some.
static size_t keep_wanted(const listing *from, const bool *is_users, uint64_t *heat)
{
    const fg_texts *globs = &from->options->files;
    size_t count = from->symbols->files.count, cleared = 0;
    for (fg_file_id file = 1; file < count; file++) {
        bool is_wanted = !globs->count && is_users[file];
        for (size_t i = 0; i < globs->count; i++)
            is_wanted = is_wanted || fg_text_matches_path_end(globs->items[i], path_of(from, file));
        cleared += !is_wanted && heat[file];
        heat[file] = is_wanted ? heat[file] : 0;
    }
    return cleared;
}

static void write_opening(listing *from, fg_groups *spots)
{
    fg_document *document = from->document;
    const fg_metric *metric = from->metrics[CHOSEN];
    fg_overview_write_title(document, "Source", from->options->name);
    fg_ranking_warn_of_partial_lines(document, metric);
    fg_document_metric(document, metric);
    fg_document_field(document, "total", fg_cell_amount(metric, from->costs[CHOSEN].total));
    if (!fg_document_is_for_people(document))
        return;
    fg_overview_write_totals(document, metric);
    fg_document_say(document, FG_PROSE_LEGEND,
                    "self: %s of the line itself. total: with what it inlines and calls.%s",
                    fg_document_string(document, metric->unit),
                    from->metrics[BYTES] ? " alloc: bytes requested on or under it." : "");
    fg_ranking_write(document, &from->places, spots, FG_BY_HOT_SPOT,
                     (fg_ranking){.metric = metric, .top = HOT_SPOTS});
}

static void write_rest(fg_document *document, size_t omitted, size_t unwanted)
{
    fg_document_field(document, "files_omitted", fg_cell_amount(NULL, omitted + unwanted));
    if (omitted || unwanted)
        fg_document_say(document, FG_PROSE_HEADING, "Files not shown");
    if (omitted)
        fg_document_say(document, FG_PROSE_NOTE, "%s with less cost; --top=0 shows them.",
                        fg_numbers_amount(NULL, omitted).text);
    if (unwanted)
        fg_document_say(document, FG_PROSE_NOTE,
                        "%s of libraries, or not asked for; --file='*' shows them.",
                        fg_numbers_amount(NULL, unwanted).text);
}

static bool write_listing(listing *from, fg_groups *spots, fg_messages *messages)
{
    const fg_annotate_options *options = from->options;
    size_t count = from->symbols->files.count;
    size_t usual = fg_document_is_for_people(from->document) ? USUAL_FILES : 0;
    bool *is_users = fg_owner_files(from->document->profile, from->document->closeness);
    uint64_t *heat = heat_of_files(from, spots, is_users);
    size_t unwanted = keep_wanted(from, is_users, heat);
    fg_table files = {0};
    fg_table_rank(&files, heat, count, options->top == FG_USUAL_TOP ? usual : options->top);
    fg_host_release(is_users);
    fg_host_release(heat);
    const char *build = fg_owner_build_for_lines(from->symbols);
    if (!files.ids.count && !build && !(unwanted && options->files.count))
        return fg_messages_fail(messages, "%s: " FG_OWNER_NO_JIT_LINES ". See 'flamegrind report'",
                                options->name);
    if (!files.ids.count && !unwanted)
        return fg_messages_fail(messages, "%s: " FG_NO_LINES, options->name, build);
    if (!files.ids.count && options->files.count)
        return fg_messages_fail(messages, "no source file with a cost matches --file");
    if (!files.ids.count)
        return fg_messages_fail(messages,
                                "%s: only libraries have source lines. Build the program %s "
                                "and do not strip it, or give --file='*' to see theirs",
                                options->name, build);
    write_opening(from, spots);
    write_files(from, &files.ids);
    write_rest(from->document, files.omitted, unwanted);
    FG_RELEASE(&files.ids);
    return true;
}

bool fg_annotate_write(fg_document *document, const fg_annotate_options *options,
                       fg_messages *messages)
{
    const fg_profile *profile = document->profile;
    const fg_metric *bytes = fg_known_metrics_find(profile, FG_ALLOC);
    listing from = {
        .document = document,
        .options = options,
        .symbols = profile->symbols,
        .places = {.symbols = profile->symbols, .search = options->search},
        .metrics = {options->metric, bytes && bytes->name != options->metric->name ? bytes : NULL}};
    fg_lines_measure(profile, from.metrics, METRICS, from.costs);
    from.costly = fg_lines_in_order(profile->symbols, from.costs, METRICS);
    from.first_costly = fg_host_allocate(profile->symbols->files.count * sizeof(uint32_t));
    fg_groups spots = fg_hot_spots_find(profile, document->closeness);

    bool succeeded = write_listing(&from, &spots, messages);
    fg_groups_release(&spots);
    fg_host_release(from.first_costly);
    FG_RELEASE(&from.costly);
    FG_RELEASE(&from.lines);
    for (size_t i = 0; i < METRICS; i++)
        fg_lines_release(&from.costs[i]);
    fg_places_release(&from.places);
    return succeeded;
}
