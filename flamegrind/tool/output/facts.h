// Records in a profile what was run, and how.
#ifndef FG_TOOL_FACTS_H
#define FG_TOOL_FACTS_H

#include "tool/hooks.h"

extern const fg_hooks fg_facts_hooks;

// Appends a word so that a shell would read it back.
void fg_facts_append_quoted(fg_chars *out, const char *word);

#endif
