#include "query/category.h"

#include <string.h>

#include "base/text.h"
#include "profile/interpreters.h"
#include "profile/match.h"
#include "profile/name_parts.h"
#include "query/go_packages.h"

const fg_category_spelling fg_category_spellings[FG_CATEGORY_COUNT] = {
    [FG_CATEGORY_USER] = {"user", "Your code"},
    [FG_CATEGORY_STANDARD] = {"standard", "Standard library"},
    [FG_CATEGORY_LIBC] = {"libc", "libc"},
    [FG_CATEGORY_LIBRARY] = {"library", "Other libraries"},
    [FG_CATEGORY_ALLOCATOR] = {"allocator", "Allocator"},
    [FG_CATEGORY_UNNAMED] = {"unnamed", "No symbols"},
    [FG_CATEGORY_SYNTHETIC] = {"synthetic", "Synthetic"},
    [FG_CATEGORY_KERNEL] = {"kernel", "Kernel"},
    [FG_CATEGORY_JITTED] = {"jitted", "JIT-compiled"},
    [FG_CATEGORY_SCRIPT] = {"script", "Your script"},
};

// Patterns are separated by spaces. The first rule that has a match decides.
typedef struct {
    fg_category category;
    const char *patterns;
} rule;

// Matched against an object's base name.
static const rule object_rules[] = {
    {FG_CATEGORY_ALLOCATOR, "libjemalloc* libtcmalloc* libmimalloc* libtbbmalloc*"},
    {FG_CATEGORY_STANDARD, "libstdc++* libc++* libstd-*.so"},
    {FG_CATEGORY_LIBC, "libc.so* libc-2.* libc.musl* libm.so* libm-2.* libmvec.so* libpthread* "
                       "libdl.so* libdl-2.* librt.so* librt-2.* libgcc_s* libunwind* ld-linux* "
                       "ld-2.* ld-musl* ld.so* ld64.so* vgpreload_* linux-vdso*"},
};

// Matched against a whole path, from any slash on.
static const rule path_rules[] = {
    {FG_CATEGORY_ALLOCATOR, "/malloc/malloc.c /malloc/arena.c /malloc/mallocng/*"},
    {FG_CATEGORY_STANDARD,
     "/include/c++/* /libstdc++-v3/* /rustc/*/library/* /rust/deps/* "
     "/rustlib/src/* /rustc-*/library/* /rustc-*/vendor/* /library/std/src/* /library/core/src/* "
     "/library/alloc/src/* /registry/*/hashbrown-* /libcxx/src/* /libcxxabi/src/*"},
    {FG_CATEGORY_LIBC,
     "/usr/include/bits/* /usr/include/*-linux-*/bits/* /usr/include/std*.h /usr/include/ctype.h "
     "/lib/gcc/*/include/* /lib/clang/*/include/* /sysdeps/* /libgcc/*"},
    {FG_CATEGORY_LIBRARY, "/usr/include/* /usr/local/include/* /usr/share/cargo/* /boost/*.hpp "
                          "/absl/* /.cargo/registry/* /.cargo/git/* "
                          "/cargo/registry/* /.conan2/* /vcpkg_installed/* /_deps/*"},
};

// Matched against the whole path of a script, of a native module for one, or of Go source. A name
// in angle brackets is that of typed input, or of code that a library has generated.
static const rule package_rules[] = {
    {FG_CATEGORY_USER, "<stdin> <python-input-* <ipython-input-*"},
    {FG_CATEGORY_STANDARD, "<frozen* <internal:* node:*"},
    {FG_CATEGORY_LIBRARY, "*/site-packages/* */dist-packages/* */node_modules/* */vendor/*.php "
                          "*/share/php/* */lib/php/* */pkg/mod/* */gems/*-*/* */vendor_ruby/* "
                          "*/site_ruby/* */share/lua/* */lib/lua/* <*>"},
    {FG_CATEGORY_STANDARD,
     "*/lib/python3.*/* */lib64/python3.*/* */lib/ruby/* */lib64/ruby/* "
     "*/share/ruby/* */lib/*-linux-*/ruby/* /usr/*/go/src/* /usr/*/go-1.*/src/*"},
};

