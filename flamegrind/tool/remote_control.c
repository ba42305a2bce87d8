#include "tool/remote_control.h"

#include "tool/companion/channel.h"
#include "tool/companion/companion.h"
#include "tool/output/dump.h"
#include "tool/regions.h"
#include "tool/state.h"
#include "tool/wake.h"

static Int bell = -1;

// It may discard translations. That is safe here, since no generated code is running.
static void set_counting(bool is_on)
{
    VG_(ok_to_discard_translations) = True;
    fg_regions_set_counting(is_on);
    VG_(ok_to_discard_translations) = False;
}

static void carry_out(char kind, const char *name)
{
    static uint64_t clock_at_latest;
    if (kind == FG_REMOTE_START || kind == FG_REMOTE_STOP) {
        set_counting(kind == FG_REMOTE_START);
    } else if (kind == FG_REMOTE_LATEST) {
        FG_HOOKS_CALL(flush, );
        if (clock_at_latest != fg_state.tracker->clock)
            fg_dump_latest();
        clock_at_latest = fg_state.tracker->clock;
    } else if (fg_dump_snapshot(*name ? name : NULL) && kind == FG_REMOTE_SNAPSHOT_AND_RESET) {
        fg_dump_reset();
    }
}

static void attend(void)
{
    char rings[256];
    fg_chars action = {0};
    if (VG_(read)(bell, rings, sizeof rings) > 0 && fg_companion_take_action(&action)) {
        carry_out(action.items[0], action.items + 1);
        fg_companion_tell((fg_question){FG_ASK_DONE, .text_length = 0});
    }
    FG_RELEASE(&action);
}

// Valgrind sets its signal handlers after the tool has started, so this waits for the program.
static void listen(ULong blocks)
{
    (void)blocks;
    Int ends[2];
    if (bell >= 0 || fg_companion_absence() || !fg_channel_open_pair(ends))
        return;
    bell = VG_(safe_fd)(ends[0]);
    fg_wake_watch(bell, attend);
    fg_companion_give_bell(ends[1]);
    fg_channel_close(&ends[1]);
}

void fg_remote_control_suspend(void)
{
    if (bell >= 0)
        fg_wake_unwatch(bell);
    fg_channel_close(&bell);
}

static void in_child(ThreadId tid)
{
    (void)tid;
    fg_channel_close(&bell); // it is still the parent's
}

const fg_hooks fg_remote_control_hooks = {.end_timeslice = listen, .in_child = in_child};
