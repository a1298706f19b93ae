#include "sentinel.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t sentinel;

static _Noreturn void keep_watch(int lifeline)
{
    static const char opening[] = "\n#penpipe 1\n";
    /* Out of reach of a signal to the tool's group or name. */
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    setsid();
    prctl(PR_SET_NAME, "sentinel");
    char nothing;
    if (read(lifeline, &nothing, 1) == 0)
        (void)!write(STDOUT_FILENO, opening, sizeof opening - 1);
    _exit(0);
}

bool cli_sentinel_post(pp_error *error)
{
    int lifeline[2];
    if (pipe(lifeline) != 0 || (sentinel = fork()) < 0)
        return pp_fail(error, "cannot start a process: %s", strerror(errno));
    if (sentinel == 0) {
        close(lifeline[1]);
        keep_watch(lifeline[0]);
    }
    close(lifeline[0]);
    return true;
}

void cli_sentinel_dismiss(void)
{
    if (sentinel > 0 && kill(sentinel, SIGKILL) == 0)
        waitpid(sentinel, NULL, 0);
    sentinel = 0;
}
