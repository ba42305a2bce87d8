#include "config.h"

#include "run/companion.h"

#include "base/hosted/print.h"
#include "base/text.h"
#include "profile/deliver.h"
#include "profile/suppress.h"
#include "read/load.h"
#include "run/outputs.h"
#include "run/remote_server.h"
#include "symbolize/inlined_code.h"
#include "symbolize/symbolize.h"

#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CHANNEL = STDERR_FILENO + 1 };

typedef struct {
    fg_question question;
    fg_chars bytes;
    FG_ARRAY(const char *) texts;
    int files[FG_QUESTION_FILES]; // -1 where there is none
    struct ucred sender;
} request;

typedef struct {
    request setup;
    fg_debug_library library;
    fg_outputs outputs;
    fg_remote_server server;
    bool has_dropped_rights;
    struct ucred reader; // whose rights it has, once it has dropped those of root
} companion;

static void empty_stream(int descriptor)
{
    int nothing = open("/dev/null", O_RDONLY);
    if (nothing < 0) {
        close(descriptor);
    } else if (nothing != descriptor) {
        dup2(nothing, descriptor);
        close(nothing);
    }
}

// Whoever reads the program's output waits until the last copy of it is closed.
static void leave_the_programs_files(void)
{
    dup2(STDIN_FILENO, CHANNEL);
    closefrom(CHANNEL + 1);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        empty_stream(descriptor);
}

// A signal for all of a group or a container must leave time to write the profile.
static void set_up_signals(void)
{
    static const int ignored[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGCHLD};
    for (size_t i = 0; i < FG_COUNT_OF(ignored); i++)
        (void)signal(ignored[i], SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static void read_control(struct msghdr *message, request *next)
{
    enum { NOBODY = 65534 };
    memset(next->files, -1, sizeof next->files);
    next->sender = (struct ucred){0, NOBODY, NOBODY};
    for (struct cmsghdr *part = CMSG_FIRSTHDR(message); part; part = CMSG_NXTHDR(message, part)) {
        size_t size = part->cmsg_len - CMSG_LEN(0);
        if (part->cmsg_type == SCM_RIGHTS)
            memcpy(next->files, CMSG_DATA(part), FG_MIN(size, sizeof next->files));
        else if (part->cmsg_type == SCM_CREDENTIALS)
            memcpy(&next->sender, CMSG_DATA(part), FG_MIN(size, sizeof next->sender));
    }
}

static bool receive(request *next)
{
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof next->files) + CMSG_SPACE(sizeof next->sender)];
    } control;
    struct iovec part = {&next->question, sizeof next->question};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    if (recvmsg(CHANNEL, &message, MSG_WAITALL) != sizeof next->question ||
        next->question.text_length > FG_QUESTION_LONGEST_TEXT)
        return false;
    read_control(&message, next);
    size_t length = next->question.text_length;
    FG_RESIZE(&next->bytes, length + 1);
    if (length && recv(CHANNEL, next->bytes.items, length, MSG_WAITALL) != (ssize_t)length)
        return false;
    next->bytes.items[length] = '\0';
    next->texts.count = 0;
    for (size_t at = 0; at < length; at += strlen(next->bytes.items + at) + 1)
        FG_PUSH(&next->texts, next->bytes.items + at);
    return true;
}

static const char *text_at(const request *asked, size_t index)
{
    return index < asked->texts.count ? asked->texts.items[index] : "";
}

static void answer(fg_chars *bytes)
{
    uint64_t length = bytes->count;
    struct iovec parts[] = {{&length, sizeof length}, {bytes->items, bytes->count}};
    sendmsg(CHANNEL, &(struct msghdr){.msg_iov = parts, .msg_iovlen = FG_COUNT_OF(parts)}, 0);
    FG_RELEASE(bytes);
}

