#include "config.h"

#include "run/companion.h"

#include "base/hosted/output_file.h"
#include "base/hosted/print.h"
#include "base/text.h"
#include "profile/deliver.h"
#include "read/load.h"
#include "symbolize/inlined_code.h"
#include "symbolize/symbolize.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CHANNEL = STDERR_FILENO + 1 };

typedef struct {
    fg_question question;
    fg_chars bytes;
    FG_ARRAY(const char *) texts;
    int files[FG_QUESTION_FILES]; // -1 where there is none
} request;

typedef struct {
    request setup;
    fg_debug_library library;
} companion;

static void empty_stream(int descriptor)
{
    int nothing = open("/dev/null", O_RDWR);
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

static bool receive(request *next)
{
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof next->files)];
    } control;
    struct iovec part = {&next->question, sizeof next->question};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    if (recvmsg(CHANNEL, &message, MSG_WAITALL) != sizeof next->question ||
        next->question.text_length > FG_QUESTION_LONGEST_TEXT)
        return false;
    memset(next->files, -1, sizeof next->files);
    if (CMSG_FIRSTHDR(&message) && control.header.cmsg_type == SCM_RIGHTS)
        memcpy(next->files, CMSG_DATA(&control.header), control.header.cmsg_len - CMSG_LEN(0));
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
    if (self->setup.texts.count || !asked->texts.count)
        return;
    self->setup = *asked;
    *asked = (request){.files = {-1, -1}};
    if (*text_at(&self->setup, 0))
        FG_PUSH(&self->library.search.folders, text_at(&self->setup, 0));
}

static void find_inlining(companion *self, request *asked)
{
    __auto_type wanted = asked->question.inlining;
    fg_debug_info *info =
        fg_debug_info_find(&self->library, text_at(asked, 0), text_at(asked, 1), wanted.modified);
    fg_chars ranges = {0};
    if (info->dwarf && self->setup.question.setup.wants_inlined)
        fg_inlined_code_find(
            info, wanted.start, wanted.end,
            (fg_patterns){self->setup.texts.items + 1, self->setup.texts.count - 1}, &ranges);
    else if (info->dwarf)
        FG_RESIZE(&ranges, sizeof(fg_inlined_range)); // one range, of code that is not inlined
    answer(&ranges);
}

static void serve_child(companion *self, request *asked)
{
    (void)self;
    if (asked->files[0] >= 0 && !fork())
        dup2(asked->files[0], CHANNEL);
}

// A file that the tool has opened is standard output.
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
    out->is_open = fg_output_file_open_raw(&out->file, out->is_opened_by_tool ? NULL : path);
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

static void finish(companion *self, request *asked)
{
    fg_loaded loaded;
    fg_messages messages = {0};
    fg_chars notes = {0};
    fg_load_options reading = {.format = FG_FORMAT_PROFILE, .keeps_addresses = true};
    dup2(asked->files[0], STDIN_FILENO);
    if (asked->files[1] >= 0)
        dup2(asked->files[1], STDOUT_FILENO);
    if (fg_load("-", &reading, fg_symbols_create(), &loaded, &messages)) {
        __auto_type wanted = self->setup.question.setup;
        fg_symbolize_options naming = {&self->library, wanted.wants_inlined, wanted.wants_demangled,
                                       false};
        fg_symbolize_profile(&loaded.profile, &naming);
        fg_delivery delivery = {text_at(asked, 0), asked->question.finish.folded,
                                asked->question.finish.folded_limit};
        run_file out = {.is_opened_by_tool = asked->files[1] >= 0};
        fg_deliver_files(&loaded.profile, delivery, (fg_file_host){open_file, close_file, &out},
                         &notes);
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
    static void (*const handlers[])(companion *, request *) = {[FG_ASK_SETUP] = set_up,
                                                               [FG_ASK_INLINING] = find_inlining,
                                                               [FG_ASK_FORK] = serve_child,
                                                               [FG_ASK_FINISH] = finish};
    if (!fg_text_equal(tool_version, PACKAGE_VERSION))
        return FG_EXIT_ERROR;
    leave_the_programs_files();
    set_up_signals();
    static companion self; // it lasts until the process ends
    static request asked;
    while (receive(&asked) && asked.question.kind < FG_COUNT_OF(handlers) &&
           (self.setup.texts.count || asked.question.kind == FG_ASK_SETUP)) {
        handlers[asked.question.kind](&self, &asked);
        for (size_t i = 0; i < FG_QUESTION_FILES; i++)
            if (asked.files[i] >= 0)
                close(asked.files[i]);
    }
    return FG_EXIT_SUCCESS;
}
