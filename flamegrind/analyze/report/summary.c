#include "analyze/report/summary.h"

#include "base/text.h"

void fg_summary_print(const fg_profile *profile, FILE *stream)
{
    const fg_metric *cpu = fg_profile_metric(profile, "cpu");
    char number[FG_NUMBER_SIZE];
    if (cpu)
        (void)fprintf(stream, "%s instructions\n",
                      fg_text_grouped_number(number, fg_column_sum(&cpu->self), cpu->decimals));
}
