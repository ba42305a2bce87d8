#include "profile/folded.h"

#include "base/sort.h"
#include "base/text.h"

// The profile's stacks as folded text tells them apart: by the frames' text alone.
typedef struct {
    fg_strings texts;
    fg_tree tree; // a row's `function` is its frame
    fg_column self;
    uint64_t *totals;
    unsigned decimals;
} stack_set;

static size_t row_count(const stack_set *stacks)
{
    return stacks->tree.contexts.count;
}

static fg_string text_of(const stack_set *stacks, size_t row)
{
    return fg_strings_get(&stacks->texts, stacks->tree.contexts.items[row].function);
}

static void sum_subtrees(stack_set *stacks)
{
    FG_RESIZE(&stacks->self, row_count(stacks));
    fg_host_release(stacks->totals);
    stacks->totals = fg_host_allocate(row_count(stacks) * sizeof *stacks->totals);
    for (size_t row = row_count(stacks); --row;) {
        stacks->totals[row] += stacks->self.items[row];
        stacks->totals[stacks->tree.contexts.items[row].parent] += stacks->totals[row];
    }
}

static void merge_by_text(stack_set *stacks, const fg_profile *profile, const fg_metric *metric)
{
    const fg_symbols *symbols = profile->symbols;
    fg_string_id *texts = fg_host_allocate(symbols->functions.count * sizeof *texts);
    fg_context_id *rows = fg_host_allocate(metric->self.count * sizeof *rows);
    fg_chars text = {0};
    FG_RESERVE(&stacks->tree.contexts, metric->self.count);
    FG_RESERVE(&stacks->tree.links, metric->self.count);
    FG_RESERVE(&stacks->self, metric->self.count);
    for (size_t id = 1; id < metric->self.count; id++) {
        fg_context context = profile->tree.contexts.items[id];
        if (!texts[context.function]) {
            fg_function_kind kind = symbols->functions.items[context.function].kind;
            text.count = 0;
            fg_chars_append_text(&text, fg_symbols_name(symbols, context.function));
            fg_chars_append_text(&text, fg_kind_spellings[kind].folded_suffix);
            texts[context.function] = fg_strings_intern(&stacks->texts, text.items, text.count);
        }
        fg_context merged = {rows[context.parent], texts[context.function], 0};
        rows[id] = fg_tree_intern(&stacks->tree, merged);
        fg_column_add(&stacks->self, rows[id], metric->self.items[id]);
    }
    FG_RELEASE(&stacks->tree.links);
    FG_RELEASE(&text);
    fg_host_release(rows);
    fg_host_release(texts);
    sum_subtrees(stacks);
}

// Widths are compared by class: 32 classes for each power of two, in the order of the widths.
enum { CLASS_BITS = 5, WIDTH_CLASSES = 64 << CLASS_BITS };

static unsigned width_class(uint64_t width)
{
    if (width >> CLASS_BITS == 0)
        return (unsigned)width;
    unsigned shift = 63 - CLASS_BITS - (unsigned)__builtin_clzll(width);
    return (shift << CLASS_BITS) + (unsigned)(width >> shift);
}

static uint64_t count_length(const stack_set *stacks, uint64_t value)
{
    char digits[FG_NUMBER_SIZE];
    if (stacks->decimals)
        return fg_text_number(digits, value, stacks->decimals) + 1;
    uint64_t length = 2; // a digit and the line's end
    for (; value >= 10; value /= 10)
        length++;
    return length;
}

static const char narrow_text[] = "[narrow]";

