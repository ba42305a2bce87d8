#include "tool/runtimes/bytecode.h"

fg_bytecode *fg_bytecode_recent[1 << 12];
unsigned fg_bytecode_epoch = 1, fg_bytecode_changes;

static FG_ARRAY(fg_bytecode *) records;
static fg_map rows; // by key, plus 1

static fg_bytecode *record_of(uint64_t key)
{
    uint32_t row = fg_map_get(&rows, key);
    return row ? records.items[row - 1] : NULL;
}

const fg_bytecode *fg_bytecode_search(uint64_t key)
{
    fg_bytecode *code = record_of(key);
    return code && code->epoch == fg_bytecode_epoch ? *fg_bytecode_slot(key) = code : NULL;
}

fg_bytecode *fg_bytecode_begin(uint64_t key, Addr start, unsigned unit_size)
{
    fg_bytecode *code = record_of(key);
    if (!code) {
        FG_PUSH(&records, code = fg_host_allocate(sizeof *code));
        fg_map_set(&rows, key, (uint32_t)records.count);
    }
    *code = (fg_bytecode){.key = key,
                          .epoch = fg_bytecode_epoch,
                          .unit_shift = (unsigned)__builtin_ctz(unit_size),
                          .start = start,
                          .units = {code->units.items, 0, code->units.capacity}};
    return code;
}

static bool share_run(const fg_bytecode_unit *a, const fg_bytecode_unit *b)
{
    return a->line == b->line && !a->is_tail_call && !b->is_tail_call;
}

const fg_bytecode *fg_bytecode_end(fg_bytecode *code)
{
    fg_bytecode_unit *units = code->units.items;
    size_t count = code->units.count, most = FG_LONGEST_RUN >> code->unit_shift;
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && end - first < most; end++)
            if (!share_run(&units[first], &units[end]))
                break;
        for (size_t i = first; i < end; i++) {
            units[i].run_start = (uint32_t)(first << code->unit_shift);
            units[i].run_size = (uint32_t)((end - first) << code->unit_shift);
        }
    }
    code->size = count << code->unit_shift;
    return code;
}

void fg_bytecode_forget(uint64_t key)
{
    fg_bytecode *code = record_of(key);
    if (!code)
        return;
    code->epoch = 0;
    fg_bytecode_changes++;
}

void fg_bytecode_forget_all(void)
{
    fg_bytecode_epoch++;
    fg_bytecode_changes++;
}
