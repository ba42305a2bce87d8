// Finds the tool's own metrics among those of a profile, which can have any.
#ifndef FG_PROFILE_KNOWN_METRICS_H
#define FG_PROFILE_KNOWN_METRICS_H

#include "base/text.h"
#include "profile/profile.h"

// NULL if the profile does not have it.
static inline fg_metric *fg_known_metrics_find(const fg_profile *profile, fg_known_metric metric)
{
    return fg_profile_metric(profile, fg_metric_definitions[metric].name);
}

// FG_KNOWN_METRICS if the tool has no metric of that name.
static inline fg_known_metric fg_known_metrics_named(const char *name)
{
    fg_known_metric metric = 0;
    while (metric < FG_KNOWN_METRICS && !fg_text_equal(name, fg_metric_definitions[metric].name))
        metric++;
    return metric;
}

#endif
