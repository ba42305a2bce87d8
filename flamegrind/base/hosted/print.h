// Messages on standard error. Each is one line, in which control characters are written as \xNN.
#ifndef FG_BASE_PRINT_H
#define FG_BASE_PRINT_H

#include "base/hosted/messages.h"

enum { FG_EXIT_SUCCESS, FG_EXIT_REGRESSION, FG_EXIT_ERROR };

// Returns FG_EXIT_ERROR.
int fg_print_error(const char *format, ...) FG_PRINTF(1);
void fg_print_warning(const char *format, ...) FG_PRINTF(1);
void fg_print_note(const char *format, ...) FG_PRINTF(1);

// From now on only errors are printed.
void fg_print_be_quiet(void);

// Prints the warnings and the error, and empties `messages`. Returns false if there was an error.
bool fg_print_messages(fg_messages *messages);

#endif
