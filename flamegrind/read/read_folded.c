#include "read/read_folded.h"

#include "profile/remap.h"
#include "read/count_column.h"
#include "read/folded_stacks.h"

#include <inttypes.h>
#include <string.h>

enum { NAMED_SKIPS = 5, LONGEST_QUOTE = 60 };

typedef struct {
    fg_context_id row;
    fg_count count;
} counted_line;

struct fg_folded_reader {
    fg_line_reader *lines; // of the present file
    const fg_load_options *options;
    fg_folded_stacks stacks;
    fg_count_column counts;
    uint64_t counted_lines;
    FG_ARRAY(counted_line) in_order; // only if the options ask for it

    // Only the last line settles whether this is a two-column diff. Until then the first column
    // stays in the leaves' spellings, as it would be part of their names, and is summed here as
    // well.
    bool may_be_diff;
    fg_count_column first_counts;

    uint64_t skipped_count, skipped[NAMED_SKIPS]; // lines with no count
    uint64_t commented_stack;                     // the first comment that may be a stack
};

// Takes the last word off the text, which is trimmed before and after.
static fg_string take_last_word(fg_string *text)
{
    size_t start = text->length;
    while (start && !fg_is_blank(text->text[start - 1]))
        start--;
    fg_string word = {text->text + start, text->length - start};
    *text = fg_trim_blanks((fg_string){text->text, start});
    return word;
}

static bool is_usable(fg_count_status status)
{
    return status == FG_COUNT_EXACT || status == FG_COUNT_ROUNDED;
}

static bool refuse_count(fg_folded_reader *reader, fg_count_status status, fg_string word)
{
    static const char *const faults[] = {
        [FG_COUNT_NEGATIVE] = "is negative",
        [FG_COUNT_TOO_LARGE] = "does not fit in 64 bits",
        [FG_COUNT_NOT_FINITE] = "is not a finite number",
        [FG_COUNT_PUNCTUATED] = "is ambiguous: write it as 1234.5, with no separators",
    };
    return fg_line_reader_fail(reader->lines, "the count %.*s %s",
                               (int)FG_MIN(word.length, (size_t)LONGEST_QUOTE), word.text,
                               faults[status]);
}

static bool refuse_countless_line(fg_folded_reader *reader)
{
    return fg_line_reader_fail(
        reader->lines, "the line has no count; a line of folded text looks like 'main;parse 300'");
}

static bool skip_countless_line(fg_folded_reader *reader)
{
    if (reader->options->strict)
        return refuse_countless_line(reader);
    if (reader->skipped_count < NAMED_SKIPS)
        reader->skipped[reader->skipped_count] = reader->lines->number;
    reader->skipped_count++;
    return true;
}

static bool add_count(fg_folded_reader *reader, fg_count_column *column, fg_context_id row,
                      fg_count count)
{
    return fg_count_column_add(column, row, count) ||
           fg_line_reader_fail(reader->lines, "the sum of the counts does not fit in 64 bits");
}

static bool add_first_column(fg_folded_reader *reader, fg_string stack, fg_context_id row)
{
    fg_string word = take_last_word(&stack);
    fg_count count;
    fg_count_status status = fg_count_parse(word, &count);
    bool is_required = reader->options->format == FG_FORMAT_DIFF;
    // In "main; 42 7" and in "42 7", 42 is a frame.
    bool is_frame = !stack.length || stack.text[stack.length - 1] == ';';
    if (is_usable(status) && (is_required || !is_frame)) {
        reader->first_counts.is_rounded |= status == FG_COUNT_ROUNDED;
        if (is_required)
            return add_count(reader, &reader->first_counts, row, count);
        if (fg_count_column_add(&reader->first_counts, row, count))
            return true;
    }
    reader->may_be_diff = false;
    if (is_required && status == FG_COUNT_ABSENT)
        return fg_line_reader_fail(reader->lines, "a two-column diff needs two counts on a line");
    return !is_required || refuse_count(reader, status, word);
}

static void note_comment(fg_folded_reader *reader, fg_string line)
{
    fg_count count;
    if (!reader->commented_stack && line.length > 1 && !fg_is_blank(line.text[1]) &&
        memchr(line.text, ';', line.length) &&
        is_usable(fg_count_parse(take_last_word(&line), &count)))
        reader->commented_stack = reader->lines->number;
}