// Matched against the outermost namespace, crate or package.
static const rule scope_rules[] = {
    {FG_CATEGORY_ALLOCATOR, "tcmalloc"},
    {FG_CATEGORY_STANDARD, "std __gnu_cxx __cxxabiv1 __gnu_internal"},
    {FG_CATEGORY_LIBRARY, "boost absl"},
};

// Those of Rust and Java. In C++, whose names have parameters, they are anybody's.
static const char standard_scopes_outside_cpp[] =
    "core alloc hashbrown __rustc panic_unwind java javax jdk sun Ljava Ljdk Lsun";

// Matched against names that have no scope.
static const rule name_rules[] = {
    {FG_CATEGORY_ALLOCATOR,
     "malloc calloc realloc reallocarray free cfree memalign posix_memalign aligned_alloc valloc "
     "xmalloc xcalloc xrealloc "
     "operator?new operator?new[] operator?delete operator?delete[] __libc_malloc __libc_calloc "
     "__libc_realloc __libc_free __GI___libc_malloc __GI___libc_free _int_malloc _int_free* "
     "_int_realloc _int_memalign malloc_consolidate sysmalloc systrim unlink_chunk* tcache_* "
     "ptmalloc_init* arena_get2 arena_for_chunk heap_for_ptr checked_request2size *_perturb "
     "munmap_chunk je_* _rjem_* mi_malloc* mi_free* _mi_* __rust_alloc* "
     "__rust_dealloc __rust_realloc __rdl_* runtime.mallocgc*"},
    {FG_CATEGORY_STANDARD, "_M_* _S_* __cxa_throw __cxa_*_exception __cxa_*_catch __cxa_guard_* "
                           "__gxx_personality* __dynamic_cast execute_native_thread_routine "
                           "rust_begin_unwind rust_panic* __rust_* runtime.* fmt.* strconv.* "
                           "strings.* bytes.* bufio.* reflect.* regexp.* sort.* sync.* syscall.*"},
    {FG_CATEGORY_LIBC,
     "_start (below?main) __libc_* __GI_* _IO_* _dl_* _Unwind_* __pthread_* pthread_* __lll_* "
     "__mem* __str* __wmem* __wcs* __*printf* __*scanf* __*_chk __cxa_* __tls_get_addr "
     "__run_exit_handlers __errno_location __ieee754_* __ctype_* __clone* __futex_* _itoa_word "
     "elf_machine_* elf_dynamic_* do_lookup_x __stp* strxfrm* dl_main clone clone3 start_thread "
     "exit _exit abort memcpy memmove memset memcmp memchr bcmp "
     "strlen strnlen strcmp strncmp strcpy strncpy strcat strchr strrchr strstr strdup strtol "
     "strtoul strtod atoi printf fprintf sprintf snprintf vfprintf vsnprintf puts fputs fgets "
     "fopen fclose fread fwrite fflush qsort qsort_r msort_with_tmp* mmap munmap brk sbrk syscall"},
};

// What the standard libraries of C++ and Rust commonly inline. Such a name has no scope.
static const char inlined_standard_names[] =
    "_* ~_* operator* {closure* basic_* ~basic_* regex_* vector ~vector deque ~deque list map set "
    "stack ~stack pair tuple function ~function thread unordered_* *_ptr make_* lock_guard "
    "~lock_guard lock unlock allocate* deallocate* construct* destroy* uninitialized_* push* pop* "
    "emplace* append* assign insert* erase replace reserve* resize* clear swap size length "
    "capacity "
    "empty data c_str begin end front back top at find* count get get_* substr compare copy* fill* "
    "move forward* min max sort* stable_* transform* accumulate distance advance for_each "
    "use_facet "
    "to_string to_vec* to_owned collect from* into* iter* next* fold try_* spec_* extend* call_* "
    "clone* cmp partial_cmp eq lt hash* fmt write_fmt write_str new default with_capacity* alloc* "
    "dealloc grow* drop* deref* as_* len add sub read write unwrap* catch_unwind do_call "
    "wrapping_* "
    "checked_* unchecked_* entry join";

