#include "tool/output/files.h"

#include "base/text.h"

// Linux's, where Valgrind's headers have no name for them.
enum { NAME_TOO_LONG = 36, TOO_MANY_LINKS = 40, OVER_QUOTA = 122, MAX_LINKS = 40 };

// Returns false for a name of an open file, such as /dev/stdout, or a loop of links.
static bool follow_links(fg_chars *path, const char *start)
{
    static char target[VKI_PATH_MAX];
    fg_chars_append_text(path, start);
    for (int links = 0; links < MAX_LINKS; links++) {
        SSizeT length = VG_(readlink)(path->items, target, sizeof target);
        if (length <= 0)
            return true;
        if (fg_text_starts_with(path->items, "/proc/") ||
            fg_text_starts_with(path->items, "/dev/fd/"))
            return false;
        path->count = target[0] == '/' ? 0 : (size_t)(fg_text_base_name(path->items) - path->items);
        fg_chars_append(path, target, (size_t)length);
    }
    return false;
}

bool fg_files_is_special(const char *path)
{
    struct vg_stat status;
    if (!sr_isError(VG_(stat)(path, &status)) && !VKI_S_ISREG(status.mode))
        return true;
    fg_chars target = {0};
    bool is_plain = follow_links(&target, path);
    FG_RELEASE(&target);
    return !is_plain;
}

// A write that fails can also raise a signal, which would be delivered to the program.
static int write_all(void *target, const char *bytes, size_t length)
{
    const fg_file_writer *writer = target;
    while (length) {
        Int written = VG_(write)(writer->fd, bytes, (Int)FG_MIN(length, (size_t)1 << 30));
        if (written == -VKI_EINTR)
            continue;
        if (written == -VKI_EFBIG || written == -VKI_EPIPE)
            fg_discard_signal(written == -VKI_EFBIG ? VKI_SIGXFSZ : VKI_SIGPIPE);
        if (written <= 0)
            return written ? -written : VKI_ENOSPC;
        bytes += written;
        length -= (size_t)written;
    }
    return 0;
}

void fg_files_open(fg_file_writer *writer, const char *path)
{
    *writer = (fg_file_writer){.output = fg_output_open(write_all, writer), .fd = -1};
    SysRes file;
    if (fg_files_is_special(path)) {
        file = VG_(open)(path, VKI_O_WRONLY | VKI_O_APPEND, 0);
    } else {
        follow_links(&writer->path, path);
        char name[64];
        VG_(sprintf)(name, ".flamegrind-%d-%u.tmp", VG_(getpid)(), VG_(read_millisecond_timer)());
        const char *folder = writer->path.items;
        fg_chars_append(&writer->temporary, folder, (size_t)(fg_text_base_name(folder) - folder));
        fg_chars_append_text(&writer->temporary, name);
        file = VG_(open)(writer->temporary.items, VKI_O_WRONLY | VKI_O_CREAT | VKI_O_EXCL, 0666);
    }
    if (sr_isError(file))
        writer->output.error = (int)sr_Err(file);
    else
        writer->fd = (Int)sr_Res(file);
}

static int finish(fg_file_writer *writer, bool keeps)
{
    int error = fg_output_close(&writer->output);
    if (writer->fd >= 0)
        VG_(close)(writer->fd);
    if (writer->fd >= 0 && writer->temporary.count) {
        if (keeps && !error && VG_(rename)(writer->temporary.items, writer->path.items))
            error = VKI_EACCES;
        if (error || !keeps)
            VG_(unlink)(writer->temporary.items);
    }
    FG_RELEASE(&writer->path);
    FG_RELEASE(&writer->temporary);
    return error;
}

int fg_files_close(fg_file_writer *writer)
{
    return finish(writer, true);
}

int fg_files_probe(const char *path)
{
    struct vg_stat status;
    SysRes found = VG_(stat)(path, &status);
    if (sr_isError(found) && sr_Err(found) != VKI_ENOENT)
        return (int)sr_Err(found);
    if (!sr_isError(found) && VKI_S_ISDIR(status.mode))
        return VKI_EISDIR;
    if (!sr_isError(found) && VG_(access)(path, False, True, False))
        return VKI_EACCES;
    // To open and close a pipe would end its reader's input.
    if (fg_files_is_special(path))
        return 0;
    fg_file_writer writer;
    fg_files_open(&writer, path);
    return finish(&writer, false);
}

const char *fg_files_error_text(int error)
{
    switch (error) {
    case NAME_TOO_LONG:
        return "File name too long";
    case TOO_MANY_LINKS:
        return "Too many levels of symbolic links";
    case OVER_QUOTA:
        return "Disk quota exceeded";
    default:
        return VG_(strerror)((UWord)error);
    }
}
