#include "cli/suppression_files.h"

#include "profile/suppress.h"

// Empty lines are put back, so that lines keep their numbers.
static bool read_text(void *data, fg_line_reader *lines)
{
    fg_string line;
    for (uint64_t number = 1; fg_line_reader_next(lines, &line);) {
        for (; number < lines->number; number++)
            fg_chars_append_text(data, "\n");
        fg_chars_append(data, line.text, line.length);
    }
    return !fg_line_reader_failed(lines);
}

static void read_file(fg_suppressions *set, const char *path, fg_messages *messages)
{
    fg_chars text = {0}, problem = {0};
    fg_chars_append_text(&text, "");
    if (fg_load_lines(path, read_text, &text, messages) &&
        !fg_suppressions_parse(set, path, text.items, text.count, &problem))
        fg_messages_fail(messages, "%s: %s", path, problem.items);
    FG_RELEASE(&text);
    FG_RELEASE(&problem);
}

bool fg_suppression_files_apply(const fg_input_options *options, fg_profile *const *profiles,
                                size_t count)
{
    fg_messages messages = {0};
    if (!options->suppressions.count) {
        if (options->lists_unused)
            fg_messages_fail(&messages, "--list-unused needs --suppressions");
        return fg_print_messages(&messages);
    }
    fg_suppressions set = {0};
    for (size_t i = 0; i < options->suppressions.count; i++)
        read_file(&set, options->suppressions.items[i], &messages);
    bool *is_used = fg_host_allocate(set.entries.count + 1);
    for (size_t i = 0; i < count && !messages.error; i++)
        if (!fg_suppress_apply(&set, profiles[i], is_used))
            fg_messages_fail(&messages, "--suppressions needs a profile with the classes of leaks, "
                                        "which folded files and --leak-check=no leave out");
    for (size_t i = 0; options->lists_unused && !messages.error && i < set.entries.count; i++) {
        const fg_suppression *entry = &set.entries.items[i];
        if (!is_used[i])
            fg_messages_warn(&messages, "%s: line %zu: the suppression '%s' matches nothing",
                             entry->file, entry->line, entry->name);
    }
    fg_host_release(is_used);
    fg_suppressions_release(&set);
    return fg_print_messages(&messages);
}
