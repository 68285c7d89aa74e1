/* Preloaded by tests, this makes the machine seem other than it is. MACHINE names a folder, in which each
 * file that exists has its effect at once, on every process:
 *
 *   clock                        seconds to add to the time of day
 *   host, machine-id, boot-id    what the machine says it is
 *   no-fork, no-mkfifo           those calls fail, the first only for mocksched's commands
 *   synced/                      gets a copy of each file when it is synced: what a power cut is sure to
 * spare */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

pid_t __fork(void); /* NOLINT: glibc's own name for it */

static int open_setting(const char *name, int flags)
{
    char path[PATH_MAX];
    const char *folder = getenv("MACHINE");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "/proc", name);
    int cause = errno, descriptor = (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0600);
    errno = cause;
    return descriptor;
}

static int read_setting(const char *name, char *text, size_t size)
{
    int descriptor = open_setting(name, O_RDONLY);
    if (descriptor < 0)
        return 0;
    ssize_t length = read(descriptor, text, size - 1);
    text[length > 0 ? length - 1 : 0] = '\0';
    close(descriptor);
    return 1;
}

static int fails_with(const char *name, int cause)
{
    char text[2];
    if (!read_setting(name, text, sizeof text))
        return 0;
    errno = cause;
    return 1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int clock_gettime(clockid_t clock, struct timespec *time)
{
    char text[32];
    int result = (int)syscall(SYS_clock_gettime, clock, time);
    if (clock == CLOCK_REALTIME && read_setting("clock", text, sizeof text))
        time->tv_sec += strtol(text, NULL, 10);
    return result;
}

int gethostname(char *name, size_t size)
{
    if (!read_setting("host", name, size))
        snprintf(name, size, "here");
    return 0;
}

int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    int descriptor = strcmp(path, "/etc/machine-id") == 0 ? open_setting("machine-id", flags)
                     : strstr(path, "random/boot_id")     ? open_setting("boot-id", flags)
                                                          : -1;
    return descriptor >= 0 ? descriptor : (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

pid_t fork(void)
{
    /* Not for the shells and tools of the test itself. */
    return strchr("sqm", program_invocation_short_name[0]) &&
                   strcmp(program_invocation_short_name, "sh") != 0 && fails_with("no-fork", EAGAIN)
               ? -1
               : __fork();
}

int mkfifo(const char *path, mode_t mode)
{
    return fails_with("no-mkfifo", EPERM) ? -1 : mknod(path, mode | S_IFIFO, 0);
}

int fsync(int descriptor)
{
    char link[64], path[PATH_MAX] = "", name[PATH_MAX], block[4096];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (readlink(link, path, sizeof path - 1) <= 0)
        return -1;
    snprintf(name, sizeof name, "synced%.255s", strrchr(path, '/'));
    int copy = open_setting(name, O_WRONLY | O_CREAT | O_TRUNC);
    if (copy < 0)
        return 0;
    ssize_t length;
    for (off_t at = 0; (length = pread(descriptor, block, sizeof block, at)) > 0; at += length) {
        if (write(copy, block, (size_t)length) != length)
            abort();
    }
    return close(copy);
}

int fdatasync(int descriptor)
{
    return fsync(descriptor);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
