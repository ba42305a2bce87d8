// Text, hashes and buffered output, against the C library where it can do the same.
#include "unit.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>

#include "base/hash.h"
#include "base/output.h"
#include "base/text.h"

static void random_text(char *text, size_t longest, const char *alphabet)
{
    size_t length = random_below(longest + 1);
    for (size_t i = 0; i < length; i++)
        text[i] = alphabet[random_below(strlen(alphabet))];
    text[length] = '\0';
}

TEST(comparisons_agree_with_the_c_library)
{
    for (int i = 0; i < 20000; i++) {
        char a[8], b[8];
        random_text(a, 5, "ab/");
        random_text(b, 3, "ab/");
        bool fits = strlen(b) <= strlen(a);
        assert_int_equal(fg_text_equal(a, b), !strcmp(a, b));
        assert_int_equal(fg_text_starts_with(a, b), strstr(a, b) == a);
        assert_int_equal(fg_text_ends_with(a, b), fits && !strcmp(a + strlen(a) - strlen(b), b));
        assert_ptr_equal(fg_text_base_name(a), strchr(a, '/') ? strrchr(a, '/') + 1 : a);
    }
}

TEST(globs_agree_with_fnmatch)
{
    for (int i = 0; i < 100000; i++) {
        char pattern[8], text[10];
        random_text(pattern, 6, "ab*?");
        random_text(text, 8, "aab*");
        assert_int_equal(fg_text_matches_glob(pattern, text), !fnmatch(pattern, text, 0));
    }
    assert_true(fg_text_matches_glob("operator new[]*", "operator new[](unsigned long)"));
}

TEST(frame_names_are_valid_utf8_without_controls_or_semicolons)
{
    static const char *const pairs[][2] = {
        {"", ""},
        {"a;b c", "a:b c"},
        {"\xc3\xa9 \xe2\x82\xac \xf0\x9f\x94\xa5", "\xc3\xa9 \xe2\x82\xac \xf0\x9f\x94\xa5"},
        {"\t\n\x1b\x7f", "\\x09\\x0a\\x1b\\x7f"},
        {"\xc2\x9b", "\\xc2\\x9b"},                   // a control character of Latin-1
        {"\xc0\xaf", "\\xc0\\xaf"},                   // too long a form
        {"\xe0\x80\xaf", "\\xe0\\x80\\xaf"},          // the same
        {"\xed\xa0\x80", "\\xed\\xa0\\x80"},          // a surrogate
        {"\xef\xbf\xbf", "\\xef\\xbf\\xbf"},          // not allowed in XML
        {"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"}, // past the last code
        {"\xe2\x82", "\\xe2\\x82"},                   // cut short
        {"\xe2\x82;", "\\xe2\\x82:"},
    };
    for (size_t i = 0; i < FG_COUNT_OF(pairs); i++) {
        fg_chars name = {0};
        fg_chars_append_text(&name, ";");
        fg_text_append_frame_name(&name, pairs[i][0], strlen(pairs[i][0]));
        assert_int_equal(name.items[0], ';');
        assert_string_equal(name.items + 1, pairs[i][1]);
        FG_RELEASE(&name);
    }
}

TEST(any_bytes_become_printable)
{
    for (int i = 0; i < 20000; i++) {
        size_t length = 1 + random_below(6);
        char *bytes = malloc(length); // of exactly that size, so that reading on is caught
        for (size_t k = 0; k < length; k++)
            bytes[k] = (char)random_below(256);
        fg_chars text = {0};
        fg_text_append_printable(&text, bytes, length);
        assert_int_equal(fg_text_printable_length(text.items, text.count), text.count);
        assert_in_range(text.count, length, 4 * length);
        FG_RELEASE(&text);
        free(bytes);
    }
}

