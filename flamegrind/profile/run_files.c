#include "profile/run_files.h"

#include "base/text.h"
#include "profile/deliver.h"

static void append_number(fg_chars *out, const char *before, uint64_t number)
{
    char text[FG_NUMBER_SIZE];
    fg_text_number(text, number, 0);
    FG_APPEND(out, before, text);
}

// Returns whether the pattern has the process id.
static bool expand(const fg_image *image, fg_image_host host, fg_chars *path)
{
    bool has_pid = false;
    for (const char *at = image->pattern; *at; at++) {
        if (*at != '%' || !at[1] || *++at == '%') {
            fg_chars_append(path, at, 1);
        } else if (*at == 'q' && at[1] == '{') {
            fg_chars name = {0};
            fg_chars_append(&name, at + 2, fg_text_length_before(at + 2, "}"));
            const char *value = host.variable(name.items);
            fg_chars_append_text(path, value ? value : "");
            at += 1 + name.count + !!at[2 + name.count];
            FG_RELEASE(&name);
        } else {
            has_pid |= *at == 'p';
            append_number(path, "", *at == 'p' ? image->pid : 1); // %n counts a process's files
        }
    }
    return has_pid;
}

void fg_run_files_name(fg_image *image, fg_image_host host, fg_chars *path)
{
    path->count = 0;
    fg_chars_append_text(path, "");
    bool has_pid = expand(image, host, path), is_first = image->pid == image->first_pid;
    if (image->is_special)
        return;
    if (!is_first && !has_pid)
        append_number(path, ".", image->pid);
    for (size_t length = path->count;; image->number++) { // ids come round again in a long run
        path->count = length;
        if (image->number > 1)
            append_number(path, ".", image->number);
        if (is_first || host.modified(path->items) < FG_MAX(image->start_time, 1))
            break;
    }
}

fg_chars fg_run_files_path(const char *own, bool is_special, fg_occasion occasion,
                           uint64_t snapshot)
{
    fg_chars path = {0};
    FG_APPEND(&path, own, !is_special && occasion == FG_AT_INTERVAL ? FG_LATEST_SUFFIX : "");
    if (!is_special && occasion == FG_AT_SNAPSHOT)
        append_number(&path, ".snapshot-", snapshot);
    return path;
}

void fg_run_files_event(fg_chars *lines, const char *event, const uint64_t *numbers, size_t count,
                        const char *text)
{
    fg_chars_append_text(lines, event);
    for (size_t i = 0; i < count; i++)
        append_number(lines, "\t", numbers[i]);
    fg_chars_append_text(lines, text ? "\t" : "");
    for (const char *at = text; at && *at; at++) {
        fg_chars_append(lines, "\\", *at == '\n' || *at == '\\');
        fg_chars_append(lines, *at == '\n' ? "n" : at, 1);
    }
    fg_chars_append_text(lines, "\n");
}

void fg_run_files_events(fg_chars *lines, const fg_chars *notes, const char *path,
                         fg_occasion occasion, uint64_t pid, bool *has_announced)
{
    bool is_written = fg_deliver_has_written(notes, path);
    for (const char *note = notes->items; note < notes->items + notes->count;
         note = fg_deliver_next_note(note))
        if (*note == FG_NOTE_FAILED)
            fg_run_files_event(lines, "failed", NULL, 0, note + 1);
    if (is_written && occasion == FG_AT_SNAPSHOT)
        fg_run_files_event(lines, "snapshot", NULL, 0, path);
    if (is_written && occasion == FG_AT_INTERVAL)
        fg_run_files_event(lines, "latest", &pid, 1, path);
    if (occasion > FG_AT_EXEC)
        return;
    if (is_written && !*has_announced)
        fg_run_files_event(lines, "profile", NULL, 0, path);
    *has_announced |= is_written;
    fg_run_files_event(lines, "finished", &pid, 1, NULL);
}
