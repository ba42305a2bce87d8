#include "config.h"

#include "run/status.h"

#include "base/hosted/print.h"
#include "base/text.h"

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
    FG_PUSH(&status->failed, unescaped(path));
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
    } kinds[] = {{"profile\t", note_profile},
                 {"snapshot\t", note_snapshot},
                 {"failed\t", note_failed},
                 {"progress\t", note_progress}};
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
