// The fields of one row of a profile, read from left to right.
#ifndef FG_READ_FIELDS_H
#define FG_READ_FIELDS_H

#include "base/strings.h"

// After a fault every field reads as 0 or "", so a row is checked once, at its end.
typedef struct {
    const char *next; // past `end` when no field is left
    const char *end;  // where there is a NUL
    const char *fault;
} fg_fields;

static inline fg_fields fg_fields_start(fg_string line)
{
    return (fg_fields){line.text, line.text + line.length, NULL};
}

static inline bool fg_fields_remain(const fg_fields *fields)
{
    return fields->next <= fields->end;
}

// Keeps the first fault, and returns 0.
uint32_t fg_fields_fail(fg_fields *fields, const char *fault);

uint64_t fg_fields_number(fg_fields *fields);

// A number below `limit`.
uint32_t fg_fields_index(fg_fields *fields, size_t limit);

// Replaces the contents of `text` by the field, unescaped. Editors drop empty fields from the ends
// of lines, so a missing one is empty.
void fg_fields_text(fg_fields *fields, fg_chars *text);

#endif
