// Numbers as text, for people and for other programs.
#ifndef FG_REPORT_NUMBERS_H
#define FG_REPORT_NUMBERS_H

#include "base/percent.h"
#include "report/table.h"

// Returned by value, so that `fg_numbers_bytes(n).text` can be an argument.
typedef struct {
    char text[48];
} fg_numeral;

// With commas and signs: "1,024", "12.50%", "+300". An unknown cell is "-".
fg_numeral fg_numbers_for_people(fg_cell cell);

// A JSON number or truth value, or "" if there is none.
fg_numeral fg_numbers_for_programs(fg_cell cell);

fg_numeral fg_numbers_amount(const fg_metric *metric, uint64_t value); // `metric` may be NULL
fg_numeral fg_numbers_bytes(uint64_t bytes);                           // "11.8 MiB"

#endif
