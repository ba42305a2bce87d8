#include "config.h"

#include "base/hosted/output_file.h"

#include "base/hosted/print.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

// Global because signal and exit handlers take no argument.
static const char *volatile unfinished_path;

static void remove_unfinished(void)
{
    if (unfinished_path)
        unlink(unfinished_path);
}

static void remove_unfinished_and_die(int number)
{
    remove_unfinished();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

// Past a limit on file size, this makes the write fail instead of ending the process. Unlike
// SIG_IGN, a handler is not inherited by the programs that are started.
static void carry_on(int number)
{
    (void)number;
}

static void handle_if_default(int number, void (*handler)(int))
{
    struct sigaction present;
    if (!sigaction(number, NULL, &present) && present.sa_handler == SIG_DFL)
        (void)signal(number, handler);
}

static void remove_if_ended_early(const char *path)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    static bool registered;
    unfinished_path = path;
    if (!registered)
        registered = !atexit(remove_unfinished);
    for (size_t i = 0; i < FG_COUNT_OF(endings); i++)
        handle_if_default(endings[i], remove_unfinished_and_die);
}

static int write_all(void *target, const char *bytes, size_t length)
{
    const fg_output_file *file = target;
    while (length) {
        ssize_t written = write(file->descriptor, bytes, length);
        if (written >= 0) {
            bytes += written;
            length -= (size_t)written;
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

static int write_compressed(void *target, const char *bytes, size_t length)
{
    fg_output_file *file = target;
    if (!file->gzip)
        file->gzip = gzdopen(fcntl(file->descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "wb4");
    return file->gzip && gzwrite(file->gzip, bytes, (unsigned)length) == (int)length ? 0 : errno;
}

// Where the symbolic links at the end of the path lead, even if nothing is there yet.
static char *follow_links(const char *path)
{
    enum { MOST_LINKS = 40 };
    fg_chars result = {0};
    fg_chars_append_text(&result, path);
    char link[PATH_MAX];
    for (int i = 0; i < MOST_LINKS; i++) {
        ssize_t length = readlink(result.items, link, sizeof link);
        if (length <= 0)
            break;
        size_t folder_length = (size_t)(fg_text_base_name(result.items) - result.items);
        result.count = link[0] == '/' ? 0 : folder_length;
        fg_chars_append(&result, link, (size_t)length);
    }
    return result.items;
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

// It takes over `target`.
static int open_temporary(fg_output_file *file, char *target, mode_t mode)
{
    fg_chars name = {0};
    file->target = target;
    fg_chars_append(&name, file->target, (size_t)(fg_text_base_name(file->target) - file->target));
    fg_chars_append_text(&name, ".flamegrind-XXXXXX");
    int descriptor = mkostemp(name.items, O_CLOEXEC);
    if (descriptor < 0) {
        FG_RELEASE(&name);
        return -1;
    }
    file->temporary = name.items;
    remove_if_ended_early(file->temporary);
    (void)fchmod(descriptor, mode); // some file systems have no modes
    return descriptor;
}

// Returns a descriptor, or -1 with errno set.
static int open_path(fg_output_file *file, const char *path)
{
    struct stat status, stream;
    if (stat(path, &status))
        return errno == ENOENT && *path ? open_temporary(file, follow_links(path), default_mode())
                                        : -1;
    // /dev/stdout can lead to a regular file that the shell has opened, perhaps to append.
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (!fstat(descriptor, &stream) && stream.st_dev == status.st_dev &&
            stream.st_ino == status.st_ino)
            return dup(descriptor);
    if (!S_ISREG(status.st_mode) || fg_text_starts_with(path, "/dev/fd/"))
        return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return access(path, W_OK) ? -1
                              : open_temporary(file, follow_links(path), status.st_mode & 0777);
}

// Nothing at the path is opened or followed, unless this user or root put it there.
static int open_own_path(fg_output_file *file, const char *path)
{
    struct stat status;
    bool is_there = !lstat(path, &status), is_regular = is_there && S_ISREG(status.st_mode);
    if (is_there && !is_regular && (!status.st_uid || status.st_uid == geteuid()))
        return open_path(file, path);
    if (is_regular && access(path, W_OK))
        return -1;
    return open_temporary(file, strdup(path), is_regular ? status.st_mode & 0777 : default_mode());
}

static bool is_standard_output(const char *path)
{
    return !path || fg_text_equal(path, "-");
}

// Removes what is left of the file, and reports the error if there is one.
static bool end(fg_output_file *file, int error)
{
    remove_unfinished();
    unfinished_path = NULL;
    fg_host_release(file->temporary);
    fg_host_release(file->target);
    file->error = error;
    if (error)
        fg_print_error("cannot write %s: %s", file->name, strerror(error));
    return !error;
}

static bool open_file(fg_output_file *file, const char *path, bool is_compressed,
                      int (*open_named)(fg_output_file *file, const char *path))
{
    *file = (fg_output_file){.name = is_standard_output(path) ? "standard output" : path};
    file->descriptor = is_standard_output(path) ? dup(STDOUT_FILENO) : open_named(file, path);
    if (file->descriptor == STDERR_FILENO) { // it was closed, and messages must not land here
        file->descriptor = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(STDERR_FILENO);
    }
    if (file->descriptor < 0) {
        end(file, errno);
        return false;
    }
    file->flags = fcntl(file->descriptor, F_GETFL);
    fcntl(file->descriptor, F_SETFL, file->flags & ~O_NONBLOCK); // gzwrite cannot wait by itself
    handle_if_default(SIGXFSZ, carry_on);
    file->is_compressed = is_compressed;
    file->output = fg_output_open(is_compressed ? write_compressed : write_all, file);
    return true;
}

bool fg_output_file_open(fg_output_file *file, const char *path)
{
    return open_file(file, path, path && fg_text_ends_with(path, ".gz"), open_path);
}

bool fg_output_file_open_own(fg_output_file *file, const char *path)
{
    return open_file(file, path, false, open_own_path);
}

bool fg_output_file_open_gzip(fg_output_file *file, const char *path)
{
    return open_file(file, path, true, open_path);
}

bool fg_output_file_has_ending(const char *path, const char *ending)
{
    if (!path)
        return false;
    size_t length = strlen(path) - (fg_text_ends_with(path, ".gz") ? strlen(".gz") : 0);
    return length >= strlen(ending) &&
           !strncasecmp(path + length - strlen(ending), ending, strlen(ending));
}

bool fg_output_file_names_graph(const char *path)
{
    return fg_output_file_has_ending(path, ".html") || fg_output_file_has_ending(path, ".htm") ||
           fg_output_file_has_ending(path, ".svg");
}

bool fg_output_file_open_text(fg_output_file *file, const char *path)
{
    if (fg_output_file_names_graph(path)) {
        fg_print_error("%s is the name of a graph, and this output is text: give -o another name,"
                       " or draw the graph with 'flamegrind render' or 'flamegrind diff'",
                       path);
        return false;
    }
    return fg_output_file_open(file, path);
}

// Returns 0 or an errno value.
static int close_file(fg_output_file *file)
{
    int error = file->gzip && gzclose(file->gzip) != Z_OK ? errno : 0;
    fcntl(file->descriptor, F_SETFL, file->flags);
    return close(file->descriptor) && !error ? errno : error;
}

bool fg_output_file_commit(fg_output_file *file)
{
    int error = fg_output_close(&file->output);
    if (file->is_compressed && !error)
        error = write_compressed(file, "", 0); // even an empty file has gzip's header
    int closing_error = close_file(file);
    error = error ? error : closing_error;
    if (file->temporary && !error && rename(file->temporary, file->target))
        error = errno;
    if (!error)
        unfinished_path = NULL;
    return end(file, error);
}

void fg_output_file_discard(fg_output_file *file)
{
    file->output.used = 0;
    fg_output_close(&file->output);
    close_file(file);
    end(file, 0);
}

bool fg_output_file_write(const char *path, const fg_chars *text)
{
    fg_output_file file;
    if (!fg_output_file_open(&file, path))
        return false;
    fg_output_bytes(&file.output, text->items, text->count);
    return fg_output_file_commit(&file);
}

bool fg_output_file_would_replace(const char *path, const char *other)
{
    struct stat first, second;
    return !is_standard_output(path) && !stat(path, &first) && !stat(other, &second) &&
           S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool fg_output_file_check(const char *path)
{
    // Opening a pipe would wait for its reader, and closing it would send that reader away.
    struct stat status;
    if (is_standard_output(path) || (!stat(path, &status) && S_ISFIFO(status.st_mode)))
        return true;
    fg_output_file file;
    if (!open_file(&file, path, false, open_path))
        return false;
    fg_output_file_discard(&file);
    return true;
}
