// What freestanding code needs from the program it is linked into: memory and four byte routines.
#ifndef FG_BASE_HOST_H
#define FG_BASE_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// These never fail: when memory runs out the host says so and ends the process.
void *fg_host_allocate(size_t size);            // zero-filled
void *fg_host_resize(void *block, size_t size); // block may be NULL; new bytes are not cleared
void fg_host_release(void *block);              // block may be NULL
// The same for one of many blocks of middling size, whose pages the system is to have back.
void fg_host_give_back(void *block, size_t size);
_Noreturn void fg_host_out_of_memory(void);

// For what the code itself guarantees, never for what an input says.
#define FG_ASSERT(condition)                                                                       \
    (__builtin_expect(!(condition), 0) ? fg_host_fail(#condition, __FILE__, __LINE__) : (void)0)
_Noreturn void fg_host_fail(const char *condition, const char *file, int line);

// The host also links memcpy, memset, memcmp and strlen. A Valgrind tool has no <string.h>.
#define fg_copy __builtin_memcpy
#define fg_fill __builtin_memset
#define fg_compare __builtin_memcmp
#define fg_length __builtin_strlen

#define FG_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define FG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FG_MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
