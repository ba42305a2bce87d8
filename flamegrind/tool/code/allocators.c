#include "tool/code/allocators.h"

#include "base/text.h"
#include "tool/code/specs.h"
#include "tool/compat.h"

// How size_t is mangled.
#if VG_WORDSIZE == 8
#define SIZE "m"
#else
#define SIZE "j"
#endif
#define NOTHROW "RKSt9nothrow_t"
#define ALIGNED "St11align_val_t"

// Placement forms are left out: they allocate nothing.
#define NEW(form)                                                                                  \
    {"_Znw" SIZE form, FG_LAYER_NEW, .size = 1},                                                   \
    {                                                                                              \
        "_Zna" SIZE form, FG_LAYER_NEW, .size = 1                                                  \
    }
#define DELETE(form)                                                                               \
    {"_ZdlPv" form, FG_LAYER_NEW, .block = 1},                                                     \
    {                                                                                              \
        "_ZdaPv" form, FG_LAYER_NEW, .block = 1                                                    \
    }

// Of those that share an address, the first is shown.
static const fg_allocator allocators[] = {
    {"malloc", FG_LAYER_MALLOC, .size = 1},
    {"calloc", FG_LAYER_MALLOC, .count = 1, .size = 2},
    {"realloc", FG_LAYER_MALLOC, .block = 1, .size = 2},
    {"reallocarray", FG_LAYER_MALLOC, .block = 1, .count = 2, .size = 3},
    {"aligned_alloc", FG_LAYER_MALLOC, .size = 2},
    {"memalign", FG_LAYER_MALLOC, .size = 2},
    {"posix_memalign", FG_LAYER_MALLOC, .result = 1, .size = 3},
    {"valloc", FG_LAYER_MALLOC, .size = 1},
    {"pvalloc", FG_LAYER_MALLOC, .size = 1},
    {"free", FG_LAYER_MALLOC, .block = 1},
    {"free_sized", FG_LAYER_MALLOC, .block = 1},
    {"free_aligned_sized", FG_LAYER_MALLOC, .block = 1},
    {"cfree", FG_LAYER_MALLOC, .block = 1},
    {"malloc_usable_size", FG_LAYER_MALLOC, .role = FG_ROLE_USABLE_SIZE},
    NEW(""),
    NEW(NOTHROW),
    NEW(ALIGNED),
    NEW(ALIGNED NOTHROW),
    DELETE(""),
    DELETE(SIZE),
    DELETE(NOTHROW),
    DELETE(ALIGNED),
    DELETE(SIZE ALIGNED),
    DELETE(ALIGNED NOTHROW),

    // Rust: the entry points, and the default and the program's own implementations of them.
    {"__rust_alloc", FG_LAYER_NEW, .size = 1},
    {"__rust_alloc_zeroed", FG_LAYER_NEW, .size = 1},
    {"__rust_realloc", FG_LAYER_NEW, .block = 1, .size = 4},
    {"__rust_dealloc", FG_LAYER_NEW, .block = 1},
    {"__rdl_alloc", FG_LAYER_NEW, .size = 1},
    {"__rdl_alloc_zeroed", FG_LAYER_NEW, .size = 1},
    {"__rdl_realloc", FG_LAYER_NEW, .block = 1, .size = 4},
    {"__rdl_dealloc", FG_LAYER_NEW, .block = 1},
    {"__rg_alloc", FG_LAYER_NEW, .size = 1},
    {"__rg_alloc_zeroed", FG_LAYER_NEW, .size = 1},
    {"__rg_realloc", FG_LAYER_NEW, .block = 1, .size = 4},
    {"__rg_dealloc", FG_LAYER_NEW, .block = 1},

    // jemalloc
    {"mallocx", FG_LAYER_MALLOC, .size = 1},
    {"rallocx", FG_LAYER_MALLOC, .block = 1, .size = 2},
    {"xallocx", FG_LAYER_MALLOC, .block = 1, .size = 2, .is_in_place = true},
    {"dallocx", FG_LAYER_MALLOC, .block = 1},
    {"sdallocx", FG_LAYER_MALLOC, .block = 1},
    {"sallocx", FG_LAYER_MALLOC, .role = FG_ROLE_USABLE_SIZE},
    // Redis's additions to it
    {"malloc_with_usize", FG_LAYER_MALLOC, .size = 1, .usable = 2},
    {"calloc_with_usize", FG_LAYER_MALLOC, .count = 1, .size = 2, .usable = 3},
    {"realloc_with_usize", FG_LAYER_MALLOC, .block = 1, .size = 2, .usable = 4},
    {"free_with_usize", FG_LAYER_MALLOC, .block = 1},

    // mimalloc
    {"mi_malloc_small", FG_LAYER_MALLOC, .size = 1},
    {"mi_zalloc", FG_LAYER_MALLOC, .size = 1},
    {"mi_zalloc_small", FG_LAYER_MALLOC, .size = 1},
    {"mi_malloc_aligned", FG_LAYER_MALLOC, .size = 1},
    {"mi_malloc_aligned_at", FG_LAYER_MALLOC, .size = 1},
    {"mi_zalloc_aligned", FG_LAYER_MALLOC, .size = 1},
    {"mi_zalloc_aligned_at", FG_LAYER_MALLOC, .size = 1},
    {"mi_new", FG_LAYER_MALLOC, .size = 1},
    {"mi_new_nothrow", FG_LAYER_MALLOC, .size = 1},
    {"mi_new_aligned", FG_LAYER_MALLOC, .size = 1},
    {"mi_new_aligned_nothrow", FG_LAYER_MALLOC, .size = 1},
    {"mi_mallocn", FG_LAYER_MALLOC, .count = 1, .size = 2},
    {"mi_calloc_aligned", FG_LAYER_MALLOC, .count = 1, .size = 2},
    {"mi_calloc_aligned_at", FG_LAYER_MALLOC, .count = 1, .size = 2},
    {"mi_new_n", FG_LAYER_MALLOC, .count = 1, .size = 2},
    {"reallocf", FG_LAYER_MALLOC, .block = 1, .size = 2, .role = FG_ROLE_ALWAYS_FREES},
    {"mi_expand", FG_LAYER_MALLOC, .block = 1, .size = 2},
    {"mi_rezalloc", FG_LAYER_MALLOC, .block = 1, .size = 2},
    {"mi_realloc_aligned", FG_LAYER_MALLOC, .block = 1, .size = 2},
    {"mi_realloc_aligned_at", FG_LAYER_MALLOC, .block = 1, .size = 2},
    {"mi_rezalloc_aligned", FG_LAYER_MALLOC, .block = 1, .size = 2},
    {"mi_rezalloc_aligned_at", FG_LAYER_MALLOC, .block = 1, .size = 2},
    {"mi_new_realloc", FG_LAYER_MALLOC, .block = 1, .size = 2},
    {"mi_reallocn", FG_LAYER_MALLOC, .block = 1, .count = 2, .size = 3},
    {"mi_recalloc", FG_LAYER_MALLOC, .block = 1, .count = 2, .size = 3},
    {"mi_recalloc_aligned", FG_LAYER_MALLOC, .block = 1, .count = 2, .size = 3},
    {"mi_recalloc_aligned_at", FG_LAYER_MALLOC, .block = 1, .count = 2, .size = 3},
    {"mi_new_reallocn", FG_LAYER_MALLOC, .block = 1, .count = 2, .size = 3},
    {"mi_free_size", FG_LAYER_MALLOC, .block = 1},
    {"mi_free_aligned", FG_LAYER_MALLOC, .block = 1},
    {"mi_free_size_aligned", FG_LAYER_MALLOC, .block = 1},
    {"mi_heap_malloc", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi_heap_malloc_small", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi_heap_zalloc", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi_heap_malloc_aligned", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi_heap_malloc_aligned_at", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi_heap_zalloc_aligned", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi_heap_zalloc_aligned_at", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi_heap_alloc_new", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi_heap_calloc", FG_LAYER_MALLOC, .heap = 1, .count = 2, .size = 3},
    {"mi_heap_mallocn", FG_LAYER_MALLOC, .heap = 1, .count = 2, .size = 3},
    {"mi_heap_calloc_aligned", FG_LAYER_MALLOC, .heap = 1, .count = 2, .size = 3},
    {"mi_heap_calloc_aligned_at", FG_LAYER_MALLOC, .heap = 1, .count = 2, .size = 3},
    {"mi_heap_alloc_new_n", FG_LAYER_MALLOC, .heap = 1, .count = 2, .size = 3},
    {"mi_heap_realloc", FG_LAYER_MALLOC, .heap = 1, .block = 2, .size = 3},
    {"mi_heap_reallocf", FG_LAYER_MALLOC, .heap = 1, .block = 2, .size = 3,
     .role = FG_ROLE_ALWAYS_FREES},
    {"mi_heap_rezalloc", FG_LAYER_MALLOC, .heap = 1, .block = 2, .size = 3},
    {"mi_heap_realloc_aligned", FG_LAYER_MALLOC, .heap = 1, .block = 2, .size = 3},
    {"mi_heap_realloc_aligned_at", FG_LAYER_MALLOC, .heap = 1, .block = 2, .size = 3},
    {"mi_heap_rezalloc_aligned", FG_LAYER_MALLOC, .heap = 1, .block = 2, .size = 3},
    {"mi_heap_rezalloc_aligned_at", FG_LAYER_MALLOC, .heap = 1, .block = 2, .size = 3},
    {"mi_heap_reallocn", FG_LAYER_MALLOC, .heap = 1, .block = 2, .count = 3, .size = 4},
    {"mi_heap_recalloc", FG_LAYER_MALLOC, .heap = 1, .block = 2, .count = 3, .size = 4},
    {"mi_heap_recalloc_aligned", FG_LAYER_MALLOC, .heap = 1, .block = 2, .count = 3, .size = 4},
    {"mi_heap_recalloc_aligned_at", FG_LAYER_MALLOC, .heap = 1, .block = 2, .count = 3, .size = 4},
    {"mi_heap_zalloc_small", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi__expand", FG_LAYER_MALLOC, .block = 1, .size = 2},
    {"mi_aligned_recalloc", FG_LAYER_MALLOC, .block = 1, .count = 2, .size = 3},
    {"mi_aligned_offset_recalloc", FG_LAYER_MALLOC, .block = 1, .count = 2, .size = 3},
    {"mi_strdup", FG_LAYER_MALLOC, .role = FG_ROLE_STRING},
    {"mi_strndup", FG_LAYER_MALLOC, .role = FG_ROLE_STRING},
    {"mi_mbsdup", FG_LAYER_MALLOC, .role = FG_ROLE_STRING},
    {"mi_dupenv_s", FG_LAYER_MALLOC, .result = 1, .role = FG_ROLE_STRING},
    {"mi_realpath", FG_LAYER_MALLOC, .buffer = 2, .role = FG_ROLE_STRING},
    {"mi_heap_strdup", FG_LAYER_MALLOC, .heap = 1, .role = FG_ROLE_STRING},
    {"mi_heap_strndup", FG_LAYER_MALLOC, .heap = 1, .role = FG_ROLE_STRING},
    {"mi_heap_realpath", FG_LAYER_MALLOC, .heap = 1, .buffer = 3, .role = FG_ROLE_STRING},
    {"mi_usable_size", FG_LAYER_MALLOC, .role = FG_ROLE_USABLE_SIZE},
    {"mi_malloc_size", FG_LAYER_MALLOC, .role = FG_ROLE_USABLE_SIZE},
    {"mi_heap_destroy", FG_LAYER_MALLOC, .heap = 1, .role = FG_ROLE_DESTROY_HEAP},
    {"mi_heap_delete", FG_LAYER_MALLOC, .heap = 1, .role = FG_ROLE_DELETE_HEAP},
    {"mi_heap_set_default", FG_LAYER_MALLOC, .heap = 1, .role = FG_ROLE_DEFAULT_HEAP},
    // From its version 3
    {"mi_umalloc", FG_LAYER_MALLOC, .size = 1, .usable = 2},
    {"mi_umalloc_small", FG_LAYER_MALLOC, .size = 1, .usable = 2},
    {"mi_uzalloc_small", FG_LAYER_MALLOC, .size = 1, .usable = 2},
    {"mi_umalloc_aligned", FG_LAYER_MALLOC, .size = 1, .usable = 3},
    {"mi_uzalloc_aligned", FG_LAYER_MALLOC, .size = 1, .usable = 3},
    {"mi_ucalloc", FG_LAYER_MALLOC, .count = 1, .size = 2, .usable = 3},
    {"mi_urealloc", FG_LAYER_MALLOC, .block = 1, .size = 2, .usable = 4},
    {"mi_ufree", FG_LAYER_MALLOC, .block = 1},
    {"mi_free_small", FG_LAYER_MALLOC, .block = 1},
    {"mi_theap_malloc", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi_theap_malloc_small", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi_theap_malloc_aligned", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi_theap_zalloc", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi_theap_zalloc_small", FG_LAYER_MALLOC, .heap = 1, .size = 2},
    {"mi_theap_calloc", FG_LAYER_MALLOC, .heap = 1, .count = 2, .size = 3},
    {"mi_theap_realloc", FG_LAYER_MALLOC, .heap = 1, .block = 2, .size = 3},
    {"mi_theap_set_default", FG_LAYER_MALLOC, .heap = 1, .role = FG_ROLE_DEFAULT_HEAP},
    {"mi_heap_theap", FG_LAYER_MALLOC, .heap = 1, .role = FG_ROLE_NAME_HEAP},

    // tcmalloc
    {"tc_malloc_size", FG_LAYER_MALLOC, .role = FG_ROLE_USABLE_SIZE},
    {"tc_malloc_skip_new_handler", FG_LAYER_MALLOC, .size = 1},
    {"tc_new", FG_LAYER_MALLOC, .size = 1},
    {"tc_new_nothrow", FG_LAYER_MALLOC, .size = 1},
    {"tc_new_aligned", FG_LAYER_MALLOC, .size = 1},
    {"tc_new_aligned_nothrow", FG_LAYER_MALLOC, .size = 1},
    {"tc_newarray", FG_LAYER_MALLOC, .size = 1},
    {"tc_newarray_nothrow", FG_LAYER_MALLOC, .size = 1},
    {"tc_newarray_aligned", FG_LAYER_MALLOC, .size = 1},
    {"tc_newarray_aligned_nothrow", FG_LAYER_MALLOC, .size = 1},
    {"tc_delete", FG_LAYER_MALLOC, .block = 1},
    {"tc_delete_nothrow", FG_LAYER_MALLOC, .block = 1},
    {"tc_delete_sized", FG_LAYER_MALLOC, .block = 1},
    {"tc_delete_aligned", FG_LAYER_MALLOC, .block = 1},
    {"tc_delete_sized_aligned", FG_LAYER_MALLOC, .block = 1},
    {"tc_delete_aligned_nothrow", FG_LAYER_MALLOC, .block = 1},
    {"tc_deletearray", FG_LAYER_MALLOC, .block = 1},
    {"tc_deletearray_nothrow", FG_LAYER_MALLOC, .block = 1},
    {"tc_deletearray_sized", FG_LAYER_MALLOC, .block = 1},
    {"tc_deletearray_aligned", FG_LAYER_MALLOC, .block = 1},
    {"tc_deletearray_sized_aligned", FG_LAYER_MALLOC, .block = 1},
    {"tc_deletearray_aligned_nothrow", FG_LAYER_MALLOC, .block = 1},
};

// Link-time optimisation inlines Redis's jemalloc into these. They are globs, to take in the parts
// that the compiler splits off with the same arguments.
static const fg_allocator redis_wrappers[] = {
    {"zmalloc", FG_LAYER_MALLOC, .size = 1},
    {"ztrymalloc", FG_LAYER_MALLOC, .size = 1},
    {"zcalloc", FG_LAYER_MALLOC, .size = 1},
    {"ztrycalloc", FG_LAYER_MALLOC, .size = 1},
    {"zmalloc_usable", FG_LAYER_MALLOC, .size = 1, .usable = 2},
    {"ztrymalloc_usable", FG_LAYER_MALLOC, .size = 1, .usable = 2},
    {"zcalloc_usable", FG_LAYER_MALLOC, .size = 1, .usable = 2},
    {"ztrycalloc_usable", FG_LAYER_MALLOC, .size = 1, .usable = 2},
    {"zcalloc_num", FG_LAYER_MALLOC, .count = 1, .size = 2},
    {"zrealloc", FG_LAYER_MALLOC, .block = 1, .size = 2},
    {"ztryrealloc", FG_LAYER_MALLOC, .block = 1, .size = 2},
    {"zrealloc_usable", FG_LAYER_MALLOC, .block = 1, .size = 2, .usable = 3},
    {"ztryrealloc_usable", FG_LAYER_MALLOC, .block = 1, .size = 2, .usable = 3},
    {"ztryrealloc_usable_internal.lto_priv.?", FG_LAYER_MALLOC, .block = 1, .size = 2, .usable = 3},
    {"zfree", FG_LAYER_MALLOC, .block = 1},
    {"zfree.part.?", FG_LAYER_MALLOC, .block = 1},
    {"zfree_usable", FG_LAYER_MALLOC, .block = 1},
};

// Libraries also export the functions above under these prefixes.
static const char *const prefixes[] = {"je_", "_rjem_", "mi_", "tc_"};

// Rows for the prefixed symbols that have been met. They rank after the table's.
static fg_allocator prefixed[FG_COUNT_OF(allocators)];

static const fg_allocator *find_exactly(const char *symbol)
{
    for (size_t i = 0; i < FG_COUNT_OF(allocators); i++)
        if (symbol[0] == allocators[i].symbol[0] && fg_text_equal(symbol, allocators[i].symbol))
            return &allocators[i];
    return NULL;
}

static const fg_allocator *find_prefixed(const char *symbol)
{
    for (size_t i = 0; i < FG_COUNT_OF(prefixes); i++) {
        if (symbol[0] != prefixes[i][0] || !fg_text_starts_with(symbol, prefixes[i]))
            continue;
        const fg_allocator *plain = find_exactly(symbol + fg_length(prefixes[i]));
        if (!plain)
            return NULL;
        prefixed[plain - allocators] = *plain;
        return &prefixed[plain - allocators];
    }
    return NULL;
}

// In newer Rust, __rust_alloc is _RNvCs, a hash, and _7___rustc12___rust_alloc.
static const fg_allocator *find_rust(const char *symbol)
{
    static const char crate[] = "7___rustc";
    const char *at = fg_text_starts_with(symbol, "_RNvC") ? VG_(strstr)(symbol, crate) : NULL;
    if (!at)
        return NULL;
    at += fg_length(crate);
    at += VG_(strspn)(at, "0123456789");
    return *at == '_' ? find_exactly(at + 1) : NULL;
}

const fg_allocator *fg_allocators_find(const char *symbol)
{
    static const fg_allocator *(*const finders[])(const char *) = {find_exactly, find_prefixed,
                                                                   find_rust};
    if (fg_options.pages_as_heap)
        return NULL;
    const fg_allocator *named = fg_specs_find(symbol);
    // A known function that is named with no arguments is still an allocator.
    if (named && (named->size || named->block))
        return named;
    for (size_t i = 0; i < FG_COUNT_OF(finders); i++) {
        const fg_allocator *known = finders[i](symbol);
        if (known)
            return known;
    }
    return named;
}

const char *fg_allocators_telltale(const char *symbol)
{
    // Both are among a shared library's exports, and among what a static link cannot drop.
    if (fg_text_starts_with(symbol, "tc_"))
        return "MallocExtension";
    return fg_text_starts_with(symbol, "mi_") ? "mi_malloc_" : NULL;
}

const fg_allocator *fg_allocators_find_in_redis(const char *symbol)
{
    for (size_t i = 0;
         *symbol == 'z' && !fg_options.pages_as_heap && i < FG_COUNT_OF(redis_wrappers); i++)
        if (fg_text_matches_glob(redis_wrappers[i].symbol, symbol))
            return &redis_wrappers[i];
    return NULL;
}

static size_t rank(const fg_allocator *allocator)
{
    size_t row = ((Addr)allocator - (Addr)allocators) / sizeof *allocator;
    if (row < FG_COUNT_OF(allocators))
        return 1 + row;
    row = ((Addr)allocator - (Addr)prefixed) / sizeof *allocator;
    if (row < FG_COUNT_OF(allocators))
        return 1 + FG_COUNT_OF(allocators) + row;
    return allocator->size || allocator->block ? 0 : SIZE_MAX;
}

bool fg_allocators_is_better(const fg_allocator *allocator, const fg_allocator *other)
{
    return rank(allocator) < rank(other);
}
