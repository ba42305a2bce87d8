// The few lines that end `flamegrind run`: the top CPU and allocation hot spots, each at the
// user's own line.
#ifndef FG_REPORT_SUMMARY_H
#define FG_REPORT_SUMMARY_H

#include "profile/profile.h"

#include <stdio.h>

// Prints at most ten lines, and two more for each option of docs/bytes.md. They are fitted and
// coloured if the stream is a terminal. The profile's warnings are not among them: the tool has
// just printed those. Returns whether it suggested a next step.
bool fg_summary_print(const fg_profile *profile, FILE *stream);

#endif
