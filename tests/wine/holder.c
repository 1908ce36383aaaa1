/* A Windows program that keeps a file open, as a viewer does, until it is ended.
 * Usage: holder FILE shared|locked READY, where READY is a file that it makes once it holds FILE.
 */
#include <stdio.h>
#include <string.h>
#include <windows.h>

int main(int argc, char **argv)
{
    if (argc < 4) {
        return 2;
    }
    DWORD sharing = FILE_SHARE_READ | (strcmp(argv[2], "shared") == 0 ? FILE_SHARE_WRITE : 0);
    HANDLE file = CreateFileA(argv[1], GENERIC_READ, sharing, NULL, OPEN_EXISTING, 0, NULL);
    FILE *ready = file != INVALID_HANDLE_VALUE ? fopen(argv[3], "w") : NULL;
    if (ready == NULL || fclose(ready) != 0) {
        return 1;
    }
    Sleep(INFINITE);
    return 0;
}