static void set_up(companion *self, request *asked)
{
    if (self->setup.texts.count || asked->texts.count < FG_SETUP_TEXTS)
        return;
    self->setup = *asked;
    *asked = (request){.files = {-1, -1}};
    if (*text_at(&self->setup, FG_SETUP_DEBUG_FOLDER))
        FG_PUSH(&self->library.search.folders, text_at(&self->setup, FG_SETUP_DEBUG_FOLDER));
    __auto_type run = self->setup.question.setup;
    fg_image first = {text_at(&self->setup, FG_SETUP_PATTERN),
                      run.is_special,
                      0,
                      run.first_pid,
                      run.image,
                      run.start_time};
    fg_outputs_open(&self->outputs, first, text_at(&self->setup, FG_SETUP_STATUS_FILE));
}

static void begin(companion *self, request *asked)
{
    __auto_type run = self->setup.question.setup;
    fg_chars path = {0};
    if (asked->sender.pid && asked->texts.count) {
        size_t variables = self->has_dropped_rights ? 0 : asked->texts.count - 1;
        uint64_t facts[] = {self->outputs.path.count &&
                                self->outputs.image.pid != (uint64_t)asked->sender.pid,
                            run.follows_exec};
        fg_outputs_begin(&self->outputs, (uint64_t)asked->sender.pid,
                         (fg_texts){.items = asked->texts.items + 1, .count = variables});
        fg_outputs_report(&self->outputs, "began", facts, FG_COUNT_OF(facts),
                          fg_text_base_name(text_at(asked, 0)));
        fg_remote_server_open(&self->server,
                              (fg_remote_address){run.starter, run.first_pid, asked->sender.pid},
                              run.snapshot_interval);
        fg_chars_append(&path, self->outputs.path.items, self->outputs.path.count + 1);
    }
    answer(&path);
}

// The program says which files to read, and learns something of them from answers and profiles. So
// once it is no longer root, files are opened with its rights. Those that are open stay of use.
static void read_as_program(const companion *self, bool is_on)
{
    if (!self->has_dropped_rights)
        return;
    setfsgid(is_on ? self->reader.gid : getegid());
    setfsuid(is_on ? self->reader.uid : geteuid());
}

static void note_rights(companion *self, const request *asked)
{
    if (geteuid() || !asked->sender.uid)
        return;
    if (!self->has_dropped_rights)
        (void)!setgroups(0, NULL);
    self->has_dropped_rights = true;
    self->reader = asked->sender;
}

static void find_inlining(companion *self, request *asked)
{
    __auto_type wanted = asked->question.inlining;
    read_as_program(self, true);
    fg_debug_info *info =
        fg_debug_info_find(&self->library, text_at(asked, 0), text_at(asked, 1), wanted.modified);
    fg_chars ranges = {0};
    if (info->dwarf && self->setup.question.setup.wants_inlined)
        fg_inlined_code_find(info, wanted.start, wanted.end,
                             (fg_patterns){self->setup.texts.items + FG_SETUP_TEXTS,
                                           self->setup.texts.count - FG_SETUP_TEXTS},
                             &ranges);
    else if (info->dwarf)
        FG_RESIZE(&ranges, sizeof(fg_inlined_range)); // one range, of code that is not inlined
    read_as_program(self, false);
    answer(&ranges);
}

static void serve_child(companion *self, request *asked)
{
    if (asked->files[0] < 0 || fork())
        return;
    dup2(asked->files[0], CHANNEL);
    fg_remote_server_close(&self->server);
}

static void note_fork(companion *self, request *asked)
{
    (void)asked;
    fg_outputs_report(&self->outputs, "forked", NULL, 0, NULL);
}

static void note_progress(companion *self, request *asked)
{
    uint64_t numbers[] = {asked->question.progress.instructions, asked->question.progress.live};
    fg_outputs_report(&self->outputs, "progress", numbers, FG_COUNT_OF(numbers), NULL);
}

// The tool asks whenever its program starts to run, and so also after an exec that has failed.
static void take_bell(companion *self, request *asked)
{
    if (self->outputs.has_announced)
        fg_outputs_report(&self->outputs, "resumed", NULL, 0, NULL);
    fg_remote_server_set_bell(&self->server, asked->files[0]);
}

