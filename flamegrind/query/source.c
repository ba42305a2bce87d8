#include "config.h"

#include "query/source.h"

#include "base/hash.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TAB_WIDTH = 8, LARGEST_SOURCE = 256 << 20 };

// A profile can name anything, so devices and pipes are not even opened.
static bool read_regular_file(const char *path, fg_chars *text)
{
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode) || status.st_size > LARGEST_SOURCE)
        return false;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    size_t size = (size_t)status.st_size;
    FG_RESERVE(text, size + 1);
    ssize_t got = 1;
    while (text->count < size && (got > 0 || (got < 0 && errno == EINTR))) {
        got = read(descriptor, text->items + text->count, size - text->count);
        text->count += got > 0 ? (size_t)got : 0;
    }
    (void)close(descriptor);
    text->items[text->count] = '\0';
    return got >= 0;
}

static fg_source_state state_of(const fg_file *file, const fg_chars *text)
{
    if (!file->size)
        return FG_SOURCE_UNCHECKED;
    bool same =
        file->size == text->count && file->checksum == fg_hash_adler32(1, text->items, text->count);
    return same ? FG_SOURCE_UNCHANGED : FG_SOURCE_CHANGED;
}

// With links and .. resolved. `least` is the shortest that the folder's own path may be.
static bool lies_under(const char *path, const char *folder, size_t least)
{
    char *file = realpath(path, NULL), *top = realpath(folder, NULL);
    size_t length = top ? strlen(top) : 0;
    bool is_under = file && length >= least && !strncmp(file, top, length) &&
                    (length == 1 || file[length] == '/');
    free(file);
    free(top);
    return is_under;
}

// To work in the root folder, as in a container, is not to offer every file.
static bool is_offered(const char *path, fg_source_search search)
{
    bool is_under = lies_under(path, ".", 2);
    for (size_t i = 0; i < search.count && !is_under; i++)
        is_under = lies_under(path, search.folders[i], 1);
    return is_under;
}

static void consider(fg_source *best, const fg_file *file, fg_source_search search,
                     const char *folder, const char *tail)
{
    if (best->state >= FG_SOURCE_UNCHECKED)
        return;
    fg_source found = {0};
    fg_chars_append_text(&found.path, folder);
    fg_chars_append_text(&found.path, *folder && !fg_text_ends_with(folder, "/") ? "/" : "");
    fg_chars_append_text(&found.path, tail);
    if (read_regular_file(found.path.items, &found.text))
        found.state = state_of(file, &found.text);
    if (found.state && found.state != FG_SOURCE_UNCHANGED &&
        !is_offered(found.path.items, search)) {
        found.state = FG_SOURCE_WITHHELD;
        FG_RELEASE(&found.text);
    }
    if (found.state > best->state) {
        fg_source_release(best);
        *best = found;
    } else {
        fg_source_release(&found);
    }
}

static void find_lines(fg_source *source)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *text = source->text.items;
    size_t start = text && fg_text_starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    while (text && start < source->text.count) {
        FG_PUSH(&source->starts, start);
        const char *end = memchr(text + start, '\n', source->text.count - start);
        start = end ? (size_t)(end - text) + 1 : source->text.count;
    }
}

fg_source fg_source_load(const fg_symbols *symbols, fg_file_id file, fg_source_search search)
{
    const fg_file *recorded = &symbols->files.items[file];
    const char *path = fg_symbols_text(symbols, recorded->path);
    fg_source source = {0};
    for (const char *tail = path; tail; tail = strchr(tail, '/')) {
        tail += strspn(tail, "/");
        for (size_t i = 0; i < search.count; i++)
            consider(&source, recorded, search, search.folders[i], tail);
    }
    consider(&source, recorded, search, "", path);
    find_lines(&source);
    return source;
}

void fg_source_release(fg_source *source)
{
    FG_RELEASE(&source->path);
    FG_RELEASE(&source->text);
    FG_RELEASE(&source->starts);
}

void fg_source_append_line(const fg_source *source, size_t line, fg_chars *out)
{
    fg_chars_append_text(out, "");
    if (!line || line > source->starts.count)
        return;
    const char *next = source->text.items + source->starts.items[line - 1];
    const char *end = source->text.items + (line < source->starts.count ? source->starts.items[line]
                                                                        : source->text.count);
    while (end > next && (end[-1] == '\n' || end[-1] == '\r'))
        end--;
    size_t start = out->count;
    for (const char *tab; (tab = memchr(next, '\t', (size_t)(end - next))); next = tab + 1) {
        fg_text_append_printable(out, next, (size_t)(tab - next));
        fg_chars_append(out, "        ", TAB_WIDTH - (out->count - start) % TAB_WIDTH);
    }
    fg_text_append_printable(out, next, (size_t)(end - next));
}

const char *fg_source_problem(fg_source_state state)
{
    if (state == FG_SOURCE_MISSING)
        return "was not found; --source-dir=DIR looks for it elsewhere";
    if (state == FG_SOURCE_WITHHELD)
        return "is not shown: it has changed or has no checksum, and lies outside the working"
               " folder; --source-dir=DIR allows its folder";
    if (state == FG_SOURCE_CHANGED)
        return "has changed since it was profiled, so costs may stand beside the wrong lines";
    return NULL;
}
