#include "config.h"

#include "run/status.h"

#include "base/hosted/print.h"
#include "base/text.h"
#include "profile/run_files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool fg_status_open(fg_status *status)
{
    const char *folder = getenv("TMPDIR");
    if (!folder || *folder != '/' || strchr(folder, '%')) // the tool would expand those
        folder = "/tmp";
    fg_chars path = {0};
    fg_chars_format(&path, "%s/flamegrind-status-XXXXXX", folder);
    *status = (fg_status){.path = path.items, .descriptor = mkostemp(path.items, O_CLOEXEC)};
    if (status->descriptor >= 0)
        return true;
    fg_print_error("cannot create a file in %s: %s; set TMPDIR to another folder", folder,
                   strerror(errno));
    FG_RELEASE(&path);
    return false;
}

void fg_status_remove_file(const fg_status *status)
{
    unlink(status->path);
    close(status->descriptor);
}

void fg_status_release(fg_status *status)
{
    for (size_t i = 0; i < status->profiles.count; i++)
        fg_host_release(status->profiles.items[i]);
    for (size_t i = 0; i < status->failed.count; i++)
        fg_host_release(status->failed.items[i]);
    for (size_t i = 0; i < status->images.count; i++) {
        fg_host_release(status->images.items[i].name);
        fg_host_release(status->images.items[i].latest);
    }
    FG_RELEASE(&status->images);
    fg_map_release(&status->image_rows);
    FG_RELEASE(&status->profiles);
    FG_RELEASE(&status->failed);
    FG_RELEASE(&status->processes);
    FG_RELEASE(&status->unread);
    fg_host_release(status->path);
}

static char *unescaped(const char *text)
{
    fg_chars copy = {0};
    fg_chars_append_text(&copy, "");
    for (; *text; text++) {
        bool is_escape = text[0] == '\\' && text[1];
        text += is_escape;
        fg_chars_append(&copy, is_escape && *text == 'n' ? "\n" : text, 1);
    }
    return copy.items;
}

static void note_profile(fg_status *status, const char *path)
{
    FG_PUSH(&status->profiles, unescaped(path));
}

static void note_snapshot(fg_status *status, const char *path)
{
    (void)path;
    status->snapshots++;
}

static void note_failed(fg_status *status, const char *path)
{
    char *file = unescaped(path);
    for (size_t i = 0; i < status->failed.count; i++)
        if (fg_text_equal(status->failed.items[i], file)) {
            fg_host_release(file);
            return;
        }
    FG_PUSH(&status->failed, file);
}

static void note_fork(fg_status *status, const char *pid)
{
    (void)pid;
    status->forks++;
}

static void note_beginning(fg_status *status, const char *fields)
{
    char *next = NULL;
    int pid = (int)strtol(fields, &next, 10);
    status->forks_begun += strtoul(next, &next, 10);
    status->follows_exec = strtol(next, &next, 10);
    FG_PUSH(&status->images, ((fg_status_image){pid, .name = unescaped(next + !!*next)}));
    fg_map_set(&status->image_rows, (uint64_t)pid, (uint32_t)status->images.count);
}

// The last image of the process whose id starts the fields, or NULL.
static fg_status_image *image_of(const fg_status *status, const char *fields)
{
    uint32_t row = fg_map_get(&status->image_rows, strtoull(fields, NULL, 10));
    return row ? &status->images.items[row - 1] : NULL;
}

static void set_finished(fg_status_image *image, bool is_finished)
{
    if (!image)
        return;
    image->is_finished = is_finished;
    fg_host_release(image->latest);
    image->latest = NULL;
}

static void note_finished(fg_status *status, const char *pid)
{
    set_finished(image_of(status, pid), true);
}

static void note_resumed(fg_status *status, const char *pid)
{
    set_finished(image_of(status, pid), false);
}

static void note_latest(fg_status *status, const char *fields)
{
    fg_status_image *image = image_of(status, fields);
    const char *path = strchr(fields, '\t');
    if (image && path && !image->latest && fg_text_ends_with(path, FG_LATEST_SUFFIX))
        image->latest = unescaped(path + 1);
}

// It takes the place of a profile that was written before an exec that failed.
void fg_status_use_latest(fg_status *status)
{
    for (size_t i = 0; i < status->images.count; i++) {
        const char *latest = status->images.items[i].latest;
        if (!latest)
            continue;
        size_t length = strlen(latest) - strlen(FG_LATEST_SUFFIX), row = 0;
        while (row < status->profiles.count &&
               (strncmp(status->profiles.items[row], latest, length) != 0 ||
                status->profiles.items[row][length]))
            row++;
        if (row == status->profiles.count)
            FG_PUSH(&status->profiles, NULL);
        fg_host_release(status->profiles.items[row]);
        status->profiles.items[row] = strdup(latest);
    }
}

static void note_progress(fg_status *status, const char *fields)
{
    char *next = NULL;
    fg_status_process now = {.pid = (int)strtol(fields, &next, 10)};
    now.instructions = strtoull(next, &next, 10);
    now.live_bytes = strtoull(next, NULL, 10);
    for (size_t i = 0; i < status->processes.count; i++) {
        fg_status_process *known = &status->processes.items[i];
        if (known->pid != now.pid)
            continue;
        if (now.instructions < known->instructions) // after an exec or a reset
            status->ended_instructions += known->instructions;
        *known = now;
        return;
    }
    FG_PUSH(&status->processes, now);
}

static void note_line(fg_status *status, const char *line)
{
    static const struct {
        const char *start;
        void (*note)(fg_status *status, const char *rest);
    } kinds[] = {
        {"profile\t", note_profile},   {"snapshot\t", note_snapshot}, {"failed\t", note_failed},
        {"progress\t", note_progress}, {"forked\t", note_fork},       {"began\t", note_beginning},
        {"finished\t", note_finished}, {"resumed\t", note_resumed},   {"latest\t", note_latest}};
    for (size_t i = 0; i < FG_COUNT_OF(kinds); i++)
        if (fg_text_starts_with(line, kinds[i].start))
            kinds[i].note(status, line + strlen(kinds[i].start));
}

static void retire_ended_processes(fg_status *status)
{
    for (size_t i = status->processes.count; i--;) {
        fg_status_process *process = &status->processes.items[i];
        if (kill(process->pid, 0) && errno == ESRCH) {
            status->ended_instructions += process->instructions;
            *process = status->processes.items[--status->processes.count];
        }
    }
}

void fg_status_update(fg_status *status)
{
    fg_chars *unread = &status->unread;
    char buffer[4096];
    for (ssize_t length; (length = read(status->descriptor, buffer, sizeof buffer)) > 0;) {
        fg_chars_append(unread, buffer, (size_t)length);
        char *line = unread->items;
        for (char *end; (end = strchr(line, '\n')); line = end + 1) {
            *end = '\0';
            note_line(status, line);
        }
        unread->count -= (size_t)(line - unread->items);
        memmove(unread->items, line, unread->count);
    }
    retire_ended_processes(status);
}

fg_status_process fg_status_total(const fg_status *status)
{
    fg_status_process total = {.instructions = status->ended_instructions};
    for (size_t i = 0; i < status->processes.count; i++) {
        total.instructions += status->processes.items[i].instructions;
        total.live_bytes += status->processes.items[i].live_bytes;
    }
    return total;
}
