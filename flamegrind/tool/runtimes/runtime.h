// What the tool must know of a language's runtime. Each is one file, and a row in runtimes.c.
#ifndef FG_TOOL_RUNTIMES_RUNTIME_H
#define FG_TOOL_RUNTIMES_RUNTIME_H

#include "tool/code/routines.h"

// Where a script is, in one of the interpreter's frames.
typedef struct {
    fg_function_id function;
    uint32_t line; // 0: it stays on the line that it was on
    Addr line_end; // positions from the present one up to this are on the same line
} fg_script_place;

// How to read an interpreter's frames. `state` is whatever it wants to keep for one call of its
// loop, and a position is the address of a bytecode.
typedef struct {
    Addr (*top)(Addr state);
    Addr (*caller)(Addr frame);
    // `position` is 0 if only the frame can tell. False for a frame that is not to be shown.
    bool (*describe)(Addr frame, Addr position, fg_script_place *place);
} fg_interpreter;

// The block that is being translated, at one of its statements or, past the last, at the
// indirect jump or the return that ends it.
typedef struct {
    IRSB *out;
    const IRSB *in;
    Int index;
    const fg_routine *routine;
} fg_runtime_site;

// All but the first and the last may be NULL.
typedef struct {
    // Whether the object holds this runtime. If so, its code is shown to the next two.
    bool (*recognize)(fg_mapped_object *object);
    // Emit code before a routine's first instruction, and after a statement. Generated code is
    // shown too.
    void (*at_entry)(IRSB *ir, const fg_routine *routine);
    void (*at_statement)(const fg_runtime_site *site);
    // Turns a name in the perf map into a function. False leaves the name as it is.
    bool (*name_generated)(const char *name, fg_code *code);
    // For a runtime whose perf map comes too late: may say what generated code is.
    void (*find_unlisted)(Addr address, fg_routine *routine);
    // The traits of a symbol that is no frame, but a stub. 0 for any other.
    unsigned (*stub_traits)(const char *symbol);
    void (*measure)(fg_export_extras *extras); // as in fg_hooks
    void (*complete)(fg_profile *profile); // adds facts and warnings, once it has been recognized
} fg_language_runtime;

extern const fg_language_runtime fg_cpython, fg_erlang, fg_go, fg_java, fg_nodejs, fg_php;

#endif
