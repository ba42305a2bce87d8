#include "tool/waits.h"

const fg_option fg_waits_options[] = {{0}};

fg_metric_set fg_waits_metrics(void)
{
    return 0;
}

void fg_waits_begin(ThreadId tid, UInt number)
{
    (void)tid, (void)number;
}

void fg_waits_end(ThreadId tid)
{
    (void)tid;
}

void fg_waits_flush(void)
{
}

void fg_waits_zero(ThreadId survivor)
{
    (void)survivor;
}
