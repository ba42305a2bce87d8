// The profile's tables and tree, and the text that it is written as.
#include "unit.h"

#include "base/hash.h"
#include "profile/write.h"

static fg_string_id text_id(fg_symbols *symbols, const char *text)
{
    return fg_strings_intern_text(&symbols->strings, text);
}

TEST(a_function_is_its_name_kind_object_and_file)
{
    fg_symbols *symbols = fg_symbols_create();
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t bits = 0; bits < 16; bits++) {
            fg_function function = {.name = text_id(symbols, bits & 1 ? "f" : "g"),
                                    .kind = bits & 2 ? FG_KIND_INLINED : FG_KIND_FUNCTION,
                                    .object = bits >> 2 & 1,
                                    .file = bits >> 3,
                                    .line = pass,
                                    .offset = bits >> 3 ? pass : 0};
            assert_int_equal(fg_symbols_function(symbols, function), bits + 1);
        }
    }
    fg_function namesake = {.name = text_id(symbols, "f"), .object = 1, .offset = 64};
    assert_int_equal(fg_symbols_function(symbols, namesake), 17); // with no file, by its offset
    fg_function_id named = fg_symbols_named(symbols, "[a;b]", FG_KIND_LABEL);
    assert_string_equal(fg_symbols_name(symbols, named), "[a:b]");
    fg_symbols_destroy(symbols);
}

TEST(what_is_not_known_is_row_zero)
{
    fg_symbols *symbols = fg_symbols_create();
    assert_int_equal(fg_symbols_object(symbols, (fg_object){0}), 0);
    assert_int_equal(fg_symbols_file(symbols, (fg_file){0}), 0);
    assert_int_equal(fg_symbols_location(symbols, 0, 12), 0);
    assert_int_equal(fg_symbols_location(symbols, 1, 12), 1);
    assert_int_equal(fg_symbols_location(symbols, 12, 1), 2);
    assert_int_equal(fg_symbols_location(symbols, 1, 12), 1);
    assert_int_equal(fg_symbols_object(symbols, (fg_object){1, 2, 0, {0}}), 1);
    assert_int_equal(fg_symbols_object(symbols, (fg_object){1, 3, 0, {0}}), 2);
    assert_int_equal(fg_symbols_object(symbols, (fg_object){1, 2, 99, {0}}), 1);
    fg_symbols_destroy(symbols);
}

static fg_context_id first_equal_row(const fg_tree *tree, fg_context context)
{
    for (fg_context_id id = 1; id < tree->contexts.count; id++)
        if (!memcmp(&tree->contexts.items[id], &context, sizeof context))
            return id;
    return 0;
}

TEST(the_tree_finds_the_first_equal_row)
{
    fg_tree tree;
    fg_tree_init(&tree);
    for (int step = 0; step < 4000; step++) {
        size_t count = tree.contexts.count;
        fg_context_id parent = random_below(random_below(2) ? count : FG_MIN(count, 2));
        fg_context context = {parent, 1 + random_below(100), random_below(3)};
        fg_context_id known = first_equal_row(&tree, context);
        switch (random_below(3)) {
        case 0:
            assert_int_equal(fg_tree_append(&tree, context), count);
            break;
        case 1:
            assert_int_equal(fg_tree_find(&tree, context), known);
            break;
        default:
            assert_int_equal(fg_tree_intern(&tree, context), known ? known : count);
        }
    }
    fg_tree_release(&tree);
}

TEST(totals_add_up_descendants)
{
    enum { ROWS = 300 };
    fg_profile profile;
    fg_profile_init(&profile, fg_symbols_create());
    fg_metric *metric = fg_profile_add_metric(&profile, &fg_metric_definitions[FG_CPU]);
    uint64_t expected[ROWS] = {0};
    for (uint32_t id = 1; id < ROWS; id++) {
        uint64_t value = id < ROWS - 20 ? random_below(3) : 0; // the column ends early
        fg_tree_append(&profile.tree, (fg_context){random_below(id), 1, 0});
        fg_column_add(&metric->self, id, value);
        for (fg_context_id row = id; row; row = profile.tree.contexts.items[row].parent)
            expected[row] += value;
        expected[0] += value;
    }
    uint64_t *totals = fg_profile_totals(&profile, metric);
    assert_memory_equal(totals, expected, sizeof expected);
    fg_host_release(totals);
    fg_symbols_destroy(profile.symbols);
    fg_profile_release(&profile);
}

