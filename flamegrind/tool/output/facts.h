// Records in a profile what was run, how, and from which sources.
#ifndef FG_TOOL_FACTS_H
#define FG_TOOL_FACTS_H

#include "profile/profile.h"

// Before the program starts.
void fg_facts_init(void);

void fg_facts_add(fg_profile *profile);

// Appends a word so that a shell would read it back.
void fg_facts_append_quoted(fg_chars *out, const char *word);

#endif
