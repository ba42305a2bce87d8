#include "config.h"

#include "cli/suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 40 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t costs[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t cost = i + j;
            if (i && j) {
                cost = FG_MIN(costs[i - 1][j], costs[i][j - 1]) + 1;
                cost = FG_MIN(cost, costs[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = FG_MIN(cost, costs[i - 2][j - 2] + 1);
            costs[i][j] = cost;
        }
    }
    return costs[a_length][b_length];
}

fg_suggestion fg_suggest_start(const char *typed, size_t length)
{
    return (fg_suggestion){typed, length, NULL, SIZE_MAX};
}

void fg_suggest_offer(fg_suggestion *suggestion, const char *word)
{
    size_t length = strlen(word), typed_length = suggestion->length;
    if (length > LONGEST_WORD || typed_length > LONGEST_WORD)
        return;
    size_t distance = edit_distance(suggestion->typed, typed_length, word, length);
    bool is_part = typed_length >= 3 && memmem(word, length, suggestion->typed, typed_length);
    bool is_close = is_part || distance <= FG_MAX(FG_MAX(length, typed_length) / 3, 1);
    if (is_close && distance < suggestion->distance) {
        suggestion->best = word;
        suggestion->distance = distance;
    }
}
