#include "report/churn.h"

#include "profile/known_metrics.h"
#include "report/numbers.h"

fg_churn fg_churn_measure(const fg_groups *groups)
{
    fg_churn churn = {0};
    for (size_t i = 0; i < FG_KNOWN_METRICS; i++) {
        bool is_wanted = i == FG_ALLOCS || i == FG_TEMPORARY || i == FG_REALLOCS ||
                         i == FG_LIFETIME || (i >= FG_FIRST_SIZE_CLASS && i <= FG_LAST_SIZE_CLASS);
        const fg_metric *metric = fg_known_metrics_find(groups->profile, i);
        if (is_wanted && metric)
            churn.values[i] = fg_groups_self(groups, metric);
    }
    return churn;
}

void fg_churn_release(fg_churn *churn)
{
    for (size_t i = 0; i < FG_KNOWN_METRICS; i++)
        fg_host_release(churn->values[i]);
}

static fg_cell amount(const fg_churn *churn, size_t metric, uint32_t group)
{
    const uint64_t *values = churn->values[metric];
    return fg_cell_known_if(values, fg_cell_amount(NULL, values ? values[group] : 0));
}

static fg_cell mean_lifetime(const fg_churn *churn, uint32_t group)
{
    fg_cell lifetime = amount(churn, FG_LIFETIME, group);
    uint64_t count = amount(churn, FG_ALLOCS, group).value;
    if (count)
        lifetime.value = lifetime.value / count + (lifetime.value % count > (count - 1) / 2);
    return fg_cell_known_if(count, lifetime);
}

static fg_cell temporary_share(const fg_churn *churn, uint32_t group)
{
    fg_cell temporary = amount(churn, FG_TEMPORARY, group);
    return fg_cell_known_if(!temporary.is_unknown,
                            fg_cell_share(temporary.value, amount(churn, FG_ALLOCS, group).value));
}

static fg_cell histogram(const fg_churn *churn, const fg_style *style, uint32_t group, fg_row *row)
{
    uint64_t highest = 0;
    for (size_t i = FG_FIRST_SIZE_CLASS; i <= FG_LAST_SIZE_CLASS; i++)
        highest = FG_MAX(highest, amount(churn, i, group).value);
    fg_chars bars = {0};
    fg_chars_append_text(&bars, "");
    for (size_t i = FG_FIRST_SIZE_CLASS; highest && i <= FG_LAST_SIZE_CLASS; i++) {
        unsigned height = fg_style_steps(amount(churn, i, group).value, highest, 8);
        const char *empty = style->has_unicode ? "·" : "-";
        fg_chars_append_text(&bars, height ? fg_style_block(style, height) : empty);
    }
    fg_cell cell = fg_cell_text(FG_CELL_CHART, FG_PLAIN, fg_row_format(row, "%s", bars.items));
    FG_RELEASE(&bars);
    return cell;
}

void fg_churn_add_columns(const fg_churn *churn, const fg_style *style, uint32_t group,
                          bool for_people, fg_row *row)
{
    if (!churn->values[FG_ALLOCS])
        return;
    size_t first = row->fields.count;
    fg_row_add(row, "allocs", "allocs", FG_ESSENTIAL, amount(churn, FG_ALLOCS, group));
    fg_row_add(row, "temporary", NULL, FG_ESSENTIAL, amount(churn, FG_TEMPORARY, group));
    fg_row_add(row, NULL, "temp", FG_IMPORTANT, temporary_share(churn, group));
    fg_row_add(row, "mean_lifetime", "lifetime", FG_IMPORTANT, mean_lifetime(churn, group));
    fg_row_add(row, "reallocs", "reallocs", FG_USEFUL, amount(churn, FG_REALLOCS, group));
    fg_row_add(row, NULL, "sizes", FG_IMPORTANT, histogram(churn, style, group, row));
    for (size_t i = FG_FIRST_SIZE_CLASS; i <= FG_LAST_SIZE_CLASS; i++)
        fg_row_add(row, fg_metric_definitions[i].name, NULL, FG_ESSENTIAL, amount(churn, i, group));
    for (size_t i = first; !for_people && i < row->fields.count; i++)
        row->fields.items[i].heading = NULL;
}

static void append_figure(fg_chars *text, const char *before, fg_cell cell, const char *after)
{
    if (!cell.is_unknown)
        fg_chars_format(text, "%s%s%s", before, fg_numbers_for_people(cell).text, after);
}

void fg_churn_add_remark(const fg_churn *churn, uint32_t group, fg_row *row)
{
    if (!churn->values[FG_ALLOCS])
        return;
    fg_chars text = {0};
    fg_cell count = amount(churn, FG_ALLOCS, group);
    append_figure(&text, "", count, count.value == 1 ? " allocation" : " allocations");
    append_figure(&text, ", ", temporary_share(churn, group), " temporary");
    append_figure(&text, ", ", amount(churn, FG_REALLOCS, group), " by realloc");
    append_figure(&text, "; mean lifetime ", mean_lifetime(churn, group), " instructions");
    const char *separator = "; sizes ";
    for (size_t i = FG_FIRST_SIZE_CLASS; i <= FG_LAST_SIZE_CLASS; i++) {
        uint64_t in_class = amount(churn, i, group).value;
        if (!in_class)
            continue;
        fg_chars_format(&text, "%s%s (%s)", separator, fg_metric_definitions[i].description,
                        fg_percent_share(in_class, count.value).text);
        separator = ", ";
    }
    const char *remark = fg_row_format(row, "%s", count.value ? text.items : "");
    fg_row_add(row, NULL, "allocations", FG_ESSENTIAL,
               fg_cell_text(FG_CELL_REMARK, FG_PLAIN, remark));
    FG_RELEASE(&text);
}
