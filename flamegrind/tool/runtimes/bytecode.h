// What has been read of an interpreter's compiled functions: their names, and each bytecode's line.
#ifndef FG_TOOL_RUNTIMES_BYTECODE_H
#define FG_TOOL_RUNTIMES_BYTECODE_H

#include "profile/symbols.h"
#include "tool/compat.h"

enum { FG_LONGEST_RUN = 1 << 16 }; // in bytes

// The smallest piece of bytecode. It lies in a run of units that are all on its line.
typedef struct {
    uint32_t line;                     // 0 if it has none
    uint32_t run_start, run_size : 31; // in bytes
    uint32_t is_tail_call : 1;         // it is a run by itself
} fg_bytecode_unit;

// A record never moves. Its key may later stand for another function, which then takes it over.
typedef struct {
    uint64_t key;
    unsigned epoch; // 0 once it has been forgotten
    unsigned unit_shift;
    Addr start, size;
    Addr first_shown; // a frame that has not come this far is still being set up
    fg_function_id function;
    bool is_shared; // another function may have the same bytecode
    bool is_clause; // it has a frame of its own, but is part of the function below
    FG_ARRAY(fg_bytecode_unit) units;
} fg_bytecode;

extern fg_bytecode *fg_bytecode_recent[1 << 12];
extern unsigned fg_bytecode_epoch;
extern unsigned fg_bytecode_changes; // goes up whenever any record is forgotten

// For a function that takes more than one word to tell from others.
static inline uint64_t fg_bytecode_key(uint64_t key, uint64_t more)
{
    return (key ^ key >> 29) * UINT64_C(0x9e3779b97f4a7c15) + more;
}

static inline fg_bytecode **fg_bytecode_slot(uint64_t key)
{
    return &fg_bytecode_recent[(key >> 4 ^ key >> 16) % FG_COUNT_OF(fg_bytecode_recent)];
}

const fg_bytecode *fg_bytecode_search(uint64_t key);

// NULL if it has yet to be read.
static inline const fg_bytecode *fg_bytecode_find(uint64_t key)
{
    const fg_bytecode *code = *fg_bytecode_slot(key);
    return code && code->key == key && code->epoch == fg_bytecode_epoch ? code
                                                                        : fg_bytecode_search(key);
}

// Between these two, the caller gives it its function and pushes its units, with their lines.
fg_bytecode *fg_bytecode_begin(uint64_t key, Addr start, unsigned unit_size);
const fg_bytecode *fg_bytecode_end(fg_bytecode *code);

void fg_bytecode_forget(uint64_t key);

// For when a compiler runs, which may put a new function where a freed one was.
void fg_bytecode_forget_all(void);

#endif
