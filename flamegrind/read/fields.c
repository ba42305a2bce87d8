#include "read/fields.h"

#include <ctype.h>
#include <stdlib.h>

uint32_t fg_fields_fail(fg_fields *fields, const char *fault)
{
    if (!fields->fault)
        fields->fault = fault;
    fields->next = fields->end + 1;
    return 0;
}

uint64_t fg_fields_number(fg_fields *fields)
{
    if (!fg_fields_remain(fields))
        return fg_fields_fail(fields, "a field is missing");
    const char *next = fields->next;
    uint64_t number = 0;
    for (unsigned digit; (digit = (unsigned)(*next - '0')) <= 9; next++)
        if (__builtin_mul_overflow(number, 10U, &number) ||
            __builtin_add_overflow(number, digit, &number))
            return fg_fields_fail(fields, "a number does not fit in 64 bits");
    if (next == fields->next || (*next != '\t' && next != fields->end))
        return fg_fields_fail(fields, "a field is not a number");
    fields->next = next + 1;
    return number;
}

uint32_t fg_fields_index(fg_fields *fields, size_t limit)
{
    uint64_t number = fg_fields_number(fields);
    return number < limit ? (uint32_t)number : fg_fields_fail(fields, "a number is out of range");
}

void fg_fields_text(fg_fields *fields, fg_chars *text)
{
    text->count = 0;
    fg_chars_append(text, "", 0);
    while (fg_fields_remain(fields)) {
        const char *stop = fields->next;
        while (stop < fields->end && *stop != '\t' && *stop != '\\')
            stop++;
        fg_chars_append(text, fields->next, (size_t)(stop - fields->next));
        fields->next = stop + 1;
        if (*stop != '\\')
            return;
        if (stop[1] != 'x' || !isxdigit((unsigned char)stop[2]) ||
            !isxdigit((unsigned char)stop[3])) {
            fg_fields_fail(fields, "a backslash does not start \\xNN");
            return;
        }
        char byte = (char)strtoul((char[]){stop[2], stop[3], '\0'}, NULL, 16);
        fg_chars_append(text, &byte, 1);
        fields->next = stop + 4;
    }
}