TEST(numbers_have_no_trailing_zeros)
{
    static const struct {
        uint64_t value;
        unsigned decimals;
        const char *plain, *grouped;
    } rows[] = {
        {0, 0, "0", "0"},
        {0, 3, "0", "0"},
        {999, 0, "999", "999"},
        {1000, 0, "1000", "1,000"},
        {1000, 3, "1", "1"},
        {50, 4, "0.005", "0.005"},
        {123456780, 2, "1234567.8", "1,234,567.8"},
        {UINT64_MAX, 0, "18446744073709551615", "18,446,744,073,709,551,615"},
        {UINT64_MAX, 1, "1844674407370955161.5", "1,844,674,407,370,955,161.5"},
        {1, FG_MAX_DECIMALS, "0.0000000000000000001", "0.0000000000000000001"},
    };
    for (size_t i = 0; i < FG_COUNT_OF(rows); i++) {
        char text[FG_NUMBER_SIZE];
        assert_int_equal(fg_text_number(text, rows[i].value, rows[i].decimals),
                         strlen(rows[i].plain));
        assert_string_equal(text, rows[i].plain);
        fg_text_grouped_number(text, rows[i].value, rows[i].decimals);
        assert_string_equal(text, rows[i].grouped);
    }
}

TEST(adler32_follows_its_definition_in_any_pieces)
{
    static unsigned char bytes[100000];
    memset(bytes, 0xff, sizeof bytes); // the sums grow fastest
    uint32_t low = 1, high = 0;
    for (size_t i = 0; i < sizeof bytes; i++) {
        low = (low + bytes[i]) % 65521;
        high = (high + low) % 65521;
    }
    for (size_t cut = 0; cut <= sizeof bytes; cut += 12500) {
        uint32_t first = fg_hash_adler32(1, bytes, cut);
        assert_int_equal(fg_hash_adler32(first, bytes + cut, sizeof bytes - cut), high << 16 | low);
    }
    assert_int_equal(fg_hash_adler32(1, "abc", 3), 0x024d0127);
}

TEST(output_agrees_with_printf_across_buffer_ends)
{
    fg_chars got = {0}, expected = {0};
    fg_output output = fg_output_open_chars(&got);
    while (expected.count < 5 * FG_OUTPUT_BUFFER_SIZE) {
        uint64_t value = random_below(50) ? random_bits() >> random_below(64) : UINT64_MAX;
        unsigned digits = random_below(17);
        char text[64];
        fg_output_number(&output, value);
        fg_output_char(&output, ' ');
        fg_output_hex(&output, value, digits);
        fg_output_text(&output, "..");
        (void)snprintf(text, sizeof text, "%" PRIu64 " %0*" PRIx64 "..", value, (int)digits, value);
        fg_chars_append_text(&expected, text);
    }
    fg_output_bytes(&output, expected.items, expected.count);
    assert_int_equal(fg_output_close(&output), 0);
    assert_int_equal(got.count, 2 * expected.count);
    assert_memory_equal(got.items, expected.items, expected.count);
    assert_memory_equal(got.items + expected.count, expected.items, expected.count);
    FG_RELEASE(&got);
    FG_RELEASE(&expected);
}

static int fail_second_call(void *calls, const char *bytes, size_t length)
{
    (void)bytes, (void)length;
    return ++*(int *)calls == 2 ? ENOSPC : 0;
}

TEST(output_keeps_its_first_error)
{
    int calls = 0;
    fg_output output = fg_output_open(fail_second_call, &calls);
    for (int i = 0; i < 4 * FG_OUTPUT_BUFFER_SIZE; i++)
        fg_output_char(&output, 'x');
    assert_int_equal(fg_output_close(&output), ENOSPC);
    assert_int_equal(calls, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comparisons_agree_with_the_c_library),
        cmocka_unit_test(globs_agree_with_fnmatch),
        cmocka_unit_test(frame_names_are_valid_utf8_without_controls_or_semicolons),
        cmocka_unit_test(any_bytes_become_printable),
        cmocka_unit_test(numbers_have_no_trailing_zeros),
        cmocka_unit_test(adler32_follows_its_definition_in_any_pieces),
        cmocka_unit_test(output_agrees_with_printf_across_buffer_ends),
        cmocka_unit_test(output_keeps_its_first_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
