// Java. Generated code is named from HotSpot's own code cache, so it needs no flags and no map.
#include "base/text.h"
#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/runtimes/hotspot.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/perf_map.h"
#include "tool/runtimes/runtime.h"
#include "tool/runtimes/script_names.h"
#include "tool/state.h"
#include "tool/warnings.h"

// What lies around `code` in a blob is stubs.
typedef struct {
    fg_range code;
    fg_function_id function;
} named_blob;

static struct {
    Addr free_blob, resume;
    const char *missing; // why its code is not named, or NULL
    bool has_started, has_resumed;
    FG_ARRAY(named_blob) named; // those of freed blobs are not reused
    fg_map rows;                // by blob, plus 1
} java;

static bool recognize(fg_mapped_object *object)
{
    if (!fg_hotspot_recognize(object))
        return false;
    java.free_blob = fg_peek_symbol(object, "_ZN9CodeCache4freeEP8CodeBlob");
    java.resume = fg_peek_symbol(object, "_ZN12Continuation12prepare_thawEP10JavaThreadb");
    return true;
}

// An adapter moves arguments between the interpreter and compiled code. As a frame of its own it
// would outlast the call. What is left passes control on, or works for the method that calls it.
static named_blob name_blob(fg_range blob)
{
    static fg_chars name;
    name.count = 0;
    fg_hotspot_blob_name(blob.start, &name);
    if (fg_text_ends_with(name.items, "nmethod")) {
        name.count = 0;
        fg_hotspot_method_name(blob.start, &name);
        return (named_blob){fg_hotspot_method_code(blob.start),
                            fg_perf_map_plain_name(name.count ? name.items : "[no name]").function};
    }
    if (fg_text_equal(name.items, "Interpreter") || fg_text_find(name.items, "adapters"))
        return (named_blob){blob, fg_perf_map_plain_name("Interpreter").function};
    return (named_blob){{blob.start, blob.start}, 0};
}

static bool find_generated(Addr address, fg_routine *routine)
{
    if (!java.has_started)
        java.missing = java.free_blob ? fg_hotspot_read_layout() : "symbol for CodeCache::free";
    java.has_started = true;
    fg_range blob = java.missing ? (fg_range){0} : fg_hotspot_find_blob(address);
    if (!blob.start)
        return false;
    if (!fg_map_get(&java.rows, blob.start)) {
        FG_PUSH(&java.named, name_blob(blob));
        fg_map_set(&java.rows, blob.start, (uint32_t)java.named.count);
    }
    FG_ASSERT(java.named.items);
    named_blob named = java.named.items[fg_map_get(&java.rows, blob.start) - 1];
    if (address < named.code.start)
        *routine =
            (fg_routine){.range = {blob.start, named.code.start}, .code = fg_routines_stub()};
    else if (address >= named.code.end)
        *routine = (fg_routine){.range = {named.code.end, blob.end}, .code = fg_routines_stub()};
    else
        *routine = (fg_routine){.range = named.code, .code = {named.function, FG_CODE_ENTRY}};
    return true;
}

// Its code often loads the stack pointer, but only to end calls, which the next transfer shows.
static bool switches_stacks(const fg_routine *routine)
{
    return !routine->object && !java.missing && fg_hotspot_find_blob(routine->range.start).start;
}

// Its translations need no care: HotSpot flushes the instruction cache over new code.
static void forget_blob(void)
{
    Addr blob = fg_arch_argument(fg_state.guest, 0);
    if (!fg_map_get(&java.rows, blob))
        return;
    fg_map_remove(&java.rows, blob);
    FG_HOOKS_CALL(forget_code, );
}

static void note_resumption(void)
{
    java.has_resumed = true;
}

static void at_entry(IRSB *ir, const fg_routine *routine)
{
    if (routine->range.start == java.free_blob)
        FG_IR_CALL(ir, NULL, forget_blob, NULL);
    else if (routine->range.start == java.resume)
        FG_IR_CALL(ir, NULL, note_resumption, NULL);
}

static void complete(fg_profile *profile)
{
    if (java.has_resumed)
        fg_warnings_add(profile, "Java has resumed virtual threads, in which a method's callers "
                                 "may be missing or in the wrong order. Its own cost is right.");
    if (java.missing)
        fg_warnings_add(profile, "Java has only its native frames: its libjvm has no %s.",
                        java.missing);
    else if (java.has_started)
        fg_script_names_runtime(profile, "Java");
}

const fg_language_runtime fg_java = {.recognize = recognize,
                                     .at_entry = at_entry,
                                     .switches_stacks = switches_stacks,
                                     .find_generated = find_generated,
                                     .complete = complete};
