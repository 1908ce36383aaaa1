#include "os/serial.h"

#include <inttypes.h>
#include <string.h>

#include "os/loop.h"

#ifdef _WIN32

static uv_file open_device(const char *device)
{
    char *path = string_format("%s%s", device[0] == '\\' ? "" : "\\\\.\\", device);
    uv_file file = FS(open, path, UV_FS_O_RDWR, 0);
    free(path);
    return file;
}

static bool configure(uv_file file, uint32_t baud)
{
    HANDLE port = uv_get_osfhandle(file);
    DCB settings = {.DCBlength = sizeof settings};
    if (!GetCommState(port, &settings)) {
        return false;
    }
    settings = (DCB){.DCBlength = sizeof settings,
                     .BaudRate = baud != 0 ? baud : settings.BaudRate,
                     .fBinary = 1,
                     .fDtrControl = DTR_CONTROL_ENABLE,
                     .fRtsControl = RTS_CONTROL_ENABLE,
                     .XonChar = settings.XonChar,
                     .XoffChar = settings.XoffChar,
                     .ByteSize = 8};
    COMMTIMEOUTS at_once = {.ReadIntervalTimeout = MAXDWORD};
    return SetCommState(port, &settings) && SetCommTimeouts(port, &at_once) &&
           SetupComm(port, 1 << 20, 1 << 12);
}

static bool is_port(uv_file file)
{
    return GetFileType(uv_get_osfhandle(file)) == FILE_TYPE_CHAR;
}

#else

#include <termios.h>
#include <unistd.h>

static uv_file open_device(const char *device)
{
    return FS(open, device, UV_FS_O_RDONLY | UV_FS_O_NOCTTY | UV_FS_O_NONBLOCK, 0);
}

static bool configure(uv_file file, uint32_t baud)
{
    struct termios settings;
    if (tcgetattr(file, &settings) != 0) {
        return false;
    }
    cfmakeraw(&settings);
    settings.c_cflag = (settings.c_cflag | CLOCAL | CREAD) & ~(tcflag_t)(CSTOPB | CRTSCTS);
    settings.c_iflag &= ~(tcflag_t)IXOFF;
    /* Unlike cfsetispeed, cfsetspeed takes the rate as a plain number. */
    return (baud == 0 || cfsetspeed(&settings, baud) == 0) &&
           tcsetattr(file, TCSANOW, &settings) == 0;
}

static bool is_port(uv_file file)
{
    return isatty(file);
}

#endif

int serial_open(const char *device, uint32_t baud, struct error *error)
{
    uv_file file = open_device(device);
    if (file < 0) {
        error_set(error, "%s: %s%s", device, uv_strerror(file),
                  file == UV_EACCES ? "; on Linux, join the group that owns it (often dialout)"
                                    : "");
        return -1;
    }
    if (!is_port(file)) {
        error_set(error, "%s: not a serial port; for a saved log, use --file", device);
    } else if (!configure(file, baud)) {
        error_set(error, "%s: the port cannot be set to %" PRIu32 " baud", device, baud);
    } else {
        return file;
    }
    FS(close, file);
    return -1;
}
