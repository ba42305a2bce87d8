// `report --format=suppressions`: entries for a profile's leaks, which Memcheck takes too.
#ifndef FG_CLI_NEW_SUPPRESSIONS_H
#define FG_CLI_NEW_SUPPRESSIONS_H

#include "base/output.h"
#include "profile/profile.h"

// The entries are for the classes that are lost, or for `metric` alone if it is a class.
void fg_new_suppressions_write(const fg_profile *profile, const fg_metric *metric,
                               fg_output *output);

#endif
