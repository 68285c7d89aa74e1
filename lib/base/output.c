#include "base/output.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/progress.h"

struct piece {
    int descriptor;
    struct buf text;
};

static struct {
    pid_t holder; /* 0 while nothing is held back; a forked child is not bound by it */
    struct pool *pool;
    LIST_OF(struct piece);
} held;

static int output_error;

static void write_now(int descriptor, const char *bytes, size_t length)
{
    progress_erase();
    if (!file_write_descriptor(descriptor, bytes, length) && descriptor == STDOUT_FILENO && !output_error)
        output_error = errno;
}

static ssize_t write_or_hold(void *cookie, const char *bytes, size_t length)
{
    int descriptor = *(const int *)cookie;
    if (!held.holder || held.holder != getpid()) {
        write_now(descriptor, bytes, length);
        return (ssize_t)length;
    }
    if (!held.pool)
        held.pool = pool_create();
    struct pool *earlier = pool_use(held.pool);
    struct piece piece = {descriptor};
    buf_add_bytes(&piece.text, bytes, length);
    list_add(&held, piece);
    pool_use(earlier);
    return (ssize_t)length;
}

static FILE *open_stream(int *descriptor, int buffering)
{
    FILE *stream = fopencookie(descriptor, "w", (cookie_io_functions_t){.write = write_or_hold});
    if (!stream)
        die("out of memory");
    setvbuf(stream, NULL, buffering, 0);
    return stream;
}

void output_install(void)
{
    static int descriptors[] = {STDOUT_FILENO, STDERR_FILENO};
    stdout = open_stream(&descriptors[0], isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF);
    stderr = open_stream(&descriptors[1], _IONBF);
}

void output_hold(void)
{
    held.holder = getpid();
}

void output_release(void)
{
    held.holder = 0;
    list_each(piece, &held)
        write_now(piece->descriptor, piece->text.bytes, piece->text.length);
    pool_free(held.pool);
    held.pool = NULL;
    held.items = NULL;
    held.count = held.capacity = 0;
}

bool output_finish(void)
{
    output_release();
    fflush(stdout);
    errno = output_error;
    return output_error == 0;
}
