// Takes the place of Valgrind's two readers of DWARF, through the linker's --wrap. They are slow,
// and some releases end the run on debug info that compilers write by default. Symbols and unwind
// tables are read elsewhere. The callers clean up the arguments, so none need be declared.
#include "tool/compat.h"

void __wrap_vgModuleLocal_read_debuginfo_dwarf3(void);
void __wrap_vgModuleLocal_new_dwarf3_reader(void);

// Lines.
void __wrap_vgModuleLocal_read_debuginfo_dwarf3(void)
{
}

// Inlined calls and variables.
void __wrap_vgModuleLocal_new_dwarf3_reader(void)
{
}
