// Interned strings: equal text has one id, and its bytes never move. All zeros is an empty pool.
#ifndef FG_BASE_STRINGS_H
#define FG_BASE_STRINGS_H

#include "base/array.h"
#include "base/index.h"

typedef uint32_t fg_string_id; // 0 is ""

typedef struct {
    const char *text; // NUL-terminated
    size_t length;
} fg_string;

typedef struct {
    FG_ARRAY(fg_string) rows; // by id - 1
    fg_index index;
    FG_ARRAY(char *) chunks;
    char *spare;
    size_t spare_size;
} fg_strings;

fg_string_id fg_strings_intern(fg_strings *strings, const char *bytes, size_t length);
fg_string_id fg_strings_intern_text(fg_strings *strings, const char *text);
bool fg_strings_has(const fg_strings *strings, const char *text);
void fg_strings_release(fg_strings *strings);

static inline fg_string fg_strings_get(const fg_strings *strings, fg_string_id id)
{
    return id ? strings->rows.items[id - 1] : (fg_string){"", 0};
}

// One more than the highest id.
static inline size_t fg_strings_count(const fg_strings *strings)
{
    return strings->rows.count + 1;
}

#endif