// Most patterns that start with * fail on the plain text after it, which is quick to look for.
static bool matches(char *pattern, const char *text)
{
    if (*pattern == '*') {
        char *end = pattern + 1 + strcspn(pattern + 1, "*?"), wildcard = *end;
        *end = '\0';
        if (!strstr(text, pattern + 1))
            return false;
        *end = wildcard;
    }
    return fg_text_matches_glob(pattern, text);
}

static bool matches_any(const char *patterns, const char *text, bool is_path)
{
    char pattern[48];
    for (const char *at = patterns; *at; at += *at == ' ') {
        size_t length = strcspn(at, " "), used = 0;
        FG_ASSERT(length + 1 < sizeof pattern);
        if (is_path)
            pattern[used++] = '*';
        if (is_path || *at == *text || *at == '*') {
            memcpy(pattern + used, at, length);
            pattern[used + length] = '\0';
            if (matches(pattern, text))
                return true;
        }
        at += length;
    }
    return false;
}

static fg_category apply(const rule *rules, size_t count, const char *text)
{
    for (size_t i = 0; *text && i < count; i++)
        if (matches_any(rules[i].patterns, text, rules == path_rules))
            return rules[i].category;
    return FG_CATEGORY_USER;
}

#define APPLY(rules, text) apply(rules, FG_COUNT_OF(rules), text)

static const char *file_path(const fg_symbols *symbols, fg_file_id file)
{
    return fg_symbols_text(symbols, symbols->files.items[file].path);
}

static const char *object_path(const fg_symbols *symbols, fg_object_id object)
{
    return fg_symbols_text(symbols, symbols->objects.items[object].path);
}

static bool covers_path(const char *glob, const char *path)
{
    fg_chars inside = {0};
    fg_chars_format(&inside, "%s%s*", glob, fg_text_ends_with(glob, "/") ? "" : "/");
    bool covers = *glob && (fg_text_matches_path_end(glob, path) ||
                            fg_text_matches_path_end(inside.items, path));
    FG_RELEASE(&inside);
    return covers;
}

bool fg_category_is_claimed(const fg_symbols *symbols, const char *path)
{
    for (size_t i = 0; i < symbols->own_globs.count; i++)
        if (covers_path(fg_symbols_text(symbols, symbols->own_globs.items[i]), path))
            return true;
    return false;
}

static bool is_function_claimed(const fg_symbols *symbols, fg_function_id id)
{
    for (size_t i = 0; i < symbols->own_globs.count; i++)
        if (fg_match_function(fg_symbols_text(symbols, symbols->own_globs.items[i]), symbols, id))
            return true;
    return fg_category_is_claimed(symbols, file_path(symbols, symbols->functions.items[id].file));
}

static bool covers_anything(const char *glob, const fg_symbols *symbols)
{
    bool covers = false;
    for (fg_file_id id = 1; !covers && id < symbols->files.count; id++)
        covers = covers_path(glob, file_path(symbols, id));
    for (fg_object_id id = 1; !covers && id < symbols->objects.count; id++)
        covers = covers_path(glob, object_path(symbols, id));
    for (fg_function_id id = 1; !covers && id < symbols->functions.count; id++)
        covers = fg_match_function(glob, symbols, id);
    return covers;
}

void fg_category_claim(fg_symbols *symbols, const char *const *globs, size_t count,
                       fg_messages *messages)
{
    for (size_t i = 0; i < count; i++) {
        FG_PUSH(&symbols->own_globs, fg_strings_intern_text(&symbols->strings, globs[i]));
        if (!covers_anything(globs[i], symbols))
            fg_messages_warn(messages, "--own=%s matches no source file, object or function",
                             globs[i]);
    }
}

fg_category fg_category_of_file(const fg_symbols *symbols, fg_file_id file)
{
    const char *path = file_path(symbols, file);
    if (!file || fg_category_is_claimed(symbols, path))
        return FG_CATEGORY_USER;
    if (fg_go_packages_is_standard_file(symbols, path))
        return FG_CATEGORY_STANDARD;
    if (fg_go_packages_is_trimmed_dependency(path))
        return FG_CATEGORY_LIBRARY;
    fg_chars rooted = {0};
    fg_chars_format(&rooted, "%s%s", *path == '/' ? "" : "/", path);
    fg_category category = APPLY(path_rules, rooted.items);
    if (category == FG_CATEGORY_USER)
        category = APPLY(package_rules, path);
    FG_RELEASE(&rooted);
    return category;
}

