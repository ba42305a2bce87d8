// The executables and libraries whose code has run, by the addresses that they are mapped at.
#ifndef FG_TOOL_OBJECTS_H
#define FG_TOOL_OBJECTS_H

#include "profile/profile.h"
#include "tool/code/elf.h"
#include "tool/hooks.h"

// Lives until its code is unmapped.
typedef struct {
    fg_elf elf;
    fg_object_id id;
    const DebugInfo *info; // NULL if Valgrind could not read the object
    fg_extra_symbols extras;
    fg_map routines;   // for routines.c: an index, by start address
    fg_map inlining;   // for places.c: the same
    unsigned runtimes; // for runtimes/: those that it holds, once it has been examined
    bool is_examined;
    fg_function_id interpreter_loop; // its cost is a script's, so it has no lines of its own
    bool lacks_debug_info;
    bool is_the_systems; // it lies where a distribution's packages go
} fg_mapped_object;

// NULL for generated code.
fg_mapped_object *fg_objects_find(Addr address);

// Forgets the objects with code in a range. Returns whether there were any.
bool fg_objects_forget(Addr start, SizeT size);

extern const fg_hooks fg_objects_hooks;

#endif