static void give_action(companion *self, request *asked)
{
    (void)asked;
    fg_chars action = {0};
    fg_remote_server_take(&self->server, &action);
    answer(&action);
}

static void finish_action(companion *self, request *asked)
{
    (void)asked;
    fg_remote_server_finish(&self->server);
}

static void write_files(companion *self, const request *asked, fg_profile *profile, fg_chars *notes)
{
    __auto_type wanted = asked->question.finish;
    fg_occasion occasion = FG_MIN(wanted.occasion, FG_AT_INTERVAL);
    fg_chars path = fg_run_files_path(self->outputs.path.items, self->outputs.image.is_special,
                                      occasion, wanted.snapshot);
    fg_outputs_write(&self->outputs, profile,
                     (fg_delivery){path.items, wanted.folded, wanted.folded_limit}, occasion,
                     notes);
    for (const char *note = notes->items;
         self->server.is_taken && note < notes->items + notes->count;
         note = fg_deliver_next_note(note))
        if (*note != FG_NOTE_WARNING)
            fg_chars_append(&self->server.reply, note, strlen(note) + 1);
    FG_RELEASE(&path);
}

// A file that the tool has opened is standard output. If it could not, writing there fails.
static void finish(companion *self, request *asked)
{
    fg_loaded loaded;
    fg_messages messages = {0};
    fg_chars notes = {0};
    fg_load_options reading = {.format = FG_FORMAT_PROFILE, .keeps_addresses = true};
    dup2(asked->files[0], STDIN_FILENO);
    dup2(asked->files[1] >= 0 ? asked->files[1] : STDERR_FILENO, STDOUT_FILENO);
    if (fg_load("-", &reading, fg_symbols_create(), &loaded, &messages)) {
        __auto_type wanted = self->setup.question.setup;
        fg_symbolize_options naming = {&self->library, wanted.wants_inlined, wanted.wants_demangled,
                                       false};
        read_as_program(self, true);
        fg_symbolize_profile(&loaded.profile, &naming);
        read_as_program(self, false);
        fg_suppress_pending(&loaded.profile);
        write_files(self, asked, &loaded.profile, &notes);
    }
    empty_stream(STDIN_FILENO);
    empty_stream(STDOUT_FILENO);
    answer(&notes);
    fg_symbols_destroy(loaded.profile.symbols);
    fg_load_release(&loaded);
    fg_messages_release(&messages);
}

int fg_companion_serve(const char *tool_version)
{
    static void (*const handlers[])(companion *, request *) = {
        [FG_ASK_SETUP] = set_up,       [FG_ASK_INLINING] = find_inlining,
        [FG_ASK_FORK] = serve_child,   [FG_ASK_BEGIN] = begin,
        [FG_ASK_FORKED] = note_fork,   [FG_ASK_PROGRESS] = note_progress,
        [FG_ASK_LISTEN] = take_bell,   [FG_ASK_ACTION] = give_action,
        [FG_ASK_DONE] = finish_action, [FG_ASK_FINISH] = finish};
    if (!fg_text_equal(tool_version, PACKAGE_VERSION))
        return FG_EXIT_ERROR;
    leave_the_programs_files();
    set_up_signals();
    static companion self; // it lasts until the process ends
    static request asked;
    self.server = FG_REMOTE_SERVER_CLOSED;
    for (;;) {
        fg_remote_server_wait(&self.server, CHANNEL);
        // The setup comes first, and then the beginning.
        uint32_t last_allowed = self.outputs.path.count  ? FG_ASK_FINISH
                                : self.setup.texts.count ? FG_ASK_BEGIN
                                                         : FG_ASK_SETUP;
        if (!receive(&asked) || asked.question.kind > last_allowed)
            break;
        note_rights(&self, &asked);
        handlers[asked.question.kind](&self, &asked);
        for (size_t i = 0; i < FG_QUESTION_FILES; i++)
            if (asked.files[i] >= 0)
                close(asked.files[i]);
    }
    return FG_EXIT_SUCCESS;
}
