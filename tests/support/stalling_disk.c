/* Preloaded into the player: a read from its cache of sounds hangs for as long as the file $STALL exists. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t read(int file, void *buffer, size_t count) {
    char link[32], path[4096] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (readlink(link, path, sizeof path - 1) > 0 && strstr(path, "/sounds/"))
        while (access(getenv("STALL"), F_OK) == 0) usleep(5000);
    return syscall(SYS_read, file, buffer, count);
}
