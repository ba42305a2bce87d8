// Folded text of random trees, against a writer that spells out every stack and sorts the lines.
#include "unit.h"

#include <inttypes.h>

#include "profile/folded.h"

enum { MOST_ROWS = 60, LINE_SIZE = 1024 };

typedef struct {
    char text[LINE_SIZE];
    uint64_t value;
} line;

// Names that start alike, and go on with bytes that sort before, between and after ' ' and ';'.
static const char *const names[] = {"a", "a b", "a!", "a:", "a<", "ab", "a 1", "a_[i]", "\xc3\xa9"};

static fg_metric *random_profile(fg_profile *profile)
{
    fg_profile_init(profile, fg_symbols_create());
    fg_metric *metric = fg_profile_add_metric(profile, &fg_metric_definitions[FG_CPU]);
    for (uint32_t id = 1, rows = 1 + random_below(MOST_ROWS); id < rows; id++) {
        const char *name = names[random_below(FG_COUNT_OF(names))];
        fg_function_kind kind = random_below(4) ? FG_KIND_FUNCTION : FG_KIND_INLINED;
        fg_function_id function = fg_symbols_named(profile->symbols, name, kind);
        fg_tree_append(&profile->tree, (fg_context){random_below(id), function, random_below(2)});
        fg_column_add(&metric->self, id, random_below(1U << random_below(16)));
    }
    return metric;
}

static void release(fg_profile *profile)
{
    fg_symbols_destroy(profile->symbols);
    fg_profile_release(profile);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(((const line *)a)->text, ((const line *)b)->text);
}

// One line for each row, with the stack as its text.
static size_t spell_out(const fg_profile *profile, const fg_metric *metric, line *lines)
{
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        fg_context context = profile->tree.contexts.items[id];
        bool inlined = profile->symbols->functions.items[context.function].kind == FG_KIND_INLINED;
        line row = {.value = fg_column_get(&metric->self, id)};
        int length = snprintf(
            row.text, LINE_SIZE, "%s%s%s%s", context.parent ? lines[context.parent - 1].text : "",
            context.parent ? ";" : "", fg_symbols_name(profile->symbols, context.function),
            inlined ? "_[i]" : "");
        assert_in_range(length, 1, LINE_SIZE - 32);
        lines[id - 1] = row;
    }
    return profile->tree.contexts.count - 1;
}

static fg_chars naive_text(const fg_profile *profile, const fg_metric *metric)
{
    static line lines[MOST_ROWS];
    size_t count = spell_out(profile, metric, lines);
    qsort(lines, count, sizeof *lines, by_text);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && !by_text(&lines[i], &lines[i + 1])) {
            lines[i + 1].value += lines[i].value;
            lines[i].value = 0;
        }
        (void)snprintf(strchr(lines[i].text, '\0'), 32, " %" PRIu64 "\n", lines[i].value);
    }
    qsort(lines, count, sizeof *lines, by_text);
    fg_chars text = {0};
    for (size_t i = 0; i < count; i++)
        fg_chars_append_text(&text, lines[i].value ? lines[i].text : "");
    fg_chars_append_text(&text, "");
    return text;
}

static fg_chars written_text(const fg_profile *profile, uint64_t limit, size_t *merged)
{
    fg_chars text = {0};
    fg_output output = fg_output_open_chars(&text);
    *merged = fg_folded_write(profile, &profile->metrics.items[0], limit, &output);
    assert_int_equal(fg_output_close(&output), 0);
    return text;
}

TEST(the_text_is_canonical)
{
    for (int i = 0; i < 1000; i++) {
        fg_profile profile;
        size_t merged;
        fg_chars expected = naive_text(&profile, random_profile(&profile));
        fg_chars got = written_text(&profile, i % 2 ? FG_FOLDED_NO_LIMIT : expected.count, &merged);
        assert_string_equal(got.items, expected.items);
        assert_int_equal(merged, 0);
        FG_RELEASE(&got);
        FG_RELEASE(&expected);
        release(&profile);
    }
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

TEST(a_limit_is_kept_and_changes_no_total)
{
    for (int i = 0; i < 1000; i++) {
        fg_profile profile;
        fg_metric *metric = random_profile(&profile);
        fg_chars whole = naive_text(&profile, metric);
        size_t merged, kept = 0, limit = sizeof "[narrow] 9999999" + random_below(whole.count + 1);
        fg_chars got = written_text(&profile, limit, &merged);
        assert_in_range(got.count, 0, limit);
        uint64_t total = 0;
        for (char *text = strtok(got.items, "\n"); text; text = strtok(NULL, "\n")) {
            total += strtoull(strrchr(text, ' '), NULL, 10);
            if (!strstr(text, "[narrow] ")) {
                assert_non_null(strstr(whole.items, text));
                kept++;
            }
        }
        assert_int_equal(total, fg_column_sum(&metric->self));
        assert_int_equal(kept + merged, count_lines(whole.items));
        assert_int_equal(merged > 0, whole.count > limit);
        FG_RELEASE(&got);
        FG_RELEASE(&whole);
        release(&profile);
    }
}

TEST(a_million_frames_need_no_recursion)
{
    enum { DEPTH = 1000000 };
    fg_profile profile;
    fg_profile_init(&profile, fg_symbols_create());
    fg_metric *metric = fg_profile_add_metric(&profile, &fg_metric_definitions[FG_CPU]);
    fg_function_id function = fg_symbols_named(profile.symbols, "f", FG_KIND_FUNCTION);
    for (fg_context_id parent = 0; parent < DEPTH; parent++)
        fg_tree_append(&profile.tree, (fg_context){parent, function, 0});
    fg_column_add(&metric->self, DEPTH, 250);
    metric->decimals = 2;
    size_t merged;
    fg_chars text = written_text(&profile, FG_FOLDED_NO_LIMIT, &merged);
    assert_string_equal(text.items + 2 * (DEPTH - 2), "f;f 2.5\n");
    FG_RELEASE(&text);
    release(&profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_is_canonical),
        cmocka_unit_test(a_limit_is_kept_and_changes_no_total),
        cmocka_unit_test(a_million_frames_need_no_recursion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
