#include "tool/companion/launch.h"

#include "base/text.h"
#include "profile/protocol.h"
#include "tool/core_options.h"

enum { WAIT_FOR_ANY_KIND = 0x40000000, GET_CHILD_SUBREAPER = 37 }; // Linux's

// A build folder, and an installation that was moved, have the program beside the tool.
const char *fg_launch_find_program(void)
{
#ifdef FG_PROGRAM
    static fg_chars beside;
    static char tool[VKI_PATH_MAX];
    VG_(readlink)("/proc/self/exe", tool, sizeof tool - 1);
    fg_chars_append(&beside, tool, (size_t)(fg_text_base_name(tool) - tool));
    fg_chars_append_text(&beside, "../../bin/flamegrind");
    if (tool[0] && !VG_(access)(beside.items, False, False, True))
        return beside.items;
    if (!VG_(access)(FG_PROGRAM, False, False, True))
        return FG_PROGRAM;
#endif
    return NULL;
}

// What is meant for the profiled program's loader, such as a preloaded allocator, is left out.
static bool is_passed_on(const char *variable)
{
    if (fg_text_starts_with(variable, "DEBUGINFOD_URLS="))
        return fg_core_options_allow_debuginfod();
    return !fg_text_starts_with(variable, "LD_") ||
           fg_text_starts_with(variable, "LD_LIBRARY_PATH=");
}

// The program closes the other files, since it can list them.
static _Noreturn void become_companion(const char *program, Int socket)
{
    FG_ARRAY(const char *) environment = {0};
    for (HChar **variable = VG_(client_envp); *variable; variable++)
        if (is_passed_on(*variable))
            FG_PUSH(&environment, *variable);
    FG_PUSH(&environment, NULL);
    const char *arguments[] = {program, FG_COMPANION_OPTION PACKAGE_VERSION, NULL};
    FG_SYSCALL(setsid, 0); // out of reach of Ctrl-C, after which there is a profile to write
    FG_SYSCALL(dup3, (UWord)socket, 0, 0);
    FG_SYSCALL(execve, (UWord)program, (UWord)arguments, (UWord)environment.items);
    for (;;)
        FG_SYSCALL(exit_group, 1);
}

static void wait_for(Word pid)
{
    while (FG_SYSCALL(wait4, (UWord)pid, 0, WAIT_FOR_ANY_KIND, 0) == -VKI_EINTR)
        continue;
}

static bool adopts_orphans(void)
{
    Int is_subreaper = 0;
    FG_SYSCALL(prctl, GET_CHILD_SUBREAPER, (UWord)&is_subreaper);
    return is_subreaper || VG_(getpid)() == 1;
}

// A go-between starts the companion and ends, which makes that an orphan. The go-between is cloned
// with no signal for its end, so the program gets no SIGCHLD, and its wait does not see it. If the
// orphan would come back to this process, as to the first one of a container, the go-between stays.
bool fg_launch_companion(const char *program, Int socket)
{
    bool stays = adopts_orphans();
    Word go_between = FG_SYSCALL(clone, 0);
    if (go_between > 0 && !stays)
        wait_for(go_between);
    if (go_between)
        return go_between > 0;
    Word companion = FG_SYSCALL(clone, VKI_SIGCHLD);
    if (!companion)
        become_companion(program, socket);
    for (Int fd = 0; stays && fd <= socket; fd++) // the socket is above all of the program's
        FG_SYSCALL(close, (UWord)fd);
    if (stays && companion > 0)
        wait_for(companion);
    for (;;)
        FG_SYSCALL(exit_group, 0);
}
