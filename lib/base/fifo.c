#include "base/fifo.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/os.h"

int fifo_listen(const char *path)
{
    if (mkfifo(path, 0600) < 0 && (errno != EEXIST || path_type(path) != S_IFIFO))
        return -1;
    /* Being a writer too, it never reads an end of file. */
    return open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

int fifo_connect(const char *path)
{
    struct stat status;
    int descriptor = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 || (fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode)))
        return descriptor;
    /* Somebody's file, or a pipe that was copied as one. */
    close(descriptor);
    errno = EINVAL;
    return -1;
}

bool fifo_has_unread(int descriptor)
{
    int count = 0;
    return ioctl(descriptor, FIONREAD, &count) == 0 && count > 0;
}

bool fifo_send(int descriptor, const void *message, size_t length)
{
    void (*before)(int) = signal(SIGPIPE, SIG_IGN);
    bool sent = write(descriptor, message, length) == (ssize_t)length;
    signal(SIGPIPE, before);
    return sent;
}

bool fifo_post(const char *path, const void *message, size_t length)
{
    int descriptor = fifo_connect(path);
    if (descriptor < 0)
        return false;
    if (length)
        fifo_send(descriptor, message, length);
    close(descriptor);
    return true;
}

bool fifo_has_listener(const char *path)
{
    return fifo_post(path, NULL, 0);
}

void fifo_drain(int descriptor)
{
    char bytes[4096];
    while (read(descriptor, bytes, sizeof bytes) == sizeof bytes)
        continue;
}

bool fifo_await_hangup(int descriptor, int64_t deadline)
{
    return poll(&(struct pollfd){descriptor}, 1, os_time_until(deadline)) > 0;
}
