#include "os/clock.h"

#include <signal.h>
#include <time.h>

#include "os/loop.h"

static volatile sig_atomic_t interrupted;
static uv_async_t wake_up;

double clock_now(void)
{
    return (double)uv_hrtime() / 1e9;
}

void clock_pause(double seconds)
{
    double deadline = clock_now() + seconds;
    sig_atomic_t before = interrupted;
    do {
        clock_wait_for_event(deadline);
    } while (interrupted == before && clock_now() < deadline);
}

void clock_let_input_gather(void)
{
    uv_sleep(2);
}

#ifdef _WIN32

/* Runs in a thread of its own. One Ctrl-C can arrive twice, hence the delay. */
static BOOL WINAPI on_interrupt(DWORD event)
{
    static time_t first;
    if (!interrupted) {
        first = time(NULL);
    }
    interrupted = 1;
    uv_async_send(&wake_up);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE); /* the window is closing, and to return would end the process at once */
    }
    return time(NULL) - first < 2;
}

void interrupt_catch(void)
{
    uv_async_init(loop_get(), &wake_up, NULL);
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

#else

/* Not a uv_signal_t, since the repeat must work when we are stuck outside the loop. One Ctrl-C can
 * arrive twice, from the terminal and from a parent such as make, hence the delay. */
static void on_interrupt(int number)
{
    static time_t first;
    if (!interrupted) {
        first = time(NULL);
    } else if (time(NULL) - first >= 2) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    interrupted = 1;
    signal(number, on_interrupt);
    uv_async_send(&wake_up); /* NOLINT(bugprone-signal-handler): libuv documents it as safe */
}

void interrupt_catch(void)
{
    uv_async_init(loop_get(), &wake_up, NULL);
    signal(SIGINT, on_interrupt);
    signal(SIGTERM, on_interrupt);
    if (signal(SIGHUP, on_interrupt) == SIG_IGN) {
        signal(SIGHUP, SIG_IGN); /* under nohup */
    }
}

#endif

bool interrupt_requested(void)
{
    return interrupted != 0;
}

void survive_failed_writes(void)
{
#ifndef _WIN32
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    /* A standard stream that was closed must not become the next file that we open. */
    for (uv_file file = 0; file <= 2; file++) {
        if (fcntl(file, F_GETFD) < 0) {
            open("/dev/null", O_RDONLY);
        }
    }
#endif
}
