// The verdicts of `check` as JUnit XML, with a test case for each.
#ifndef FG_CLI_JUNIT_H
#define FG_CLI_JUNIT_H

#include "report/gate.h"

void fg_junit_write(const fg_profile *profile, const fg_gate_results *results, fg_output *output);

#endif
