#include "tool/heap/memory.h"

#include "tool/heap/residence.h"

enum {
    KNOWN_PAGES = 1 << 14,
    FEW_PAGES = 2 // it is quicker to read them than to ask the kernel
};

static Addr known_pages[KNOWN_PAGES]; // that have been read
static fault_catcher_t former_catcher;
static vki_sigset_t former_mask, open_mask;
static VG_MINIMAL_JMP_BUF(before_fault);
static volatile bool is_probing;

static void catch_fault(Int signal, Addr address)
{
    (void)signal, (void)address;
    if (is_probing)
        VG_MINIMAL_LONGJMP(before_fault);
}

static void touch(Addr page)
{
    (void)*(const volatile char *)page;
}

// Where the jump buffer is the compiler's, it only expects a jump from a call that it cannot see
// into.
static void (*const volatile touch_unseen)(Addr page) = touch;

// Valgrind's own records do not know of a file's end, or of guard pages made by madvise.
static __attribute__((noinline)) bool probe(Addr page)
{
    if (VG_MINIMAL_SETJMP(before_fault)) {
        is_probing = false;
        VG_(sigprocmask)(VKI_SIG_SETMASK, &open_mask, NULL);
        return false;
    }
    is_probing = true;
    touch_unseen(page);
    is_probing = false;
    return true;
}

void fg_memory_open(void)
{
    fg_residence_open();
    fg_fill(known_pages, 0, sizeof known_pages);
    VG_(sigprocmask)(VKI_SIG_SETMASK, NULL, &former_mask);
    open_mask = former_mask;
    VG_(sigdelset)(&open_mask, VKI_SIGSEGV);
    VG_(sigdelset)(&open_mask, VKI_SIGBUS);
    VG_(sigprocmask)(VKI_SIG_SETMASK, &open_mask, NULL);
    former_catcher = VG_(set_fault_catcher)(catch_fault);
}

void fg_memory_close(void)
{
    VG_(set_fault_catcher)(former_catcher);
    VG_(sigprocmask)(VKI_SIG_SETMASK, &former_mask, NULL);
    fg_residence_close();
}

static bool may_be_read(const NSegment *segment)
{
    if (!segment->hasR || !(segment->kind & (SkAnonC | SkFileC | SkShmC)))
        return false;
    if (segment->kind != SkFileC || !(VKI_S_ISCHR(segment->mode) || VKI_S_ISBLK(segment->mode)))
        return true;
    const HChar *path = VG_(am_get_filename)(segment);
    return path && !VG_(strcmp)(path, "/dev/zero");
}

static Addr *known_slot(Addr page)
{
    return &known_pages[page / VKI_PAGE_SIZE % KNOWN_PAGES];
}

static __attribute__((noinline)) Addr find_page(Addr page, Addr end)
{
    bool is_short = end - page <= (size_t)FEW_PAGES * VKI_PAGE_SIZE;
    while (page < end) {
        const NSegment *segment = VG_(am_find_nsegment)(page);
        if (!segment)
            break;
        Addr last = FG_MIN(segment->end, end - 1);
        if (may_be_read(segment))
            for (; page <= last; page += VKI_PAGE_SIZE)
                if (page && (is_short || fg_residence_has_contents(segment, page, last + 1)) &&
                    probe(page))
                    return *known_slot(page) = page;
        page = VG_PGROUNDDN(last) + VKI_PAGE_SIZE;
        if (!page)
            break;
    }
    return end;
}

fg_range fg_memory_readable(fg_range range)
{
    Addr page = VG_PGROUNDDN(range.start);
    if (!page || *known_slot(page) != page)
        page = find_page(page, range.end);
    if (page >= range.end)
        return (fg_range){0, 0};
    return (fg_range){FG_MAX(range.start, page), FG_MIN(range.end, page + VKI_PAGE_SIZE)};
}

static const NSegment *file_segment(Addr address)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);
    return segment && segment->kind == SkFileC ? segment : NULL;
}

bool fg_memory_is_vtable(uintptr_t address)
{
    // An abstract class has null pointers in place of its destructors.
    enum { MOST_NULLS = 2 };
    if (address % sizeof(Addr) || address < VKI_PAGE_SIZE || !file_segment(address))
        return false;
    for (const Addr *slot = (const Addr *)address; slot <= (const Addr *)address + MOST_NULLS;
         slot++) {
        if (!fg_memory_readable((fg_range){(Addr)slot, (Addr)(slot + 1)}).end)
            return false;
        if (*slot)
            return file_segment(*slot) && file_segment(*slot)->hasX;
    }
    return false;
}
