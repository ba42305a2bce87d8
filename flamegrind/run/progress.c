#include "run/progress.h"

#include "base/hosted/messages.h"
#include "base/text.h"
#include "report/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define MAKE_ROOM_BELOW "\033D\033M" // down, scrolling if need be, and up again
#define SCROLL_DOWN_TO_ROW "\033[1;%ur"
#define CLEAR_ROW "\033[%u;1H\033[0m\033[2K"
#define SAVE_TITLE "\033[22;2t"
#define RESTORE_TITLE "\033[23;2t"
#define SET_TITLE "\033]2;%s\a"

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

fg_progress fg_progress_start(bool is_wanted)
{
    const char *type = getenv("TERM");
    bool is_dumb = type && fg_text_equal(type, "dumb");
    return (fg_progress){.is_enabled = is_wanted && !is_dumb && isatty(STDERR_FILENO),
                         .start = seconds_now()};
}

// In one write, so that the program's output cannot come between its parts.
static void send(fg_chars *sequence)
{
    (void)fwrite(sequence->items, 1, sequence->count, stderr);
    FG_RELEASE(sequence);
}

void fg_progress_hide(fg_progress *progress)
{
    fg_chars sequence = {0};
    struct winsize size = {0};
    if (progress->row) {
        ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
        fg_chars_format(&sequence, SAVE_CURSOR SCROLL_DOWN_TO_ROW, (unsigned)size.ws_row);
        if (progress->row <= size.ws_row) // a smaller window has cut the row off
            fg_chars_format(&sequence, CLEAR_ROW, progress->row);
        fg_chars_append_text(&sequence, RESTORE_CURSOR);
    }
    if (progress->is_in_title)
        fg_chars_append_text(&sequence, RESTORE_TITLE);
    if (sequence.count)
        send(&sequence);
    progress->row = 0;
    progress->is_in_title = false;
}

// Not in the background, and not while an editor, a pager or a prompt reads single keys.
static bool terminal_is_free(void)
{
    struct termios modes;
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return (foreground <= 0 || foreground == getpgrp()) && !tcgetattr(STDERR_FILENO, &modes) &&
           modes.c_lflag & ICANON;
}

static void describe(fg_chars *text, uint64_t instructions, uint64_t live_bytes, unsigned seconds)
{
    fg_chars_format(text, "flamegrind: %s instructions, %s live heap, %u:%02u",
                    fg_numbers_amount(NULL, instructions).text, fg_numbers_bytes(live_bytes).text,
                    seconds / 60, seconds % 60);
}

// A terminal that does not tell its size has no last row to reserve, and gets a title instead.
static void draw(fg_progress *progress, const char *text)
{
    struct winsize size = {0};
    fg_chars sequence = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) || size.ws_row < 3 || size.ws_col < 2) {
        fg_chars_format(&sequence, "%s" SET_TITLE, progress->is_in_title ? "" : SAVE_TITLE, text);
        progress->is_in_title = true;
    } else {
        if (progress->row != size.ws_row) {
            fg_progress_hide(progress);
            progress->row = size.ws_row;
            fg_chars_append_text(&sequence, MAKE_ROOM_BELOW);
        }
        fg_chars_format(&sequence, SAVE_CURSOR SCROLL_DOWN_TO_ROW CLEAR_ROW "%.*s" RESTORE_CURSOR,
                        progress->row - 1, progress->row, size.ws_col - 1, text);
    }
    send(&sequence);
}

void fg_progress_show(fg_progress *progress, uint64_t instructions, uint64_t live_bytes)
{
    const double delay = 1.0, interval = 0.45;
    double now = seconds_now();
    if (!progress->is_enabled || !instructions || now - progress->start < delay)
        return;
    if (!terminal_is_free()) {
        fg_progress_hide(progress);
    } else if (now - progress->last_drawn >= interval) {
        fg_chars text = {0};
        describe(&text, instructions, live_bytes, (unsigned)(now - progress->start));
        draw(progress, text.items);
        FG_RELEASE(&text);
        progress->last_drawn = now;
    }
}
