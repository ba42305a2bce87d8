// The opening of a report: every total, with the rates that follow from them.
#ifndef FG_REPORT_OVERVIEW_H
#define FG_REPORT_OVERVIEW_H

#include "report/document.h"

// The title, the command and the warnings. `name` stands in for a missing command.
void fg_overview_write_title(fg_document *document, const char *kind, const char *name);

// The totals of all metrics, or for people of `only`, if that is given.
void fg_overview_write_totals(fg_document *document, const fg_metric *only);

// Whether the metric is among the totals that people see first.
bool fg_overview_is_headline(const fg_document *document, const fg_metric *metric);

// The total of one of the tool's metrics, or 0 if the profile does not have it.
uint64_t fg_overview_total(const fg_profile *profile, fg_known_metric metric);

// All instructions that ran, if there were more than the profile has. Otherwise 0.
uint64_t fg_overview_instructions_run(const fg_profile *profile);

#endif
