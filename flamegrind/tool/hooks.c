#include "tool/hooks.h"

const fg_hooks *fg_hooks_registered[FG_MOST_PARTS + 1];

void fg_hooks_register(const fg_hooks *hooks)
{
    static size_t count;
    FG_ASSERT(count < FG_MOST_PARTS);
    fg_hooks_registered[count++] = hooks;
}

fg_metric_set fg_hooks_metrics(void)
{
    fg_metric_set metrics = fg_metrics_recorded_with(NULL);
    for (const fg_hooks **part = fg_hooks_registered; *part; part++)
        metrics |= (*part)->metrics ? (*part)->metrics() : 0;
    return metrics;
}
