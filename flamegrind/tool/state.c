#include "tool/state.h"

fg_tool_state fg_state;

enum { FARTHEST_SHADOW = 1 << 14 };

// The layout of the core's thread record is private and differs between versions, so the shadow
// registers are found by writing to them.
static size_t find_guest_offset(ThreadId tid)
{
    const uint64_t mark = UINT64_C(0x466c616d65677264);
    VG_(set_shadow_regs_area)(tid, 1, 0, sizeof mark, (const UChar *)&mark);
    const uint64_t *words = VG_(get_ThreadState)(tid);
    size_t index = 0;
    while (words[index] != mark)
        tl_assert(++index < FARTHEST_SHADOW / sizeof mark);
    return index * sizeof mark - sizeof(VexGuestArchState);
}

VexGuestArchState *fg_state_guest(ThreadId tid)
{
    static size_t offset;
    if (!offset)
        offset = find_guest_offset(tid);
    return (VexGuestArchState *)((char *)VG_(get_ThreadState)(tid) + offset);
}