static bool read_line(fg_folded_reader *reader, fg_string line)
{
    enum { DOS_END_OF_FILE = 0x1a };
    line = fg_trim_blanks(fg_encoding_skip_marks(line)); // files that were joined have several
    if (!line.length || (line.length == 1 && *line.text == DOS_END_OF_FILE))
        return true;
    if (*line.text == '#') {
        note_comment(reader, line);
        return true;
    }
    fg_string word = take_last_word(&line);
    fg_count count;
    fg_count_status status = fg_count_parse(word, &count);
    if (status == FG_COUNT_ABSENT)
        return skip_countless_line(reader);
    if (!is_usable(status))
        return refuse_count(reader, status, word);
    fg_context_id row = fg_folded_stacks_add(&reader->stacks, line);
    if (!row)
        return fg_line_reader_fail(reader->lines, "the stack is deeper than the limit of %d frames",
                                   FG_DEEPEST_FOLDED_STACK);
    reader->counted_lines++;
    if (reader->options->keeps_order)
        FG_PUSH(&reader->in_order, (counted_line){row, count});
    reader->counts.is_rounded |= status == FG_COUNT_ROUNDED;
    return add_count(reader, &reader->counts, row, count) &&
           (!reader->may_be_diff || add_first_column(reader, line, row));
}

static bool is_zero(fg_count count)
{
    return !count.whole && !count.fraction;
}

static bool check_whole(const fg_folded_reader *reader, const char *name, fg_messages *messages)
{
    if (!reader->counted_lines)
        return fg_messages_fail(messages, "%s is empty: it has no stacks", name);
    if (is_zero(reader->counts.total) &&
        (!reader->may_be_diff || is_zero(reader->first_counts.total)))
        return fg_messages_fail(messages, "%s: every count is zero", name);
    if (reader->may_be_diff && reader->options->keeps_order)
        return fg_messages_fail(messages,
                                "%s: a two-column diff has no order in time; if the first number is"
                                " part of a name, give --input=folded",
                                name);
    return true;
}

static void warn_of_lines(const fg_folded_reader *reader)
{
    fg_messages *messages = reader->lines->bytes.messages;
    const char *name = reader->lines->bytes.name;
    for (size_t i = 0; i < reader->skipped_count && i < NAMED_SKIPS; i++)
        fg_messages_warn(messages, "%s: line %" PRIu64 ": skipped, since it has no count", name,
                         reader->skipped[i]);
    if (reader->skipped_count > NAMED_SKIPS)
        fg_messages_warn(messages, "%s: in all, %" PRIu64 " lines with no count were skipped", name,
                         reader->skipped_count);
    if (reader->commented_stack)
        fg_messages_warn(messages,
                         "%s: line %" PRIu64 ": looks like a stack, but lines that start with #"
                         " are comments",
                         name, reader->commented_stack);
}

static void warn_of_counts(const fg_folded_reader *reader, const char *name, fg_messages *messages)
{
    if (reader->counts.is_rounded || (reader->may_be_diff && reader->first_counts.is_rounded))
        fg_messages_warn(messages, "%s: the counts were rounded, to fit their sum in 64 bits",
                         name);
    if (reader->may_be_diff && reader->options->format != FG_FORMAT_DIFF)
        fg_messages_warn(messages,
                         "%s: every line ends in two numbers, so it is read as a two-column diff;"
                         " if the first number is part of a name, give --input=folded",
                         name);
}

// Gives the profile the tree, with functions in place of spellings.
static void move_tree(fg_folded_reader *reader, fg_loaded *loaded)
{
    fg_profile *profile = &loaded->profile;
    fg_folded_stacks *stacks = &reader->stacks;
    fg_function_id *functions =
        fg_host_allocate(fg_strings_count(&stacks->spellings) * sizeof *functions);
    for (size_t row = 1; row < stacks->tree.contexts.count; row++) {
        fg_function_id *spelling = &stacks->tree.contexts.items[row].function;
        if (!functions[*spelling]) {
            fg_string text = fg_strings_get(&stacks->spellings, *spelling);
            functions[*spelling] = fg_folded_stacks_function(profile->symbols, text);
            loaded->has_blank_frames |= !fg_trim_blanks(text).length;
        }
        *spelling = functions[*spelling];
    }
    fg_host_release(functions);
    FG_RELEASE(&stacks->tree.links);
    fg_tree_release(&profile->tree);
    profile->tree = stacks->tree;
    stacks->tree = (fg_tree){0};
}

