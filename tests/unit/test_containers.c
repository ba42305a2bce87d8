// The containers of base/, each against a plain array.
#include "unit.h"

#include "base/map.h"
#include "base/sort.h"
#include "base/strings.h"

TEST(an_array_keeps_its_items_and_clears_new_ones)
{
    fg_ids ids = {0};
    for (uint32_t i = 0; i < 1000; i++)
        FG_PUSH(&ids, i + 1);
    assert_int_equal(FG_LAST(&ids), 1000);
    FG_RESIZE(&ids, 10);
    FG_RESIZE(&ids, 5000);
    for (uint32_t i = 0; i < 5000; i++)
        assert_int_equal(ids.items[i], i < 10 ? i + 1 : 0);
    FG_RELEASE(&ids);
    assert_true(!ids.items && !ids.count && !ids.capacity);
}

TEST(chars_end_in_a_nul_at_every_length)
{
    fg_chars chars = {0};
    fg_chars_append(&chars, NULL, 0);
    assert_string_equal(chars.items, "");
    for (size_t length = 1; length < 300; length++) {
        fg_chars_append_text(&chars, "x");
        assert_int_equal(strlen(chars.items), length);
        assert_int_equal(chars.count, length);
    }
    FG_RELEASE(&chars);
}

static void exercise_map(size_t key_count, unsigned shift)
{
    uint32_t *model = calloc(key_count, sizeof *model);
    size_t count = 0;
    fg_map map = {0};
    for (int step = 0; step < 50000; step++) {
        uint64_t key = random_below(key_count);
        uint32_t value = random_below(3) ? 1 + random_below(1000) : 0;
        assert_int_equal(fg_map_get(&map, key << shift), model[key]);
        if (value)
            fg_map_set(&map, key << shift, value);
        else
            fg_map_remove(&map, key << shift);
        count += (size_t)(value != 0) - (model[key] != 0);
        model[key] = value;
        assert_int_equal(map.count, count);
    }
    assert_in_range(map.capacity, count, 4 * key_count + 16);
    fg_map_release(&map);
    free(model);
}

TEST(a_map_agrees_with_an_array)
{
    exercise_map(12, 0); // runs often wrap round the end of so small a table
    exercise_map(100, 4);
    exercise_map(5000, 48);
}

TEST(an_index_finds_every_id_of_a_shared_hash)
{
    enum { IDS = 900, HASHES = 9 };
    fg_index index = {0};
    fg_index_probe probe = fg_index_start(0);
    assert_int_equal(fg_index_next(&index, &probe), 0);
    for (uint32_t id = 1; id <= IDS; id++)
        fg_index_add(&index, UINT32_MAX - id % HASHES, id);
    for (uint32_t hash = 0; hash <= HASHES; hash++) {
        size_t found = 0;
        probe = fg_index_start(UINT32_MAX - hash);
        for (uint32_t id; (id = fg_index_next(&index, &probe)); found++)
            assert_int_equal(id % HASHES, hash);
        assert_int_equal(found, hash < HASHES ? IDS / HASHES : 0);
    }
    fg_index_release(&index);
}

TEST(equal_strings_have_one_id_and_never_move)
{
    fg_strings strings = {0};
    assert_int_equal(fg_strings_intern_text(&strings, ""), 0);
    const char *first = fg_strings_get(&strings, fg_strings_intern_text(&strings, "0")).text;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < 30000; i++) {
            char text[16];
            (void)snprintf(text, sizeof text, "%u", i);
            assert_int_equal(fg_strings_intern_text(&strings, text), i + 1);
            assert_string_equal(fg_strings_get(&strings, i + 1).text, text);
        }
    }
    assert_int_equal(fg_strings_count(&strings), 30001);
    assert_ptr_equal(fg_strings_get(&strings, 1).text, first);
    fg_strings_release(&strings);
}

TEST(strings_may_be_long_and_hold_nuls)
{
    static const char zeros[200000];
    const size_t lengths[] = {1, 2, 65530, 65535, 65536, sizeof zeros};
    fg_strings strings = {0};
    for (size_t i = 0; i < FG_COUNT_OF(lengths); i++)
        assert_int_equal(fg_strings_intern(&strings, zeros, lengths[i]), i + 1);
    for (uint32_t i = 0; i < FG_COUNT_OF(lengths); i++) {
        fg_string string = fg_strings_get(&strings, i + 1);
        assert_int_equal(string.length, lengths[i]);
        assert_memory_equal(string.text, zeros, string.length);
        assert_int_equal(string.text[string.length], 0);
    }
    fg_strings_release(&strings);
}

static int by_key(const void *data, uint32_t a, uint32_t b)
{
    const uint32_t *keys = data;
    return FG_ORDER(keys[a], keys[b]);
}

TEST(sorting_is_stable_at_every_length)
{
    enum { LONGEST = 300, KEYS = 20 };
    for (uint32_t count = 0; count <= LONGEST; count++) {
        uint32_t keys[LONGEST], ids[LONGEST], place = 0;
        for (uint32_t id = 0; id < count; id++) {
            keys[id] = random_below(KEYS);
            ids[id] = id;
        }
        fg_sort_ids(ids, count, by_key, keys);
        for (uint32_t key = 0; key < KEYS; key++)
            for (uint32_t id = 0; id < count; id++)
                if (keys[id] == key)
                    assert_int_equal(ids[place++], id);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_array_keeps_its_items_and_clears_new_ones),
        cmocka_unit_test(chars_end_in_a_nul_at_every_length),
        cmocka_unit_test(a_map_agrees_with_an_array),
        cmocka_unit_test(an_index_finds_every_id_of_a_shared_hash),
        cmocka_unit_test(equal_strings_have_one_id_and_never_move),
        cmocka_unit_test(strings_may_be_long_and_hold_nuls),
        cmocka_unit_test(sorting_is_stable_at_every_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
