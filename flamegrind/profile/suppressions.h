// The leak entries of Memcheck's suppression files.
#ifndef FG_PROFILE_SUPPRESSIONS_H
#define FG_PROFILE_SUPPRESSIONS_H

#include "base/strings.h"
#include "profile/metrics.h"

// Memcheck's words for the metrics from FG_DEFINITELY_LOST on. Bit i of a set of kinds is kind i.
enum { FG_LEAK_KINDS = 4, FG_ALL_LEAK_KINDS = (1 << FG_LEAK_KINDS) - 1 };
extern const char *const fg_leak_kind_names[FG_LEAK_KINDS];

#define FG_LEAK_KINDS_SYNTAX "all, none, or a list from definite,indirect,possible,reachable"

bool fg_suppressions_parse_kinds(const char *text, unsigned *kinds);

typedef enum { FG_RULE_FUNCTION, FG_RULE_OBJECT, FG_RULE_SOURCE, FG_RULE_ANY_FRAMES } fg_rule_kind;

// One line of an entry's stack.
typedef struct {
    fg_rule_kind kind;
    const char *glob;
    uint32_t line; // of a source file, or 0 for any
} fg_frame_rule;

typedef struct {
    const char *name, *file;
    size_t line; // of its name
    unsigned kinds;
    size_t first_rule, rule_count; // from the allocator outwards
} fg_suppression;

// All zeros has no entries.
typedef struct {
    FG_ARRAY(fg_suppression) entries;
    FG_ARRAY(fg_frame_rule) rules;
    fg_strings texts;
} fg_suppressions;

// Adds a file's leak entries, and passes over the others. If the text is malformed, it appends
// "line N: ..." to `problem` and returns false.
bool fg_suppressions_parse(fg_suppressions *set, const char *file, const char *text, size_t length,
                           fg_chars *problem);
void fg_suppressions_release(fg_suppressions *set);

#endif
