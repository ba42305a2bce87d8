// Where the tool and the Valgrind that it was built against are. Functions print their own errors.
#ifndef FG_RUN_INSTALLATION_H
#define FG_RUN_INSTALLATION_H

#include "base/host.h"

// The folder for VALGRIND_LIB, to be released, or NULL.
char *fg_installation_tool_folder(void);

// Whether that Valgrind is still there, in the same version.
bool fg_installation_check_valgrind(void);

#endif
