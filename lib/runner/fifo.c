#include "runner/fifo.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os.h"

int fifo_listen(const char *path)
{
    if (mkfifo(path, 0600) < 0 && errno != EEXIST)
        return -1;
    /* Being a writer too, it never reads an end of file. */
    return open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

int fifo_connect(const char *path)
{
    return open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
}

bool fifo_has_listener(const char *path)
{
    int descriptor = fifo_connect(path);
    if (descriptor < 0)
        return false;
    close(descriptor);
    return true;
}

bool fifo_send(int descriptor, const void *message, size_t length)
{
    void (*before)(int) = signal(SIGPIPE, SIG_IGN);
    bool sent = write(descriptor, message, length) == (ssize_t)length;
    signal(SIGPIPE, before);
    return sent;
}

bool fifo_poke(const char *path)
{
    int descriptor = fifo_connect(path);
    if (descriptor < 0)
        return false;
    fifo_send(descriptor, "", 1);
    close(descriptor);
    return true;
}

void fifo_drain(int descriptor)
{
    char bytes[4096];
    while (read(descriptor, bytes, sizeof bytes) == sizeof bytes)
        continue;
}

bool fifo_await_hangup(int descriptor, int64_t deadline)
{
    struct pollfd connection = {.fd = descriptor};
    return poll(&connection, 1, os_time_until(deadline)) > 0;
}
