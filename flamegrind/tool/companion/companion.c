#include "tool/companion/companion.h"

#include "profile/write.h"
#include "tool/companion/channel.h"
#include "tool/companion/launch.h"
#include "tool/options.h"

static Int channel = -1;
static Int childs_channel = -1; // during a fork
static const char *absence;

// Returns false.
static bool lose(const char *reason)
{
    fg_channel_close(&channel);
    absence = absence ? absence : reason;
    return false;
}

static bool check(bool is_there)
{
    return is_there || lose("the flamegrind program, which reads debug info, ended early");
}

const char *fg_companion_absence(void)
{
    return absence;
}

static void add_text(fg_chars *texts, const char *text)
{
    fg_chars_append(texts, text, fg_length(text) + 1);
}

static bool ask(fg_question question, fg_chars *texts, const Int *files, size_t file_count)
{
    bool is_sent = channel >= 0 && fg_channel_ask(channel, question, texts, files, file_count);
    if (texts)
        FG_RELEASE(texts);
    return check(is_sent);
}

static void start(void)
{
    const char *program = fg_launch_find_program();
    Int ends[2];
    if (!program || !fg_channel_open_pair(ends)) {
        lose(program ? "too many files are open" : "the flamegrind program is not installed here");
        return;
    }
    channel = ends[0];
    if (!fg_launch_companion(program, ends[1]))
        lose("no process could be started to read debug info");
    fg_channel_close(&ends[1]);
    fg_chars texts = {0};
    add_text(&texts, VG_(clo_extra_debuginfo_path) ? VG_(clo_extra_debuginfo_path) : "");
    for (size_t i = 0; i < fg_options.collect_in.count; i++)
        add_text(&texts, fg_options.collect_in.items[i]);
    ask((fg_question){FG_ASK_SETUP, .setup = {VG_(clo_read_inline_info), VG_(clo_demangle)}},
        &texts, NULL, 0);
}

bool fg_companion_find_inlining(const fg_symbols *symbols, fg_object_id object, uint64_t start,
                                uint64_t end, fg_inlined_ranges *ranges)
{
    static fg_chars answer;
    const fg_object *row = &symbols->objects.items[object];
    fg_chars texts = {0};
    add_text(&texts, fg_symbols_text(symbols, row->path));
    add_text(&texts, fg_symbols_text(symbols, row->build_id));
    fg_question question = {FG_ASK_INLINING, .inlining = {start, end, row->modified}};
    if (!ask(question, &texts, NULL, 0) || !check(fg_channel_hear(channel, &answer)) ||
        !answer.count)
        return false;
    FG_RESIZE(ranges, answer.count / sizeof(fg_inlined_range));
    fg_copy(ranges->items, answer.items, ranges->count * sizeof(fg_inlined_range));
    return true;
}

static int send_bytes(void *socket, const char *bytes, size_t length)
{
    return fg_channel_send(*(Int *)socket, bytes, length) ? 0 : VKI_EPIPE;
}

bool fg_companion_hand_over(const fg_profile *profile, fg_delivery delivery, Int output)
{
    Int ends[2];
    if (channel < 0 || !fg_channel_open_pair(ends))
        return lose("too many files are open");
    fg_chars texts = {0};
    add_text(&texts, delivery.path);
    fg_question question = {FG_ASK_FINISH, .finish = {delivery.folded, delivery.folded_limit}};
    bool is_sent = ask(question, &texts, (Int[]){ends[1], output}, output < 0 ? 1 : 2);
    fg_channel_close(&ends[1]);
    if (is_sent) {
        fg_output stream = fg_output_open(send_bytes, &ends[0]);
        fg_write_profile(profile, &stream);
        is_sent = !fg_output_close(&stream);
    }
    fg_channel_close(&ends[0]);
    return check(is_sent);
}

bool fg_companion_await(fg_chars *notes)
{
    return check(fg_channel_hear(channel, notes) && notes->count);
}

void fg_companion_dismiss(void)
{
    fg_chars nothing = {0};
    if (channel >= 0 && ask((fg_question){FG_ASK_END, .text_length = 0}, NULL, NULL, 0))
        fg_channel_hear(channel, &nothing);
    lose("the run has ended");
}

// The companion forks too, so the child's has all the debug info that has been read so far.
static void before_fork(void)
{
    Int ends[2];
    fg_channel_close(&childs_channel); // of a fork that failed
    if (channel < 0 || !fg_channel_open_pair(ends))
        return;
    childs_channel = ends[0];
    ask((fg_question){FG_ASK_FORK, .text_length = 0}, NULL, &ends[1], 1);
    fg_channel_close(&ends[1]);
}

static void in_parent(void)
{
    fg_channel_close(&childs_channel);
}

static void in_child(ThreadId tid)
{
    (void)tid;
    fg_channel_close(&channel);
    channel = childs_channel;
    childs_channel = -1;
    if (channel < 0)
        lose("too many files are open");
}

const fg_hooks fg_companion_hooks = {
    .start = start, .before_fork = before_fork, .in_parent = in_parent, .in_child = in_child};