TEST(every_metric_has_a_name_of_its_own)
{
    fg_profile profile;
    fg_profile_init(&profile, fg_symbols_create());
    for (size_t i = 0; i < FG_KNOWN_METRICS; i++) {
        const fg_metric_definition *definition = &fg_metric_definitions[i];
        assert_true(*definition->name && *definition->unit && *definition->description);
        assert_null(fg_profile_metric(&profile, definition->name));
        fg_metric *added = fg_profile_add_metric(&profile, definition);
        assert_ptr_equal(fg_profile_metric(&profile, definition->name), added);
    }
    fg_symbols_destroy(profile.symbols);
    fg_profile_release(&profile);
}

static void fill_example(fg_profile *profile)
{
    fg_symbols *symbols = profile->symbols;
    fg_profile_set_fact(profile, "command", "replaced");
    fg_profile_set_fact(profile, "command", "a\tb\\c@\xff\xc3\xa9");
    fg_profile_warn(profile, "@end");
    fg_profile_warn(profile, "@end");
    fg_profile_add_metric(profile,
                          &(fg_metric_definition){"cpu", "instructions", 0, "Run", 0, NULL});
    unsigned flags = FG_METRIC_DETAIL | FG_METRIC_HEAP;
    fg_profile_add_metric(profile,
                          &(fg_metric_definition){"alloc", "bytes", flags, "Asked", 0, NULL});
    fg_metric *cpu = fg_profile_metric(profile, "cpu"),
              *alloc = fg_profile_metric(profile, "alloc");

    fg_symbols_object(symbols,
                      (fg_object){text_id(symbols, "/demo"), text_id(symbols, "5d"), 17, {0}});
    fg_symbols_file(symbols, (fg_file){text_id(symbols, "demo.c"), 27, 210});
    fg_symbols_location(symbols, 1, 4);
    fg_symbols_function(
        symbols, (fg_function){text_id(symbols, "main"), FG_KIND_FUNCTION, 1, 1, 3, 44, 0, 0});
    fg_symbols_named(symbols, "malloc", FG_KIND_ALLOCATOR);

    fg_column_add(&cpu->self, fg_tree_append(&profile->tree, (fg_context){0, 1, 0}), 30);
    fg_column_add(&alloc->self, fg_tree_append(&profile->tree, (fg_context){1, 2, 1}), UINT64_MAX);
    fg_tree_append(&profile->tree, (fg_context){1, 1, 0});
    fg_column_add(&cpu->by_line, fg_profile_line(profile, (fg_line){1, 1}), 10);
    fg_column_add(&cpu->by_line, fg_profile_line(profile, (fg_line){1, 1}), 20);
    FG_PUSH(&profile->holdings, (fg_holding){2, 60});
    FG_PUSH(&profile->timeline, (fg_heap_point){30, 64, true, 0, 1});
}

TEST(a_profile_is_written_as_the_format_says)
{
    static const char body[] = "flamegrind profile 1\n"
                               "@facts\ncommand\ta\\x09b\\x5cc@\\xff\xc3\xa9\n"
                               "@warnings\n\\x40end\n"
                               "@metrics\ncpu\tinstructions\t30\t0\t\tRun\n"
                               "alloc\tbytes\t18446744073709551615\t0\tdetail,heap\tAsked\n"
                               "@objects\n/demo\t5d\t17\n"
                               "@files\ndemo.c\t210\t27\n"
                               "@locations\n1\t4\n"
                               "@functions\nmain\tfunction\t1\t44\t1\t3\n"
                               "malloc\tallocator\t0\t0\t0\t0\n"
                               "@contexts\n0\t1\t0\t30\n1\t2\t1\t0\t18446744073709551615\n1\t1\t0\n"
                               "@lines\n1\t1\t30\n"
                               "@timeline\n30\t64\t1\t2\t60\n";
    char expected[sizeof body + 20];
    (void)snprintf(expected, sizeof expected, "%s@end\t%u\n", body,
                   fg_hash_adler32(1, body, strlen(body)));

    fg_profile profile;
    fg_profile_init(&profile, fg_symbols_create());
    fill_example(&profile);
    fg_chars text = {0};
    fg_output output = fg_output_open_chars(&text);
    fg_write_profile(&profile, &output);
    assert_int_equal(fg_output_close(&output), 0);
    assert_string_equal(text.items, expected);
    FG_RELEASE(&text);
    fg_symbols_destroy(profile.symbols);
    fg_profile_release(&profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_is_its_name_kind_object_and_file),
        cmocka_unit_test(what_is_not_known_is_row_zero),
        cmocka_unit_test(the_tree_finds_the_first_equal_row),
        cmocka_unit_test(totals_add_up_descendants),
        cmocka_unit_test(every_metric_has_a_name_of_its_own),
        cmocka_unit_test(a_profile_is_written_as_the_format_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
