#include "profile/profile.h"

#include "base/text.h"

void fg_profile_init(fg_profile *profile, fg_symbols *symbols)
{
    *profile = (fg_profile){.symbols = symbols};
    fg_tree_init(&profile->tree);
}

void fg_profile_release(fg_profile *profile)
{
    for (size_t i = 0; i < profile->metrics.count; i++) {
        FG_RELEASE(&profile->metrics.items[i].self);
        FG_RELEASE(&profile->metrics.items[i].by_line);
    }
    FG_RELEASE(&profile->metrics);
    FG_RELEASE(&profile->facts);
    FG_RELEASE(&profile->warnings);
    FG_RELEASE(&profile->lines);
    FG_RELEASE(&profile->timeline);
    FG_RELEASE(&profile->holdings);
    FG_RELEASE(&profile->details);
    FG_RELEASE(&profile->chart);
    FG_RELEASE(&profile->stretches);
    FG_RELEASE(&profile->stretch_costs);
    FG_RELEASE(&profile->jumps);
    fg_map_release(&profile->line_rows);
    fg_tree_release(&profile->tree);
}

static fg_string_id intern(fg_profile *profile, const char *text)
{
    return fg_strings_intern_text(&profile->symbols->strings, text);
}

static fg_fact *find_fact(const fg_profile *profile, const char *key)
{
    for (size_t i = 0; i < profile->facts.count; i++)
        if (fg_text_equal(fg_symbols_text(profile->symbols, profile->facts.items[i].key), key))
            return &profile->facts.items[i];
    return NULL;
}

const char *fg_profile_fact(const fg_profile *profile, const char *key)
{
    const fg_fact *fact = find_fact(profile, key);
    return fact ? fg_symbols_text(profile->symbols, fact->value) : NULL;
}

void fg_profile_set_fact(fg_profile *profile, const char *key, const char *value)
{
    fg_fact *known = find_fact(profile, key), fact = {intern(profile, key), intern(profile, value)};
    if (known)
        *known = fact;
    else
        FG_PUSH(&profile->facts, fact);
}

uint64_t fg_profile_number_fact(const fg_profile *profile, const char *key, uint64_t otherwise)
{
    const char *digit = fg_profile_fact(profile, key);
    uint64_t value = digit ? 0 : otherwise;
    for (; digit && *digit >= '0' && *digit <= '9'; digit++)
        value = value * 10 + (uint64_t)(*digit - '0');
    return value;
}

void fg_profile_set_number_fact(fg_profile *profile, const char *key, uint64_t value)
{
    char text[FG_NUMBER_SIZE];
    fg_text_number(text, value, 0);
    fg_profile_set_fact(profile, key, text);
}

void fg_profile_warn(fg_profile *profile, const char *warning)
{
    fg_string_id id = intern(profile, warning);
    for (size_t i = 0; i < profile->warnings.count; i++)
        if (profile->warnings.items[i] == id)
            return;
    FG_PUSH(&profile->warnings, id);
}

const char *fg_profile_warning_gist(const char *warning)
{
    const char *after = warning + fg_text_length_of(warning, "0123456789.<>");
    return *after == '%' ? after : warning;
}

fg_metric *fg_profile_metric(const fg_profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->metrics.count; i++)
        if (fg_text_equal(fg_symbols_text(profile->symbols, profile->metrics.items[i].name), name))
            return &profile->metrics.items[i];
    return NULL;
}

fg_metric *fg_profile_add_metric(fg_profile *profile, const fg_metric_definition *definition)
{
    FG_PUSH(&profile->metrics, (fg_metric){.name = intern(profile, definition->name),
                                           .unit = intern(profile, definition->unit),
                                           .description = intern(profile, definition->description),
                                           .flags = definition->flags});
    return &FG_LAST(&profile->metrics);
}

size_t fg_profile_line(fg_profile *profile, fg_line line)
{
    uint64_t key = fg_map_pair(line.function, line.location);
    uint32_t row_plus_one = fg_map_get(&profile->line_rows, key);
    if (row_plus_one)
        return row_plus_one - 1;
    FG_PUSH(&profile->lines, line);
    fg_map_set(&profile->line_rows, key, (uint32_t)profile->lines.count);
    return profile->lines.count - 1;
}

uint64_t *fg_profile_totals(const fg_profile *profile, const fg_metric *metric)
{
    uint64_t *totals = fg_host_allocate(profile->tree.contexts.count * sizeof *totals);
    for (size_t id = metric->self.count; id-- > 1;) {
        totals[id] += metric->self.items[id];
        totals[profile->tree.contexts.items[id].parent] += totals[id];
    }
    return totals;
}
