#include "tool/simulate.h"

const fg_option fg_simulate_options[] = {{0}};

void fg_simulate_init(void)
{
}

fg_metric_set fg_simulate_metrics(void)
{
    return 0;
}

void fg_simulate_statement(IRSB *out, const IRSB *in, Int index, fg_place place)
{
    (void)out, (void)in, (void)index, (void)place;
}

void fg_simulate_finish(fg_profile *profile)
{
    (void)profile;
}
