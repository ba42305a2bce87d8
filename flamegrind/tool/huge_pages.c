#include "tool/huge_pages.h"

enum {
    HUGE_PAGE = 2 << 20,
    ADVICE = 14,
    TRANSLATIONS_BETWEEN_LOOKS = 1 << 12,
    MAX_SEGMENTS = 1024
};

void fg_huge_pages_prefer(Addr start, SizeT size)
{
    Addr first = VG_ROUNDUP(start, HUGE_PAGE), end = VG_ROUNDDN(start + size, HUGE_PAGE);
    if (first < end)
        VG_(do_syscall)(__NR_madvise, first, end - first, ADVICE, 0, 0, 0, 0, 0);
}

void fg_huge_pages_note_translation(void)
{
    static unsigned translations;
    static Addr starts[MAX_SEGMENTS];
    if (translations++ % TRANSLATIONS_BETWEEN_LOOKS != 1)
        return;
    Int count = VG_(am_get_segment_starts)(SkAnonV, starts, MAX_SEGMENTS);
    for (Int i = 0; i < count; i++) {
        const NSegment *segment = VG_(am_find_nsegment)(starts[i]);
        fg_huge_pages_prefer(segment->start, segment->end + 1 - segment->start);
    }
}
