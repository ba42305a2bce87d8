#include "report/changes.h"

#include "base/text.h"
#include "report/places.h"

void fg_changes_add_amounts(fg_row *row, const char *prefix, bool for_people,
                            const fg_metric *metric, uint64_t before, uint64_t after)
{
    const fg_field fields[] = {
        {"before", "before", FG_USEFUL, fg_cell_amount(metric, before)},
        {"after", "after", FG_USEFUL, fg_cell_amount(metric, after)},
        {"change", "change", FG_ESSENTIAL, fg_cell_change(FG_CELL_CHANGE, metric, before, after)},
        {"change_percent", "%", FG_ESSENTIAL,
         fg_cell_change(FG_CELL_RELATIVE, metric, before, after)},
    };
    for (size_t i = 0; i < FG_COUNT_OF(fields); i++)
        fg_row_add(row, fg_row_format(row, "%s%s", prefix, fields[i].key),
                   for_people ? fields[i].heading : NULL, fields[i].need, fields[i].cell);
}

void fg_changes_add_status(fg_row *row, uint8_t sides)
{
    static const char *const words[] = {"", [FG_IN_BEFORE] = "removed", [FG_IN_AFTER] = "new",
                                        [FG_IN_BEFORE | FG_IN_AFTER] = "both"};
    for (size_t i = 0; sides != (FG_IN_BEFORE | FG_IN_AFTER) && i < row->fields.count; i++)
        if (row->fields.items[i].cell.type == FG_CELL_RELATIVE)
            row->fields.items[i].cell.text = words[sides];
    fg_row_add(row, "status", NULL, FG_ESSENTIAL,
               fg_cell_text(FG_CELL_WORDS, FG_PLAIN, words[sides]));
}

static void add_calls(const fg_changes *changes, uint32_t function, fg_row *row)
{
    bool is_known = changes->calls.on[FG_BEFORE] && !changes->is_inlined[function];
    uint64_t before = is_known ? changes->calls.on[FG_BEFORE][function] : 0;
    uint64_t after = is_known ? changes->calls.on[FG_AFTER][function] : 0;
    fg_cell change = fg_cell_change(FG_CELL_CHANGE, NULL, before, after);
    fg_row_add(row, NULL, "calls +/-", FG_SPARE, fg_cell_known_if(before != after, change));
    fg_row_add(row, "calls_before", NULL, FG_SPARE,
               fg_cell_known_if(is_known, fg_cell_amount(NULL, before)));
    fg_row_add(row, "calls_after", NULL, FG_SPARE,
               fg_cell_known_if(is_known, fg_cell_amount(NULL, after)));
}

static void add_name(const fg_document *document, fg_function_id function, fg_row *row)
{
    fg_row_add(row, "function", "function", FG_ESSENTIAL, fg_places_name(document, function));
    fg_places_add_own(document, row, FG_OPTIONAL, function);
}

void fg_changes_add_function(const fg_document *document, const fg_changes *changes,
                             uint32_t function, fg_row *row)
{
    add_calls(changes, function, row);
    add_name(document, changes->functions.rows.items[function].function, row);
    fg_changes_add_status(row, changes->sides[function]);
}

void fg_changes_add_stack(const fg_document *document, const fg_changes *changes,
                          fg_context_id context, fg_row *row)
{
    add_name(document, changes->diff->profile.tree.contexts.items[context].function, row);
    fg_changes_add_status(row, changes->diff->sides[context]);
    fg_row_add(row, "stack", "called from", FG_ESSENTIAL, fg_cell_stack(context));
}

void fg_changes_write_title(fg_document *document, const char *title, const char *const *names)
{
    const char *before = fg_text_base_name(names[FG_BEFORE]),
               *after = fg_text_base_name(names[FG_AFTER]);
    bool needs_paths = fg_text_equal(before, after);
    fg_document_say(document, FG_PROSE_TITLE, "%s from %s to %s", title,
                    needs_paths ? names[FG_BEFORE] : before, needs_paths ? names[FG_AFTER] : after);
    fg_document_text_field(document, "before_file", names[FG_BEFORE]);
    fg_document_text_field(document, "after_file", names[FG_AFTER]);
    fg_document_warnings(document);
}