// The lowest class of width to keep so that the text fits. Class 1 keeps everything.
static unsigned lowest_class_that_fits(const stack_set *stacks, uint64_t limit)
{
    // The text's size when class c is the lowest kept is the sum of steps[0] to steps[c].
    uint64_t *steps = fg_host_allocate((WIDTH_CLASSES + 1) * sizeof *steps);
    uint64_t *prefix_lengths = fg_host_allocate(row_count(stacks) * sizeof *prefix_lengths);
    uint16_t *narrowest_child = fg_host_allocate(row_count(stacks) * sizeof *narrowest_child);
    for (size_t row = 1; row < row_count(stacks); row++) {
        fg_context_id parent = stacks->tree.contexts.items[row].parent;
        unsigned rank = width_class(stacks->totals[row]);
        prefix_lengths[row] = prefix_lengths[parent] + text_of(stacks, row).length + 1;
        if (rank && (!narrowest_child[parent] || rank < narrowest_child[parent]))
            narrowest_child[parent] = (uint16_t)rank;
        if (stacks->self.items[row]) {
            uint64_t line = prefix_lengths[row] + count_length(stacks, stacks->self.items[row]);
            steps[0] += line;
            steps[rank + 1] -= line;
        }
    }
    for (size_t row = 0; row < row_count(stacks); row++) {
        if (narrowest_child[row]) {
            uint64_t total = stacks->totals[row];
            uint64_t line = prefix_lengths[row] + sizeof narrow_text + count_length(stacks, total);
            steps[narrowest_child[row] + 1] += line;
            steps[row ? width_class(total) + 1 : WIDTH_CLASSES] -= line;
        }
    }
    unsigned rank = 1;
    for (uint64_t size = steps[0] + steps[1]; size > limit && rank < WIDTH_CLASSES;)
        size += steps[++rank];
    fg_host_release(narrowest_child);
    fg_host_release(prefix_lengths);
    fg_host_release(steps);
    return rank;
}

// Replaces the rows below the class by [narrow] leaves. Returns how many of them had lines.
static size_t merge_narrow_rows(stack_set *stacks, unsigned lowest_class)
{
    fg_string_id narrow = fg_strings_intern_text(&stacks->texts, narrow_text);
    fg_context_id *rows = fg_host_allocate(row_count(stacks) * sizeof *rows);
    fg_column self = {0};
    fg_tree tree;
    fg_tree_init(&tree);
    size_t merged = 0;
    for (size_t row = 1; row < row_count(stacks); row++) {
        fg_context context = stacks->tree.contexts.items[row];
        bool parent_is_kept = !context.parent || rows[context.parent];
        context.parent = rows[context.parent];
        if (width_class(stacks->totals[row]) >= lowest_class) {
            rows[row] = fg_tree_intern(&tree, context);
            fg_column_add(&self, rows[row], stacks->self.items[row]);
            continue;
        }
        merged += stacks->self.items[row] != 0;
        if (parent_is_kept) {
            context.function = narrow;
            fg_column_add(&self, fg_tree_intern(&tree, context), stacks->totals[row]);
        }
    }
    fg_host_release(rows);
    fg_tree_release(&stacks->tree);
    FG_RELEASE(&stacks->self);
    stacks->tree = tree;
    stacks->self = self;
    sum_subtrees(stacks);
    return merged;
}

// Under one parent, a row stands for up to two pieces of the text: its own line ("name 12") and the
// lines of its descendants ("name;..."). Other names can sort between the two.
enum { OWN_LINE, DESCENDANTS, LEAVE_ROW, PIECE_KINDS };

// The text that follows a piece's frame, as far as it can affect the order.
static size_t write_ending(const stack_set *stacks, uint32_t piece, char *ending)
{
    if (piece % PIECE_KINDS != OWN_LINE) {
        ending[0] = ';';
        return 1;
    }
    ending[0] = ' ';
    return 1 +
           fg_text_number(ending + 1, stacks->self.items[piece / PIECE_KINDS], stacks->decimals);
}

