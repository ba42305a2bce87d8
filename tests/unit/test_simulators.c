// The cache and the branch predictor, against plain models of them.
#include "unit.h"

#include "track/simulate/cache.h"
#include "track/simulate/predictor.h"

enum { MODEL_LINES = 512 };

// A line is present if fewer than `ways` others of its set have been used since.
static bool model_misses(uint64_t *last_uses, fg_cache_geometry geometry, size_t line)
{
    static uint64_t now;
    size_t sets = geometry.size / geometry.ways / geometry.line_size, newer = 0;
    for (size_t other = line % sets; other < MODEL_LINES; other += sets)
        newer += last_uses[other] > last_uses[line];
    bool misses = !last_uses[line] || newer >= geometry.ways;
    last_uses[line] = ++now;
    return misses;
}

TEST(cache_keeps_the_latest_lines_of_each_set)
{
    static const fg_cache_geometry geometries[] = {
        {16, 1, 16}, {1024, 1, 32}, {1536, 3, 64}, {4096, 8, 64}, {2560, 20, 128}};
    for (size_t i = 0; i < FG_COUNT_OF(geometries); i++) {
        fg_cache_geometry geometry = geometries[i];
        uint64_t last_uses[MODEL_LINES] = {0};
        fg_cache cache;
        fg_cache_init(&cache, geometry);
        for (int turn = 0; turn < 20000; turn++) {
            size_t address = random_below(3 * (size_t)geometry.size);
            unsigned size = 1 + random_below(geometry.line_size);
            size_t last = address + size - 1;
            bool misses = model_misses(last_uses, geometry, address / geometry.line_size);
            misses |= model_misses(last_uses, geometry, last / geometry.line_size);
            assert_int_equal(fg_cache_misses(&cache, address, size), misses);
            assert_int_equal(*fg_cache_set(&cache, last), fg_cache_line(&cache, last));
        }
        fg_cache_release(&cache);
    }
}

TEST(geometry_is_read)
{
    fg_cache_geometry geometry;
    assert_null(fg_cache_parse_geometry("49152,12,64", &geometry));
    assert_memory_equal(&geometry, (&(fg_cache_geometry){49152, 12, 64}), sizeof geometry);
    assert_null(fg_cache_parse_geometry("1073741824,1,16", &geometry));
}

TEST(bad_geometry_gets_its_reason)
{
    static const char *const cases[][2] = {
        {"", "three numbers"},
        {"32768,8", "three numbers"},
        {"32768,8,64,", "three numbers"},
        {"32K,8,64", "three numbers"},
        {"32768,0,64", "three numbers"},
        {"-32768,8,64", "three numbers"},
        {"18446744073709584384,8,64", "at most"},
        {"32768,8,48", "line size must"},
        {"32768,8,8", "line size must"},
        {"256,8,64", "at least the ways"},
        {"32768,67108864,64", "at least the ways"},
        {"49152,8,64", "number of sets"},
        {"32769,8,64", "number of sets"},
    };
    fg_cache_geometry geometry;
    for (size_t i = 0; i < FG_COUNT_OF(cases); i++) {
        const char *problem = fg_cache_parse_geometry(cases[i][0], &geometry);
        assert_true(problem && strstr(problem, cases[i][1]));
    }
}

TEST(counter_saturates_at_two_bits)
{
    uint8_t counter = 0;
    int level = 0;
    for (int turn = 0; turn < 1000; turn++) {
        bool is_taken = random_below(2);
        assert_int_equal(counter == is_taken, level == 3 * is_taken);
        assert_int_equal(fg_predictor_train(&counter, is_taken), (level >= 2) != is_taken);
        level = is_taken ? FG_MIN(level + 1, 3) : FG_MAX(level - 1, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cache_keeps_the_latest_lines_of_each_set),
        cmocka_unit_test(geometry_is_read),
        cmocka_unit_test(bad_geometry_gets_its_reason),
        cmocka_unit_test(counter_saturates_at_two_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
