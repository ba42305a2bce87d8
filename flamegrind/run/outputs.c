#include "config.h"

#include "run/outputs.h"

#include "base/hash.h"
#include "base/hosted/output_file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_SHOWN = 4096 };

void fg_outputs_open(fg_outputs *outputs, fg_image first, const char *status_file)
{
    *outputs = (fg_outputs){first, .status_file = open(status_file, O_WRONLY | O_APPEND)};
    outputs->image.number--;
    void *shared = *status_file ? mmap(NULL, MOST_SHOWN * sizeof *outputs->shown,
                                       PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)
                                : MAP_FAILED;
    outputs->shown = shared == MAP_FAILED ? NULL : shared;
}

static const char *variable(const char *name)
{
    return getenv(name);
}

static uint64_t modified(const char *path)
{
    struct stat status;
    return lstat(path, &status) ? 0
                                : (uint64_t)status.st_mtim.tv_sec * 1000000 +
                                      (uint64_t)status.st_mtim.tv_nsec / 1000;
}

// A launcher can set a variable of the name, such as a rank. A value that could lead to another
// folder is not taken.
static void take_variable(const char *setting, const char *pattern)
{
    fg_chars name = {0}, use = {0};
    fg_chars_append(&name, setting, strcspn(setting, "="));
    FG_APPEND(&use, "%q{", name.items, "}");
    const char *value = setting + name.count + !!setting[name.count], *old = getenv(name.items);
    if (strstr(pattern, use.items) && old && !strchr(old, '/') && !strchr(value, '/') &&
        value[strspn(value, ".")])
        setenv(name.items, value, true);
    FG_RELEASE(&name);
    FG_RELEASE(&use);
}

void fg_outputs_begin(fg_outputs *outputs, uint64_t pid, fg_texts variables)
{
    for (size_t i = 0; i < variables.count; i++)
        take_variable(variables.items[i], outputs->image.pattern);
    bool is_forked = outputs->path.count && outputs->image.pid != pid;
    outputs->image.number = is_forked ? 1 : outputs->image.number + 1;
    outputs->image.pid = pid;
    outputs->has_announced = outputs->has_latest = false;
    fg_run_files_name(&outputs->image, (fg_image_host){variable, modified}, &outputs->path);
}

// In one piece, since processes share the file.
static void append_status(const fg_outputs *outputs, fg_chars *lines)
{
    if (outputs->status_file >= 0 && lines->count)
        (void)!write(outputs->status_file, lines->items, lines->count);
    FG_RELEASE(lines);
}

void fg_outputs_report(const fg_outputs *outputs, const char *event, const uint64_t *numbers,
                       size_t count, const char *text)
{
    uint64_t all[4] = {outputs->image.pid};
    FG_ASSERT(count < FG_COUNT_OF(all));
    for (size_t i = 0; i < count; i++)
        all[i + 1] = numbers[i];
    fg_chars line = {0};
    fg_run_files_event(&line, event, all, count + 1, text);
    append_status(outputs, &line);
}

typedef struct {
    fg_output_file file;
    bool is_opened_by_tool, is_open;
    fg_output nowhere;
} run_file;

static int refuse_bytes(void *target, const char *bytes, size_t length)
{
    (void)target, (void)bytes, (void)length;
    return EBADF;
}

static fg_output *open_file(void *data, const char *path)
{
    run_file *out = data;
    out->is_open = fg_output_file_open_own(&out->file, out->is_opened_by_tool ? NULL : path);
    if (!out->is_open)
        out->nowhere = fg_output_open(refuse_bytes, NULL);
    return out->is_open ? &out->file.output : &out->nowhere;
}

static const char *close_file(void *data)
{
    run_file *out = data;
    if (!out->is_open)
        fg_output_close(&out->nowhere);
    return out->is_open && fg_output_file_commit(&out->file) ? NULL : strerror(out->file.error);
}

// Whether no process of the run has shown this warning yet.
static bool claim_warning(const fg_outputs *outputs, const char *warning)
{
    size_t length = strlen(warning);
    uint64_t hash =
        (uint64_t)fg_hash_bytes(warning, length) << 32 | fg_hash_adler32(1, warning, length);
    for (size_t i = 0; outputs->shown && i < MOST_SHOWN; i++) {
        uint64_t known = __sync_val_compare_and_swap(&outputs->shown[i], 0, hash);
        if (!known || known == hash)
            return !known;
    }
    return true;
}

static void drop_warnings(const fg_outputs *outputs, bool drops_all, fg_chars *notes)
{
    fg_chars kept = {0};
    for (const char *note = notes->items; note < notes->items + notes->count;
         note = fg_deliver_next_note(note))
        if (*note != FG_NOTE_WARNING ||
            (!drops_all && claim_warning(outputs, fg_profile_warning_gist(note + 1))))
            fg_chars_append(&kept, note, strlen(note) + 1);
    FG_RELEASE(notes);
    *notes = kept;
}

void fg_outputs_write(fg_outputs *outputs, fg_profile *profile, fg_delivery delivery,
                      fg_occasion occasion, fg_chars *notes)
{
    run_file out = {.is_opened_by_tool = outputs->image.is_special};
    if (outputs->image.is_special || occasion == FG_AT_INTERVAL)
        delivery.folded = 0;
    fg_deliver_files(profile, delivery, (fg_file_host){open_file, close_file, &out}, notes);
    fg_chars lines = {0};
    fg_run_files_events(&lines, notes, delivery.path, occasion, outputs->image.pid,
                        &outputs->has_announced);
    append_status(outputs, &lines);
    outputs->has_latest |= occasion == FG_AT_INTERVAL;
    if (occasion <= FG_AT_EXEC && outputs->has_latest &&
        fg_deliver_has_written(notes, delivery.path)) {
        fg_chars latest = fg_run_files_path(outputs->path.items, false, FG_AT_INTERVAL, 0);
        unlink(latest.items);
        FG_RELEASE(&latest);
    }
    drop_warnings(outputs, occasion == FG_AT_INTERVAL, notes);
}
