#include "os/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/loop.h"

#ifdef _WIN32

#include <io.h>

static bool measure(int file, struct terminal *terminal)
{
    HANDLE console = uv_get_osfhandle(file);
    CONSOLE_SCREEN_BUFFER_INFO screen;
    DWORD mode;
    if (!GetConsoleScreenBufferInfo(console, &screen) || !GetConsoleMode(console, &mode)) {
        return false;
    }
    terminal->columns = (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1);
    terminal->rows = (unsigned)(screen.srWindow.Bottom - screen.srWindow.Top + 1);
    return SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

#define BUFFER_BYTES 16384

static UINT shell_code_page;

static void restore_code_page(void)
{
    fflush(NULL);
    SetConsoleOutputCP(shell_code_page);
}

void terminal_prepare(void)
{
    _setmode(fileno(stdout), _O_BINARY);
    _setmode(fileno(stderr), _O_BINARY);

    /* Without buffers, the C library writes to a console one byte at a time. */
    setvbuf(stdout, NULL, _IOFBF, BUFFER_BYTES);
    setvbuf(stderr, NULL, _IOFBF, BUFFER_BYTES);
    shell_code_page = GetConsoleOutputCP();
    if (shell_code_page != 0 && SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_code_page);
    }
}

bool terminal_reader_left(void)
{
    return GetLastError() == ERROR_NO_DATA || GetLastError() == ERROR_BROKEN_PIPE ||
           GetLastError() == ERROR_PIPE_NOT_CONNECTED;
}

#else

#include <sys/ioctl.h>

static bool measure(int file, struct terminal *terminal)
{
    struct winsize size;
    if (ioctl(file, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_row > 0) {
        terminal->columns = size.ws_col;
        terminal->rows = size.ws_row;
    }
    const char *kind = getenv("TERM");
    return kind == NULL || strcmp(kind, "dumb") != 0;
}

void terminal_prepare(void)
{
}

bool terminal_reader_left(void)
{
    return errno == EPIPE;
}

#endif

struct terminal terminal_describe(FILE *stream)
{
    struct terminal terminal = {.columns = 80, .rows = 24};
    int file = fileno(stream);
    const char *no_colour = getenv("NO_COLOR");
    terminal.interactive = uv_guess_handle(file) == UV_TTY && measure(file, &terminal);
    terminal.colour = terminal.interactive && (no_colour == NULL || no_colour[0] == '\0');
    return terminal;
}
