// The tables that give a profile its names: objects, source files, locations and functions.
// Each is interned, so equal rows have equal ids, and row 0 of each means "not known".
#ifndef FG_PROFILE_SYMBOLS_H
#define FG_PROFILE_SYMBOLS_H

#include "base/map.h"
#include "base/strings.h"

typedef uint32_t fg_object_id, fg_file_id, fg_location_id, fg_function_id;

// An executable or a shared library. Paths are raw bytes: make them printable before showing them.
typedef struct {
    fg_string_id path, build_id; // its identity
    uint64_t modified;           // seconds since 1970, or 0
    // Its executable segment, as it was first mapped. All zeros: not known.
    struct {
        uint64_t offset, size; // as the object's own headers give them
        uint64_t file_offset;
        uint64_t bias; // what loading added to its addresses
    } code;
} fg_object;

typedef struct {
    fg_string_id path; // its identity
    uint32_t checksum; // Adler-32 of the contents when the profile was written
    uint64_t size;     // 0 if the file could not be read then
} fg_file;

typedef struct {
    fg_file_id file;
    uint32_t line;
} fg_location;

// An instruction's address, as its object's symbol table would give it. All zeros: not known.
typedef struct {
    uint64_t offset;
    fg_object_id object;
    // A recursive call is known only by the functions that are inlined around it. The address is
    // then one that has the same functions, and its lines mean nothing.
    uint32_t is_stand_in;
} fg_address;

typedef enum {
    FG_KIND_FUNCTION,
    FG_KIND_INLINED,
    FG_KIND_ALLOCATOR, // an entry point such as malloc or operator delete
    FG_KIND_UNNAMED,   // code without a symbol: libfoo.so.1+0x1a20, [jit]
    FG_KIND_SYNTHETIC, // no code of its own: [signal SIGUSR1], [truncated]
    FG_KIND_THREAD,    // [thread 2 worker-1]
    FG_KIND_LABEL,     // pushed by the program through flamegrind.h
    FG_KIND_KERNEL,    // this and the next two come from other tools' folded files
    FG_KIND_JITTED,
    FG_KIND_WAKER,
    FG_KIND_SCRIPT, // a function of an interpreted language. It has a file, and no object.
    FG_KIND_TYPE,   // what was allocated, which --types puts on top of a heap stack
    FG_KIND_COUNT
} fg_function_kind;

typedef struct {
    const char *name;          // in the profile
    const char *folded_suffix; // ends the frame in folded text
} fg_kind_spelling;

extern const fg_kind_spelling fg_kind_spellings[FG_KIND_COUNT];

// What a frame shows. Its identity is its name, kind, object and file; for an inlined one also its
// called name; and where there is no file to tell namesakes apart, its offset.
typedef struct {
    fg_string_id name; // as fg_text_append_frame_name leaves it, without a folded suffix
    fg_function_kind kind;
    fg_object_id object;
    fg_file_id file;
    uint32_t line;       // of its first instruction; for inlined code, of its declaration
    uint64_t offset;     // its address as the object's symbol table would give it
    fg_string_id symbol; // as the linker knows it; 0 if that is its name, or is not known
    // An inlined frame's name has no parameters. This is the name that the same function has where
    // it is called, or 0 if the debug info does not tell.
    fg_string_id called_name;
} fg_function;

// Whether a name is free text, in which brackets and colons do not mean what they do in C++.
static inline bool fg_function_is_verbatim(const fg_function *function)
{
    return function->kind == FG_KIND_LABEL || function->kind == FG_KIND_THREAD ||
           function->kind == FG_KIND_SCRIPT || function->kind == FG_KIND_TYPE;
}

// Whether a frame only says something about its stack, and has no code.
static inline bool fg_function_is_marker(const fg_function *function)
{
    return function->kind == FG_KIND_SYNTHETIC || function->kind == FG_KIND_THREAD ||
           function->kind == FG_KIND_LABEL || function->kind == FG_KIND_TYPE;
}

// A synthetic frame that naming replaces with the inlined frames at its call site.
#define FG_INLINED_HERE "[inlined]"

typedef struct {
    fg_strings strings;
    FG_ARRAY(fg_object) objects;
    FG_ARRAY(fg_file) files;
    FG_ARRAY(fg_location) locations;
    FG_ARRAY(fg_address) addresses; // by location, as far as the last that has one
    FG_ARRAY(fg_function) functions;
    fg_map object_ids, file_ids, location_ids;
    fg_index function_ids, address_ids;
    fg_ids own_globs; // strings: what the reader has named as their own code. Never saved.
} fg_symbols;

fg_symbols *fg_symbols_create(void);
void fg_symbols_destroy(fg_symbols *symbols);

// Each returns the row with that identity, which it adds if there is none.
fg_object_id fg_symbols_object(fg_symbols *symbols, fg_object object);
fg_file_id fg_symbols_file(fg_symbols *symbols, fg_file file);
fg_location_id fg_symbols_location(fg_symbols *symbols, fg_file_id file, uint32_t line);
fg_function_id fg_symbols_function(fg_symbols *symbols, fg_function function);

// A location that is told apart from others by its address too. It need have no file. Only what
// records, names or passes on addresses makes these: to a view, one line is one location.
fg_location_id fg_symbols_location_at(fg_symbols *symbols, fg_location line, fg_address address);

static inline fg_address fg_symbols_address(const fg_symbols *symbols, fg_location_id location)
{
    return location < symbols->addresses.count ? symbols->addresses.items[location]
                                               : (fg_address){0};
}

// Interns any bytes as a function's name.
fg_string_id fg_symbols_frame_name(fg_symbols *symbols, const char *bytes, size_t length);

// A function that is only a name, such as [truncated].
fg_function_id fg_symbols_named(fg_symbols *symbols, const char *name, fg_function_kind kind);

static inline const char *fg_symbols_text(const fg_symbols *symbols, fg_string_id id)
{
    return fg_strings_get(&symbols->strings, id).text;
}

static inline const char *fg_symbols_name(const fg_symbols *symbols, fg_function_id function)
{
    return fg_symbols_text(symbols, symbols->functions.items[function].name);
}

#endif