// The last piece comes first, since pieces are popped from the end.
static int reverse_text_order(const void *data, uint32_t a, uint32_t b)
{
    const uint32_t pieces[2] = {b, a};
    fg_string texts[2] = {text_of(data, b / PIECE_KINDS), text_of(data, a / PIECE_KINDS)};
    if (a / PIECE_KINDS == b / PIECE_KINDS)
        return FG_ORDER(b, a);
    size_t shared = FG_MIN(texts[0].length, texts[1].length);
    int order = fg_compare(texts[0].text, texts[1].text, shared);
    if (order)
        return order;

    char endings[2][1 + FG_NUMBER_SIZE];
    size_t lengths[2];
    for (int i = 0; i < 2; i++)
        lengths[i] = texts[i].length + write_ending(data, pieces[i], endings[i]);
    for (size_t at = shared; at < lengths[0] && at < lengths[1]; at++) {
        unsigned char bytes[2];
        for (int i = 0; i < 2; i++)
            bytes[i] = (unsigned char)(at < texts[i].length ? texts[i].text[at]
                                                            : endings[i][at - texts[i].length]);
        if (bytes[0] != bytes[1])
            return FG_ORDER(bytes[0], bytes[1]);
    }
    return FG_ORDER(lengths[0], lengths[1]);
}

typedef struct {
    fg_context_id first_child, next_sibling;
} family;

static void push_children(const stack_set *stacks, const family *families, fg_context_id parent,
                          fg_ids *pending)
{
    size_t start = pending->count;
    for (fg_context_id row = families[parent].first_child; row; row = families[row].next_sibling) {
        if (stacks->self.items[row])
            FG_PUSH(pending, row * PIECE_KINDS + OWN_LINE);
        if (stacks->totals[row] > stacks->self.items[row])
            FG_PUSH(pending, row * PIECE_KINDS + DESCENDANTS);
    }
    if (pending->count > start)
        fg_sort_ids(pending->items + start, pending->count - start, reverse_text_order, stacks);
}

static void write_lines(const stack_set *stacks, fg_output *output)
{
    if (row_count(stacks) > UINT32_MAX / PIECE_KINDS)
        fg_host_out_of_memory();
    family *families = fg_host_allocate(row_count(stacks) * sizeof *families);
    for (fg_context_id row = 1; row < row_count(stacks); row++) {
        family *parent = &families[stacks->tree.contexts.items[row].parent];
        families[row].next_sibling = parent->first_child;
        parent->first_child = row;
    }

    fg_ids pending = {0};
    fg_chars prefix = {0};
    push_children(stacks, families, 0, &pending);
    while (pending.count && !output->error) {
        uint32_t piece = pending.items[--pending.count], row = piece / PIECE_KINDS;
        fg_string frame = text_of(stacks, row);
        if (piece % PIECE_KINDS == OWN_LINE) {
            char ending[1 + FG_NUMBER_SIZE];
            fg_output_bytes(output, prefix.items, prefix.count);
            fg_output_bytes(output, frame.text, frame.length);
            fg_output_bytes(output, ending, write_ending(stacks, piece, ending));
            fg_output_char(output, '\n');
        } else if (piece % PIECE_KINDS == DESCENDANTS) {
            fg_chars_append(&prefix, frame.text, frame.length);
            fg_chars_append(&prefix, ";", 1);
            FG_PUSH(&pending, row * PIECE_KINDS + LEAVE_ROW);
            push_children(stacks, families, row, &pending);
        } else {
            prefix.count -= frame.length + 1;
        }
    }
    FG_RELEASE(&prefix);
    FG_RELEASE(&pending);
    fg_host_release(families);
}

size_t fg_folded_write(const fg_profile *profile, const fg_metric *metric, uint64_t limit,
                       fg_output *output)
{
    stack_set stacks = {.decimals = metric->decimals};
    fg_tree_init(&stacks.tree);
    merge_by_text(&stacks, profile, metric);
    unsigned rank = limit == FG_FOLDED_NO_LIMIT ? 1 : lowest_class_that_fits(&stacks, limit);
    size_t merged = rank > 1 ? merge_narrow_rows(&stacks, rank) : 0;
    write_lines(&stacks, output);
    fg_strings_release(&stacks.texts);
    fg_tree_release(&stacks.tree);
    FG_RELEASE(&stacks.self);
    fg_host_release(stacks.totals);
    return merged;
}