// Whether an object is in PREFIX/lib, and an interpreter ran from PREFIX/bin. That prefix, such as
// a conda environment, is to the interpreter what /usr is to the system's.
static bool is_installed_with_interpreter(const fg_symbols *symbols, const char *path)
{
    size_t folder = (size_t)(fg_text_base_name(path) - path), tail = strlen("/lib/");
    if (folder < tail || !fg_text_starts_with(path + folder - tail, "/lib/"))
        return false;
    for (fg_object_id id = 1; id < symbols->objects.count; id++) {
        const char *other = object_path(symbols, id);
        if (!strncmp(other, path, folder - tail) &&
            fg_text_starts_with(other + folder - tail, "/bin/") && fg_interpreters_is_object(other))
            return true;
    }
    return false;
}

fg_category fg_category_of_object(const fg_symbols *symbols, fg_object_id object)
{
    const char *path = object_path(symbols, object), *name = fg_text_base_name(path);
    if (fg_category_is_claimed(symbols, path))
        return FG_CATEGORY_USER;
    if (fg_interpreters_is_object(path))
        return FG_CATEGORY_STANDARD;
    fg_category category = APPLY(object_rules, name);
    if (category == FG_CATEGORY_USER)
        category = APPLY(package_rules, path);
    bool is_installed =
        fg_text_starts_with(path, "/usr/lib") || fg_text_starts_with(path, "/lib/") ||
        fg_text_starts_with(path, "/lib64/") || fg_text_starts_with(path, "/usr/local/lib");
    if (category == FG_CATEGORY_USER && strstr(name, ".so") &&
        (is_installed || is_installed_with_interpreter(symbols, path)))
        return FG_CATEGORY_LIBRARY;
    return category;
}

// The crate of the first path in <T as Trait>: the type's, or for a primitive type the trait's.
static fg_span first_crate(fg_span head)
{
    const char *end = strstr(head.start, "::");
    if (!end || end >= head.end)
        return (fg_span){"core", &"core"[4]};
    const char *start = end;
    while (start > head.start && !strchr("<([&* ", start[-1]))
        start--;
    return (fg_span){start, end};
}

static fg_category of_name(const fg_symbols *symbols, const char *name)
{
    fg_name_parts parts = {0};
    fg_chars word = {0}, unescaped = {0};
    name = fg_name_parts_unescape(name, &unescaped);
    fg_name_parts_split(&parts, name);
    fg_span head = parts.count ? parts.items[0].head : (fg_span){name, name + strlen(name)};
    bool has_scope = parts.count > 1;
    if (has_scope && *head.start == '<')
        head = first_crate(head);
    fg_chars_append(&word, head.start, fg_span_length(head));
    fg_category category =
        has_scope ? APPLY(scope_rules, word.items) : APPLY(name_rules, word.items);
    bool is_cpp = has_scope && fg_span_equals(FG_LAST(&parts).separator, "::") &&
                  *FG_LAST(&parts).arguments.end == '(';
    if (has_scope && !is_cpp && matches_any(standard_scopes_outside_cpp, word.items, false))
        category = FG_CATEGORY_STANDARD;
    if (category == FG_CATEGORY_USER && fg_go_packages_is_standard_name(symbols, name))
        category = FG_CATEGORY_STANDARD;
    FG_RELEASE(&parts);
    FG_RELEASE(&word);
    FG_RELEASE(&unescaped);
    return category;
}

// Other tools' folded files say in the name what a profile says in the kind and the object.
static fg_category of_bare_name(const fg_symbols *symbols, const char *name)
{
    if (matches_any("0x* *+0x* [unknown* [jit] [*.so*]", name, false) ||
        fg_text_starts_with(name, "??"))
        return FG_CATEGORY_UNNAMED;
    if (*name == '[' && fg_text_ends_with(name, "]"))
        return FG_CATEGORY_SYNTHETIC;
    size_t module = strcspn(name, "`<(");
    if (name[module] != '`')
        return of_name(symbols, name);
    fg_category category = of_name(symbols, name + module + 1);
    return category == FG_CATEGORY_USER ? APPLY(object_rules, name) : category;
}

