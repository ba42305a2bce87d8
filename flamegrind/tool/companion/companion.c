#include "tool/companion/companion.h"

#include "profile/write.h"
#include "tool/companion/channel.h"
#include "tool/companion/launch.h"
#include "tool/options.h"

static Int channel = -1;
static Int childs_channel = -1; // during a fork
static const char *absence;

// Across a traced exec.
static const char *inherited_channel;
static char channel_argument[32] = "--channel=-1";
static bool is_passed_on;

static const fg_option options[] = {
    {"--channel", "", NULL, NULL, fg_options_parse_text, &inherited_channel, 0}, {0}};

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

bool fg_companion_tell(fg_question question)
{
    return channel >= 0 && ask(question, NULL, NULL, 0);
}

static void launch(const fg_image *image)
{
    const char *program = fg_launch_find_program();
    Int ends[2];
    if (!program || !fg_channel_open_lasting(ends)) {
        lose(program ? "too many files are open" : "the flamegrind program is not installed here");
        return;
    }
    channel = ends[0];
    ends[1] = VG_(safe_fd)(ends[1]);
    if (!fg_launch_companion(program, ends[1]))
        lose("no process could be started to read debug info");
    fg_channel_close(&ends[1]);
    fg_chars texts = {0};
    add_text(&texts, VG_(clo_extra_debuginfo_path) ? VG_(clo_extra_debuginfo_path) : "");
    add_text(&texts, image->pattern);
    add_text(&texts, fg_options.status_file ? fg_options.status_file : "");
    for (size_t i = 0; i < fg_options.collect_in.count; i++)
        add_text(&texts, fg_options.collect_in.items[i]);
    fg_question question = {
        FG_ASK_SETUP,
        .setup = {VG_(clo_read_inline_info), VG_(clo_demangle), image->is_special,
                  VG_(clo_trace_children), fg_options.snapshot_interval, (uint32_t)VG_(getppid)(),
                  (uint32_t)image->first_pid, (uint32_t)image->number, 0, image->start_time}};
    ask(question, &texts, NULL, 0);
}

void fg_companion_start(const fg_image *image)
{
    fg_options_pass_on(channel_argument);
    Int inherited = inherited_channel ? (Int)VG_(strtoll10)(inherited_channel, NULL) : -1;
    if (inherited >= 0 && FG_SYSCALL(fcntl, (UWord)inherited, VKI_F_GETFD) >= 0)
        channel = VG_(safe_fd)(inherited);
    else
        launch(image);
}

// Only a program that runs under the tool gets the channel, which carries the run's rights.
Bool __wrap_vgPlain_should_we_trace_this_child(const HChar *program, const HChar **words)
{
    Bool is_traced = __real_vgPlain_should_we_trace_this_child(program, words);
    VG_(sprintf)(channel_argument, "--channel=%d", channel);
    is_passed_on = is_traced && channel >= 0;
    if (is_passed_on)
        FG_SYSCALL(fcntl, (UWord)channel, VKI_F_SETFD, 0);
    return is_traced;
}

void fg_companion_after_system_call(void)
{
    if (is_passed_on) // the exec has failed
        FG_SYSCALL(fcntl, (UWord)channel, VKI_F_SETFD, VKI_FD_CLOEXEC);
    is_passed_on = false;
}

const char *fg_companion_begin(const char *pattern)
{
    static fg_chars path;
    fg_chars texts = {0};
    add_text(&texts, VG_(args_the_exename));
    for (const char *at = pattern; (at = VG_(strstr)(at, "%q{")); at++) {
        fg_chars name = {0};
        fg_chars_append(&name, at + 3, VG_(strcspn)(at + 3, "}"));
        if (VG_(getenv)(name.items)) {
            FG_APPEND(&texts, name.items, "=");
            add_text(&texts, VG_(getenv)(name.items));
        }
        FG_RELEASE(&name);
    }
    bool has_begun = ask((fg_question){FG_ASK_BEGIN, .text_length = 0}, &texts, NULL, 0) &&
                     check(fg_channel_hear(channel, &path) && path.count);
    return has_begun ? path.items : NULL;
}

void fg_companion_give_bell(Int bell)
{
    ask((fg_question){FG_ASK_LISTEN, .text_length = 0}, NULL, &bell, 1);
}

bool fg_companion_take_action(fg_chars *action)
{
    return fg_companion_tell((fg_question){FG_ASK_ACTION, .text_length = 0}) &&
           check(fg_channel_hear(channel, action)) && action->count;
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

bool fg_companion_hand_over(const fg_profile *profile, fg_question question, Int output)
{
    Int ends[2];
    if (channel < 0 || !fg_channel_open_pair(ends))
        return lose("too many files are open");
    bool is_sent = ask(question, NULL, (Int[]){ends[1], output}, output < 0 ? 1 : 2);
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
    if (channel < 0 || !fg_channel_open_lasting(ends))
        return;
    childs_channel = ends[0];
    ask((fg_question){FG_ASK_FORK, .text_length = 0}, NULL, &ends[1], 1);
    fg_channel_close(&ends[1]);
}

static void in_parent(void)
{
    fg_companion_tell((fg_question){FG_ASK_FORKED, .text_length = 0});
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
    .options = options, .before_fork = before_fork, .in_parent = in_parent, .in_child = in_child};
