// What the tool must know of a language's runtime. Each is one file, and a row in runtimes.c.
#ifndef FG_TOOL_RUNTIMES_RUNTIME_H
#define FG_TOOL_RUNTIMES_RUNTIME_H

#include "tool/arch.h"
#include "tool/code/routines.h"
#include "tool/ir/statements.h"

// The block that is being translated, at one of its statements or, past the last, at the
// indirect jump or the return that ends it.
typedef struct {
    IRSB *out;
    const IRSB *in;
    Int index;
    const fg_routine *routine;
} fg_runtime_site;

// Whether the site's statement loads the stack pointer with an unrelated value.
static inline bool fg_runtime_replaces_sp(const fg_runtime_site *site)
{
    const IRStmt *put = site->index < site->in->stmts_used ? site->in->stmts[site->index] : NULL;
    return put && put->tag == Ist_Put &&
           put->Ist.Put.offset == offsetof(VexGuestArchState, FG_SP) &&
           fg_statements_replaces_sp(site->in, site->index);
}

// All but the first and the last may be NULL.
typedef struct {
    // Whether the object holds this runtime. If so, its code is shown to the next two.
    bool (*recognize)(fg_mapped_object *object);
    // Emit code before a routine's first instruction, and after a statement. Generated code is
    // shown too.
    void (*at_entry)(IRSB *ir, const fg_routine *routine);
    void (*at_statement)(const fg_runtime_site *site);
    // Whether the routine's loads of the stack pointer are left to it, and not to track/switch.c.
    bool (*switches_stacks)(const fg_routine *routine);
    // Turns a name in the perf map into a function. False leaves the name as it is.
    bool (*name_generated)(const char *name, fg_code *code);
    // Says what generated code is, without a perf map. False if it is not this runtime's.
    bool (*find_generated)(Addr address, fg_routine *routine);
    // The traits of a symbol that is no frame, but a stub. 0 for any other.
    unsigned (*stub_traits)(const char *symbol);
    void (*measure)(fg_export_extras *extras); // as in fg_hooks
    void (*complete)(fg_profile *profile); // adds facts and warnings, once it has been recognized
} fg_language_runtime;

extern const fg_language_runtime fg_cpython, fg_erlang, fg_go, fg_java, fg_lua, fg_nodejs, fg_php,
    fg_ruby;

#endif
