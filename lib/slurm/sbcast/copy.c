/* One copy stands for each node's own. Jobs on other nodes may be sending or running the same file just now,
 * so a new one appears whole, and one that already has the right bytes is not written again. That also keeps
 * a file that is sent onto itself. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/units.h"
#include "slurm/sbcast/broadcast.h"

enum { BLOCK_SIZE = 1 << 16, PERMISSIONS = 0777 };

/* Only as many bytes count as its status tells, which is none for a pipe or a device. */
struct source {
    int descriptor;
    struct stat status;
    bool keeps_times;
};

static ssize_t read_block(const struct source *source, char *block, off_t offset)
{
    size_t length = (size_t)smaller_of(BLOCK_SIZE, source->status.st_size - offset);

    return length ? pread(source->descriptor, block, length, offset) : 0;
}

static bool has_same_bytes(const struct source *source, int other)
{
    char block[BLOCK_SIZE], others[BLOCK_SIZE];
    struct stat status;
    ssize_t length;

    if (fstat(other, &status) < 0 || !S_ISREG(status.st_mode))
        return false;
    if (status.st_dev == source->status.st_dev && status.st_ino == source->status.st_ino)
        return true; /* even if it is changing */
    if (status.st_size != source->status.st_size)
        return false;
    for (off_t offset = 0; (length = read_block(source, block, offset)) > 0; offset += length)
        if (pread(other, others, (size_t)length, offset) != length ||
            memcmp(block, others, (size_t)length) != 0)
            return false;
    return length == 0;
}

/* As on a node, it is no failure if another's file keeps its own. A device always does. */
static void give_status(const struct source *source, int copy)
{
    const struct timespec times[] = {source->status.st_atim, source->status.st_mtim};
    struct stat status;

    if (fstat(copy, &status) < 0 || !S_ISREG(status.st_mode))
        return;
    fchmod(copy, source->status.st_mode & PERMISSIONS);
    futimens(copy, source->keeps_times ? times : NULL);
}

/* Closes the copy. */
static bool fill(const struct source *source, int copy)
{
    char block[BLOCK_SIZE];
    ssize_t length;

    for (off_t offset = 0; (length = read_block(source, block, offset)) > 0; offset += length)
        if (!file_write_descriptor(copy, block, (size_t)length))
            break;
    if (length == 0)
        give_status(source, copy);
    return file_close_after(copy, length == 0);
}

static bool create(const struct source *source, const char *destination)
{
    char *draft = text_format("%s/.sbcast.XXXXXX", path_folder(destination));
    int copy = mkstemp(draft);

    if (copy < 0)
        return false;
    if (fill(source, copy) && rename(draft, destination) == 0)
        return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

/* In place and through links, as Slurm does. */
static bool overwrite(const struct source *source, const char *destination)
{
    int present = open(destination, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

    if (present >= 0 && has_same_bytes(source, present)) {
        bool is_writable = access(destination, W_OK) == 0;
        if (is_writable)
            give_status(source, present);
        return file_close_after(present, is_writable);
    }
    if (present >= 0)
        close(present);
    int copy = open(destination, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_CLOEXEC, S_IRWXU);
    return copy >= 0 && fill(source, copy);
}

bool broadcast_copy(const char *source, const char *destination, bool force, bool preserve)
{
    struct source opened = {open(source, O_RDONLY | O_NONBLOCK | O_CLOEXEC), .keeps_times = preserve};

    if (opened.descriptor < 0)
        return false;
    if (fstat(opened.descriptor, &opened.status) < 0)
        return file_close_after(opened.descriptor, false);
    if (!path_exists(destination))
        return file_close_after(opened.descriptor, create(&opened, destination));
    errno = EEXIST;
    return file_close_after(opened.descriptor, force && overwrite(&opened, destination));
}
