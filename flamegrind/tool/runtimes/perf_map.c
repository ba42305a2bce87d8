#include "tool/runtimes/perf_map.h"

#include "base/text.h"
#include "tool/state.h"

typedef struct {
    fg_range range;
    fg_string_id name;
    fg_code code; // zeros until it has been asked for
} entry;

static struct {
    fg_perf_map_namer *namer;
    FG_ARRAY(entry) entries; // in order, and without overlaps
    fg_strings names;
    fg_chars line;    // what has been read of the last
    Long offset;      // how far the file has been read
    Int pid;          // whose file that is: a forked child keeps the entries, and has its own
    ULong start_time; // an older file is that of an earlier process with this id
    bool is_current;
} map;

fg_code fg_perf_map_plain_name(const char *name)
{
    return (fg_code){fg_symbols_named(fg_state.tracker->symbols, name, FG_KIND_JITTED),
                     FG_CODE_ENTRY};
}

void fg_perf_map_start(fg_perf_map_namer *namer)
{
    struct vki_timeval now;
    VG_(gettimeofday)(&now, NULL);
    map.namer = namer;
    map.start_time = (ULong)now.tv_sec - 1; // files get their times from a coarser clock
}

// The position of the first entry that ends after `address`.
static size_t search(Addr address)
{
    size_t low = 0, high = map.entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (map.entries.items[middle].range.end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Returns whether it took the place of code that has run.
static bool add_line(const char *line)
{
    HChar *size, *name;
    entry added = {0};
    added.range.start = (Addr)VG_(strtoull16)(line, &size);
    added.range.end = added.range.start + (Addr)VG_(strtoull16)(size, &name);
    if (size == line || *size != ' ' || *name != ' ' || !name[1] ||
        added.range.end <= added.range.start)
        return false;
    added.name = fg_strings_intern_text(&map.names, name + 1);
    size_t first = search(added.range.start), last = first, count = map.entries.count;
    bool replaces = false;
    for (; last < count && map.entries.items[last].range.start < added.range.end; last++)
        replaces |= map.entries.items[last].code.function != 0;
    FG_RESERVE(&map.entries, count + 1);
    entry *entries = map.entries.items;
    VG_(memmove)(&entries[first + 1], &entries[last], (count - last) * sizeof *entries);
    entries[first] = added;
    map.entries.count = count + 1 - (last - first);
    return replaces;
}

static bool add_text(const char *text, size_t length)
{
    bool replaces = false;
    for (size_t i = 0; i < length; i++) {
        if (text[i] != '\n') {
            fg_chars_append(&map.line, &text[i], text[i] != '\r');
        } else if (map.line.count) {
            replaces |= add_line(map.line.items);
            map.line.count = 0;
        }
    }
    return replaces;
}

static const char *path(void)
{
    static char text[sizeof "/tmp/perf-.map" + FG_NUMBER_SIZE];
    VG_(sprintf)(text, "/tmp/perf-%d.map", map.pid);
    return text;
}

static void read_new_lines(void)
{
    static char buffer[1 << 14];
    Int pid = VG_(getpid)();
    bool is_child = pid != map.pid, replaces = false;
    map.pid = pid;
    map.is_current = true;
    struct vg_stat status;
    bool is_ours = !sr_isError(VG_(stat)(path(), &status)) && VKI_S_ISREG(status.mode) &&
                   status.uid == (UInt)VG_(geteuid)() && status.mtime >= map.start_time;
    if (is_child || !is_ours || status.size < map.offset) {
        map.offset = 0;
        map.line.count = 0;
    }
    Int fd = is_ours && status.size > map.offset
                 ? VG_(fd_open)(path(), VKI_O_RDONLY | VKI_O_NONBLOCK, 0)
                 : -1;
    if (fd < 0)
        return;
    for (SysRes got;
         !sr_isError(got = VG_(pread)(fd, buffer, sizeof buffer, (OffT)map.offset)) && sr_Res(got);
         map.offset += (Long)sr_Res(got))
        replaces |= add_text(buffer, sr_Res(got));
    VG_(close)(fd);
    if (replaces)
        FG_HOOKS_CALL(forget_code, );
}

// Generated code repeats calls without asking, so a map that is in use is read at once.
void fg_perf_map_touch(void)
{
    map.is_current = false;
    if (map.entries.count)
        read_new_lines();
}

bool fg_perf_map_find(Addr address, fg_routine *routine)
{
    if (!map.is_current)
        read_new_lines();
    size_t position = search(address);
    entry *found = position < map.entries.count ? &map.entries.items[position] : NULL;
    if (!found || address < found->range.start) {
        if (found)
            routine->range.end = FG_MIN(routine->range.end, found->range.start);
        if (position)
            routine->range.start =
                FG_MAX(routine->range.start, map.entries.items[position - 1].range.end);
        return false;
    }
    if (!found->code.function)
        found->code = map.namer(fg_strings_get(&map.names, found->name).text);
    routine->range = found->range;
    routine->code = (fg_code){found->code.function, found->code.traits & ~FG_PERF_MAP_HOLDS_ENTRY};
    routine->is_entered_anywhere = found->code.traits & FG_PERF_MAP_HOLDS_ENTRY;
    return true;
}

bool fg_perf_map_is_used(void)
{
    return map.entries.count;
}

bool fg_perf_map_is_missed(void)
{
    return map.pid && !map.entries.count;
}

void fg_perf_map_remove_file(void)
{
    if (map.offset && map.pid == VG_(getpid)())
        VG_(unlink)(path());
}
