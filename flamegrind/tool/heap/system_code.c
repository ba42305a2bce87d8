#include "tool/heap/system_code.h"

#include "base/text.h"
#include "tool/state.h"

// The runtime's own frames are always near the top of a stack.
enum { MAPPING_FRAMES = 48, ALLOCATING_FRAMES = 10, MOST_LABELS = 64 };

// Lists of globs.
static const char *const allocator_libraries[] = {"libjemalloc*", "libmimalloc*", "libtcmalloc*",
                                                  NULL};
// Statically linked allocators run these as they start, before any call to an entry point.
static const char *const allocator_internals[] = {
    "malloc_init_hard*", "je_base_*", "je_pages_*",  "_rjem_je_*", "_mi_os_*",
    "mi_process_*",      "TCMalloc*", "tcmalloc::*", NULL};
// tcmalloc wraps these for the whole program.
static const char *const mapping_functions[] = {"mmap", "mmap64", "mremap", "sbrk", "__sbrk", NULL};
// These are in an allocator's library, but what they allocate is the caller's.
static const char *const copying_functions[] = {"mi_*dup*", "mi_*realpath", NULL};
// The C library keeps what these allocate in a thread's stack mapping, which outlives the thread.
static const char *const thread_functions[] = {"_dl_allocate_tls*", "__*tls_get_addr", NULL};
// It keeps what these allocate in data that it then makes read-only, or by an inner pointer.
static const char *const loader_functions[] = {"_dl_non_dynamic_init", "_dl_find_object_*", NULL};

static bool matches_any(const char *const *globs, const char *name)
{
    for (; *globs; globs++)
        if (fg_text_matches_glob(*globs, name))
            return true;
    return false;
}

bool fg_system_code_is_allocator_library(const char *path)
{
    return matches_any(allocator_libraries, fg_text_base_name(path));
}

bool fg_system_code_is_false_root(const char *symbol)
{
    // tcmalloc's free lists, and a count of clock ticks with which the loader would make the search
    // differ between runs.
    return fg_text_starts_with(symbol, "_ZN8tcmalloc6Static") ||
           fg_text_equal(symbol, "relocate_time");
}

// Walks from a context towards the root, over the frames of real functions.
typedef struct {
    fg_context_id next;
    unsigned frames_left, labels;
    const fg_function *function;
    const char *name;
} walk;

static bool step(walk *frames)
{
    const fg_contexts *contexts = &fg_state.tracker->contexts;
    while (frames->next && frames->frames_left && frames->labels < MOST_LABELS) {
        const fg_node *node = fg_contexts_node(contexts, frames->next);
        fg_edge edge = fg_contexts_edge(contexts, node);
        frames->next = fg_contexts_parent(contexts, node)->id;
        frames->function = &contexts->symbols->functions.items[edge.function];
        frames->name = fg_symbols_text(contexts->symbols, frames->function->name);
        if (frames->function->kind == FG_KIND_LABEL) {
            frames->labels++;
        } else if (!(edge.bits & FG_EDGE_HIDDEN)) {
            frames->frames_left--;
            return true;
        }
    }
    return false;
}

static bool is_in_allocator(const walk *frames)
{
    const fg_symbols *symbols = fg_state.tracker->symbols;
    fg_string_id path = symbols->objects.items[frames->function->object].path;
    return fg_system_code_is_allocator_library(fg_symbols_text(symbols, path)) ||
           matches_any(allocator_internals, frames->name);
}

fg_purpose fg_system_code_purpose(fg_context_id context)
{
    fg_purpose purpose = FG_PURPOSE_PROGRAM;
    for (walk frames = {.next = context, .frames_left = MAPPING_FRAMES}; step(&frames);) {
        if (frames.function->kind == FG_KIND_ALLOCATOR)
            return FG_PURPOSE_ALLOCATOR;
        if (fg_text_equal(frames.name, "pthread_create") && purpose == FG_PURPOSE_PROGRAM)
            return FG_PURPOSE_STACK;
        if (matches_any(mapping_functions, frames.name))
            purpose = FG_PURPOSE_PROGRAM;
        else if (is_in_allocator(&frames))
            purpose = FG_PURPOSE_ALLOCATOR;
    }
    return purpose;
}

fg_holder fg_system_code_holder(fg_context_id context)
{
    for (walk frames = {.next = context, .frames_left = ALLOCATING_FRAMES}; step(&frames);) {
        if (matches_any(copying_functions, frames.name))
            break;
        if (matches_any(thread_functions, frames.name))
            return FG_HELD_BY_THREAD;
        if (matches_any(loader_functions, frames.name) ||
            (frames.function->kind != FG_KIND_ALLOCATOR && is_in_allocator(&frames)))
            return FG_HELD_BY_RUNTIME;
    }
    return FG_HELD_BY_PROGRAM;
}

bool fg_system_code_has_exited(fg_context_id context)
{
    // glibc has one function between exit and _exit, and musl has none.
    walk frames = {.next = context, .frames_left = 3};
    if (!step(&frames) || VG_(strcasecmp)(frames.name, "_exit"))
        return false;
    while (step(&frames))
        if (fg_text_equal(frames.name, "exit"))
            return true;
    return false;
}