// Moves each row's counts to the row whose spelling lacks the first count.
static void take_first_column_from_spellings(fg_folded_reader *reader)
{
    fg_folded_stacks *stacks = &reader->stacks;
    fg_count_column *columns[] = {&reader->first_counts, &reader->counts};
    for (size_t i = 0; i < FG_COUNT_OF(columns); i++) {
        fg_count_column moved = {.is_rounded = columns[i]->is_rounded};
        for (size_t row = 1; row < columns[i]->whole.count; row++) {
            fg_count count = fg_count_column_get(columns[i], row);
            if (is_zero(count))
                continue;
            fg_context context = stacks->tree.contexts.items[row];
            fg_string spelling = fg_strings_get(&stacks->spellings, context.function);
            take_last_word(&spelling);
            context.function =
                fg_strings_intern(&stacks->spellings, spelling.text, spelling.length);
            fg_count_column_add(&moved, fg_tree_intern(&stacks->tree, context), count);
        }
        fg_count_column_release(columns[i]);
        *columns[i] = moved;
    }
}

static void make_profiles(fg_folded_reader *reader, const fg_metric_definition *metric,
                          fg_loaded *loaded)
{
    fg_profile *profile = &loaded->profile, *before = &loaded->before;
    loaded->format = reader->may_be_diff ? FG_FORMAT_DIFF : FG_FORMAT_FOLDED;
    if (reader->may_be_diff)
        take_first_column_from_spellings(reader);
    move_tree(reader, loaded);
    if (reader->may_be_diff) {
        for (size_t row = 1; row < profile->tree.contexts.count; row++)
            fg_tree_append(&before->tree, profile->tree.contexts.items[row]);
        fg_count_column_finish(&reader->first_counts, fg_profile_add_metric(before, metric));
        fg_remap_drop_empty(before);
    }
    fg_count_column_finish(&reader->counts, fg_profile_add_metric(profile, metric));
    if (reader->may_be_diff)
        fg_remap_drop_empty(profile);
}

static void make_timeline(const fg_folded_reader *reader, fg_profile *profile)
{
    for (size_t i = 0; i < reader->in_order.count; i++) {
        fg_holding holding = {.context = reader->in_order.items[i].row};
        fg_count_scale(reader->in_order.items[i].count, profile->metrics.items->decimals,
                       &holding.bytes);
        FG_PUSH(&profile->holdings, holding);
        FG_PUSH(&profile->timeline, (fg_heap_point){.first_holding = i, .holding_count = 1});
    }
}

fg_folded_reader *fg_read_folded_start(const fg_load_options *options)
{
    fg_folded_reader *reader = fg_host_allocate(sizeof *reader);
    reader->options = options;
    reader->may_be_diff = options->format != FG_FORMAT_FOLDED;
    fg_folded_stacks_init(&reader->stacks);
    return reader;
}

bool fg_read_folded_add(fg_folded_reader *reader, fg_line_reader *lines)
{
    uint64_t earlier_lines = reader->counted_lines;
    reader->lines = lines;
    reader->skipped_count = reader->commented_stack = 0;
    for (fg_string line; fg_line_reader_next(lines, &line);)
        read_line(reader, line);
    if (fg_line_reader_failed(lines))
        return false;
    if (reader->counted_lines == earlier_lines && reader->skipped_count) {
        lines->number = reader->skipped[0];
        return refuse_countless_line(reader);
    }
    warn_of_lines(reader);
    return true;
}

bool fg_read_folded_finish(fg_folded_reader *reader, const char *name,
                           const fg_metric_definition *metric, fg_loaded *loaded,
                           fg_messages *messages)
{
    if (!check_whole(reader, name, messages))
        return false;
    make_profiles(reader, metric, loaded);
    make_timeline(reader, &loaded->profile);
    warn_of_counts(reader, name, messages);
    return true;
}

void fg_read_folded_release(fg_folded_reader *reader)
{
    fg_folded_stacks_release(&reader->stacks);
    fg_count_column_release(&reader->counts);
    fg_count_column_release(&reader->first_counts);
    FG_RELEASE(&reader->in_order);
    fg_host_release(reader);
}
