// The idea: a private page holds something if the page map says that it is present or swapped. A
// shared page can keep its contents while this process has no entry for it, after a fork or
// madvise, and then mincore finds it. That also stands in for the page map, which a process that is
// not dumpable cannot open. Reading any other page of shared memory would allocate it.
#include "tool/heap/residence.h"

#include "base/text.h"

#define PAGE_PRESENT (UINT64_C(1) << 63)
#define PAGE_SWAPPED (UINT64_C(1) << 62)

enum {
    WINDOW_PAGES = 1 << 12,
    // Up to this size a shared mapping is read whole if its pages may be on disk.
    LARGEST_READ = 64 << 20
};

static Int page_map; // negative if there is none
static bool is_swapping;
static fg_ranges shared;

static struct {
    Addr start;
    size_t count;
    uint8_t has_contents[WINDOW_PAGES];
} window;

// Lines start like "5000-7000 rw-s".
static void find_shared_mappings(void)
{
    Int fd = VG_(fd_open)("/proc/self/maps", VKI_O_RDONLY, 0);
    if (fd < 0)
        return;
    fg_chars text = {0};
    char part[4096];
    for (Int length; (length = VG_(read)(fd, part, sizeof part)) > 0;)
        fg_chars_append(&text, part, (size_t)length);
    VG_(close)(fd);
    for (HChar *at = text.items; at && at[0] && at[1]; at = VG_(strchr)(at, '\n')) {
        Addr start = (Addr)VG_(strtoull16)(at + (*at == '\n'), &at);
        Addr end = (Addr)VG_(strtoull16)(at + 1, &at);
        if (!VG_(strncmp)(at, " rw", 3) && at[3] && at[4] == 's')
            fg_ranges_set(&shared, (fg_range){start, end}, 1);
    }
    FG_RELEASE(&text);
}

void fg_residence_open(void)
{
    page_map = VG_(fd_open)("/proc/self/pagemap", VKI_O_RDONLY, 0);
    window.count = 0;
    struct vki_sysinfo system;
    is_swapping = !FG_SYSCALL(sysinfo, (UWord)&system) && system.freeswap != system.totalswap;
    find_shared_mappings();
}

void fg_residence_close(void)
{
    if (page_map >= 0)
        VG_(close)(page_map);
    FG_RELEASE(&shared);
}

// The lowest bit of each byte is the answer. If the kernel gives none, it is yes.
static void ask_in_core(Addr start, size_t count, uint8_t *answers)
{
    if (FG_SYSCALL(mincore, start, count * VKI_PAGE_SIZE, (UWord)answers))
        fg_fill(answers, 1, count);
}

static bool add_page_map(void)
{
    static uint64_t entries[WINDOW_PAGES];
    size_t size = window.count * sizeof *entries;
    if (page_map < 0)
        return false;
    SysRes result = VG_(pread)(page_map, entries, (Int)size,
                               (OffT)(window.start / VKI_PAGE_SIZE * sizeof *entries));
    if (sr_isError(result) || sr_Res(result) != size)
        return false;
    for (size_t i = 0; i < window.count; i++)
        window.has_contents[i] |= !!(entries[i] & (PAGE_PRESENT | PAGE_SWAPPED));
    return true;
}

static bool is_on_disk(const NSegment *segment)
{
    const HChar *path = segment->kind == SkFileC ? VG_(am_get_filename)(segment) : NULL;
    return path && !fg_text_starts_with(path, "/dev/") && !fg_text_starts_with(path, "/memfd:");
}

static void move_window(const NSegment *segment, Addr page, Addr end)
{
    // Valgrind can join shared and private memory in one segment.
    size_t index = fg_ranges_search(&shared, page);
    fg_range next = index < shared.count ? shared.items[index].range : (fg_range){end, end};
    bool is_shared = next.start <= page;
    end = FG_MIN(end, is_shared ? next.end : next.start);
    window.start = page;
    window.count = FG_MIN((end - 1 - page) / VKI_PAGE_SIZE + 1, (size_t)WINDOW_PAGES);

    bool is_file = is_on_disk(segment);
    bool is_all = is_shared && (is_file || is_swapping) && next.end - next.start <= LARGEST_READ;
    fg_fill(window.has_contents, is_all, window.count);
    if (is_all)
        return;
    if (is_shared && !is_file)
        ask_in_core(page, window.count, window.has_contents);
    if (add_page_map())
        return;
    // Reading private memory that is untouched allocates nothing.
    if (!is_shared && (is_swapping || is_file))
        fg_fill(window.has_contents, 1, window.count);
    else
        ask_in_core(page, window.count, window.has_contents);
}

bool fg_residence_has_contents(const NSegment *segment, Addr page, Addr end)
{
    if ((page - window.start) / VKI_PAGE_SIZE >= window.count)
        move_window(segment, page, end);
    return window.has_contents[(page - window.start) / VKI_PAGE_SIZE] & 1;
}

size_t fg_residence_bytes(fg_range range)
{
    static uint8_t answers[WINDOW_PAGES];
    size_t pages = 0;
    for (Addr page = VG_PGROUNDDN(range.start); page < range.end;) {
        size_t count = FG_MIN((range.end - 1 - page) / VKI_PAGE_SIZE + 1, (size_t)WINDOW_PAGES);
        if (!FG_SYSCALL(mincore, page, count * VKI_PAGE_SIZE, (UWord)answers))
            for (size_t i = 0; i < count; i++)
                pages += answers[i] & 1;
        page += count * VKI_PAGE_SIZE;
    }
    return pages * VKI_PAGE_SIZE;
}