static fg_category of_code(const fg_symbols *symbols, const fg_function *function)
{
    const char *name = fg_symbols_text(symbols, function->name);
    if (!function->object && !function->file)
        return of_bare_name(symbols, name);
    fg_category by_object = fg_category_of_object(symbols, function->object);
    bool is_runtime = by_object != FG_CATEGORY_USER && by_object != FG_CATEGORY_LIBRARY;
    // Without a file, the name tells what was compiled or linked into the object.
    fg_category inside =
        function->file ? fg_category_of_file(symbols, function->file) : of_name(symbols, name);
    if (inside == FG_CATEGORY_ALLOCATOR)
        return inside;
    bool is_namesake =
        !function->file && inside == FG_CATEGORY_LIBC && by_object == FG_CATEGORY_LIBRARY;
    return is_runtime || is_namesake || inside == FG_CATEGORY_USER ? by_object : inside;
}

fg_category fg_category_of(const fg_symbols *symbols, fg_function_id id)
{
    static const fg_category by_kind[FG_KIND_COUNT] = {
        [FG_KIND_ALLOCATOR] = FG_CATEGORY_ALLOCATOR, [FG_KIND_UNNAMED] = FG_CATEGORY_UNNAMED,
        [FG_KIND_SYNTHETIC] = FG_CATEGORY_SYNTHETIC, [FG_KIND_THREAD] = FG_CATEGORY_SYNTHETIC,
        [FG_KIND_LABEL] = FG_CATEGORY_SYNTHETIC,     [FG_KIND_KERNEL] = FG_CATEGORY_KERNEL,
        [FG_KIND_JITTED] = FG_CATEGORY_JITTED,       [FG_KIND_WAKER] = FG_CATEGORY_KERNEL,
        [FG_KIND_TYPE] = FG_CATEGORY_SYNTHETIC,
    };
    if (!id)
        return FG_CATEGORY_SYNTHETIC;
    const fg_function *function = &symbols->functions.items[id];
    fg_category category = by_kind[function->kind];
    if (function->kind == FG_KIND_JITTED && // the code that all of Erlang's modules share
        fg_text_starts_with(fg_symbols_text(symbols, function->name), "global::"))
        category = FG_CATEGORY_STANDARD;
    bool is_decided = category != FG_CATEGORY_USER || is_function_claimed(symbols, id);
    return is_decided ? category : of_code(symbols, function);
}

static bool is_standard_by_custom(const fg_symbols *symbols, const fg_function *function)
{
    if (function->kind != FG_KIND_INLINED || function->file || function->object)
        return false;
    const char *name = fg_symbols_text(symbols, function->name);
    fg_name_parts parts = {0};
    fg_chars word = {0};
    fg_name_parts_split(&parts, name);
    if (parts.count == 1)
        fg_chars_append(&word, name, (size_t)(parts.items[0].head.end - name));
    bool is_known = word.count && matches_any(inlined_standard_names, word.items, false);
    FG_RELEASE(&word);
    FG_RELEASE(&parts);
    return is_known;
}

fg_category *fg_category_of_all(const fg_symbols *symbols)
{
    fg_category *categories = fg_host_allocate(symbols->functions.count * sizeof *categories);
    bool has_standard = false;
    for (fg_function_id id = 0; id < symbols->functions.count; id++) {
        categories[id] = fg_category_of(symbols, id);
        has_standard |= categories[id] == FG_CATEGORY_STANDARD;
    }
    for (fg_function_id id = 1; has_standard && id < symbols->functions.count; id++)
        if (categories[id] == FG_CATEGORY_USER && !is_function_claimed(symbols, id) &&
            is_standard_by_custom(symbols, &symbols->functions.items[id]))
            categories[id] = FG_CATEGORY_STANDARD;
    return categories;
}
