#include "config.h"

#include "run/process.h"

#include "base/hosted/print.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

bool fg_process_capture(const char *const *words, fg_chars *output)
{
    int ends[2];
    fg_chars_append(output, "", 0);
    if (pipe2(ends, O_CLOEXEC))
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    sighandler_t inherited = signal(SIGCHLD, SIG_DFL); // if it is ignored, the status is lost
    pid_t child = 0;
    int error = posix_spawn(&child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char buffer[4096];
    for (ssize_t length; (length = read(ends[0], buffer, sizeof buffer)) > 0;)
        fg_chars_append(output, buffer, (size_t)length);
    close(ends[0]);
    int status = -1;
    if (error)
        fg_chars_format(output, "cannot start %s: %s", words[0], strerror(error));
    else
        waitpid(child, &status, 0);
    (void)signal(SIGCHLD, inherited);
    return !status;
}

static sigset_t watched_signals(void)
{
    static const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
                                  SIGUSR2, SIGCHLD, SIGTSTP, SIGWINCH};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < FG_COUNT_OF(numbers); i++)
        sigaddset(&set, numbers[i]);
    return set;
}

// Lets a signal that is blocked here have its usual effect.
static void take_signal(int number)
{
    sigset_t only, before;
    sigemptyset(&only);
    sigaddset(&only, number);
    (void)raise(number);
    sigprocmask(SIG_UNBLOCK, &only, &before);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

// The terminal's keys reach the program by themselves, as does what it sends to its own group.
static bool needs_forwarding(const siginfo_t *signal, pid_t child)
{
    if (signal->si_signo == SIGCHLD)
        return false;
    if (signal->si_code == SI_KERNEL)
        return signal->si_signo == SIGHUP && getsid(0) == getpid();
    return signal->si_pid != child;
}

// Valgrind ignores Ctrl-Z unless the program handles it, and it would run on unseen.
static void stop_with(pid_t child)
{
    const struct timespec time_to_handle = {.tv_nsec = 200000000};
    nanosleep(&time_to_handle, NULL);
    kill(child, SIGSTOP);
    take_signal(SIGTSTP);
    kill(child, SIGCONT);
}

static int wait_for(pid_t child, const sigset_t *signals, fg_process_tick *tick, void *data)
{
    const struct timespec interval = {.tv_nsec = 250000000};
    int status = 0;
    while (!waitpid(child, &status, WNOHANG)) {
        siginfo_t received;
        int number = sigtimedwait(signals, &received, &interval);
        if (number > 0 && needs_forwarding(&received, child))
            kill(child, number);
        if (number != SIGCHLD)
            tick(data, number == SIGTSTP || number == SIGWINCH);
        if (number == SIGTSTP)
            stop_with(child);
    }
    tick(data, true);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT && isatty(STDERR_FILENO))
        (void)fputc('\n', stderr); // after the terminal's ^C
    // Signals that were meant for the program must not cost its page.
    while (sigtimedwait(signals, NULL, &(struct timespec){0}) > 0)
        continue;
    return status;
}

int fg_process_run(const char *const *words, int *pid, fg_process_tick *tick, void *data)
{
    enum { NOT_STARTED = 127 };
    sigset_t signals = watched_signals(), inherited_mask;
    sigprocmask(SIG_BLOCK, &signals, &inherited_mask);
    sighandler_t inherited = signal(SIGCHLD, SIG_DFL);
    pid_t child = *pid = fork();
    if (!child) {
        (void)signal(SIGCHLD, inherited);
        sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
        execv(words[0], (char *const *)words);
    }
    if (child <= 0)
        fg_print_error("cannot start %s: %s", words[0], strerror(errno));
    if (!child)
        _exit(NOT_STARTED);
    int status = child > 0 ? wait_for(child, &signals, tick, data) : -1;
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
    return status;
}

int fg_process_imitate(int wait_status)
{
    enum { SHELL_SIGNAL_BASE = 128 };
    if (!WIFSIGNALED(wait_status))
        return WEXITSTATUS(wait_status);
    prctl(PR_SET_DUMPABLE, 0); // a core file of ours would mislead
    (void)signal(WTERMSIG(wait_status), SIG_DFL);
    take_signal(WTERMSIG(wait_status));
    return SHELL_SIGNAL_BASE + WTERMSIG(wait_status);
}
