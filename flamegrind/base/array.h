// Growable arrays of any element type. All zeros is an empty array.
#ifndef FG_BASE_ARRAY_H
#define FG_BASE_ARRAY_H

#include "base/host.h"

#define FG_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef FG_ARRAY(char) fg_chars;
typedef FG_ARRAY(uint32_t) fg_ids;

// Returns `items`, moved to where `needed` of them fit.
void *fg_array_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

// The macros evaluate `array` several times. Growing moves the items.
#define FG_ITEM_SIZE(array) sizeof(__typeof__(*(array)->items))

#define FG_RESERVE(array, needed)                                                                  \
    ((needed) > (array)->capacity                                                                  \
         ? (void)((array)->items = fg_array_grow((array)->items, &(array)->capacity, (needed),     \
                                                 FG_ITEM_SIZE(array)))                             \
         : (void)0)

// The value must not itself grow the array.
#define FG_PUSH(array, ...)                                                                        \
    (FG_RESERVE(array, (array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__),        \
     (void)(array)->count++)

// Sets the count. New items are zero.
#define FG_RESIZE(array, new_count)                                                                \
    ((array)->items = fg_array_resize((array)->items, &(array)->count, &(array)->capacity,         \
                                      (new_count), FG_ITEM_SIZE(array)))
void *fg_array_resize(void *items, size_t *count, size_t *capacity, size_t wanted,
                      size_t item_size);

#define FG_LAST(array) ((array)->items[(array)->count - 1])

#define FG_RELEASE(array)                                                                          \
    (fg_host_release((array)->items), (array)->items = NULL,                                       \
     (void)((array)->count = (array)->capacity = 0))

// Appends bytes, and keeps a NUL after them that the count leaves out.
void fg_chars_append(fg_chars *chars, const char *bytes, size_t length);
void fg_chars_append_text(fg_chars *chars, const char *text);

// Appends several texts, one after another.
#define FG_APPEND(chars, ...) fg_chars_append_texts(chars, (const char *const[]){__VA_ARGS__, NULL})
void fg_chars_append_texts(fg_chars *chars, const char *const *texts);

#endif
