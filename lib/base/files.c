#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"

bool file_read_descriptor(int descriptor, size_t limit, struct buf *content)
{
    char block[16384];
    for (size_t total = 0;;) {
        ssize_t length = read(descriptor, block, sizeof block);
        if (length < 0 && errno == EINTR)
            continue;
        if (length <= 0)
            return length == 0;
        total += (size_t)length;
        if (total > limit) {
            errno = EFBIG;
            return false;
        }
        buf_add_bytes(content, block, (size_t)length);
    }
}

bool file_close_after(int descriptor, bool succeeded)
{
    int cause = errno;
    if (close(descriptor) < 0 && succeeded)
        return false;
    errno = cause;
    return succeeded;
}

bool file_read(const char *path, size_t limit, struct buf *content)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 && file_close_after(descriptor, file_read_descriptor(descriptor, limit, content));
}

static struct buf read_one_end(const char *path, size_t length, bool is_last)
{
    struct stat status;
    int descriptor =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return (struct buf){0};
    char *bytes = pool_alloc(length + 1);
    off_t start = is_last && (size_t)status.st_size > length ? status.st_size - (off_t)length : 0;
    ssize_t count = pread(descriptor, bytes, length, start);
    close(descriptor);
    return count < 0 ? (struct buf){0} : (struct buf){bytes, (size_t)count, length + 1};
}

struct buf file_head(const char *path, size_t length)
{
    return read_one_end(path, length, false);
}

struct buf file_tail(const char *path, size_t length)
{
    return read_one_end(path, length, true);
}

bool file_write_descriptor(int descriptor, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

static bool put_text(const char *path, const char *text, int flags, mode_t mode)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, mode);
    return descriptor >= 0 &&
           file_close_after(descriptor, file_write_descriptor(descriptor, text, strlen(text)));
}

bool socket_send(int socket, struct buf *unsent)
{
    ssize_t count =
        unsent->length ? send(socket, unsent->bytes, unsent->length, MSG_DONTWAIT | MSG_NOSIGNAL) : 0;
    buf_drop(unsent, count > 0 ? (size_t)count : 0);
    return count >= 0 || errno == EAGAIN;
}

bool file_write(const char *path, const char *text, mode_t mode)
{
    return put_text(path, text, O_TRUNC, mode);
}

bool file_append(const char *path, const char *text, mode_t mode)
{
    return put_text(path, text, O_APPEND, mode);
}

bool file_sync(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    /* Some file systems cannot sync a folder. */
    return descriptor >= 0 && file_close_after(descriptor, fsync(descriptor) == 0 || errno == EINVAL);
}

bool files_are_same(const char *one, const char *other)
{
    struct stat first, second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

ino_t file_inode(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

bool file_is_at(int descriptor, const char *path)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_ino == file_inode(path);
}

mode_t path_type(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

bool path_exists(const char *path)
{
    return path_type(path) != 0;
}

const char *link_target(const char *link)
{
    char target[PATH_MAX];
    ssize_t length = readlink(link, target, sizeof target);
    return length < 0 ? NULL : text_slice(target, (size_t)length);
}

static struct strings entries_of(const char *path, bool with_hidden)
{
    struct strings names = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return names;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (name[0] != '.' || (with_hidden && !text_equal(name, ".") && !text_equal(name, "..")))
            list_add(&names, text_copy(name));
    }
    closedir(folder);
    return names;
}

struct strings folder_all_entries(const char *path)
{
    return entries_of(path, true);
}

struct strings folder_entries(const char *path)
{
    return entries_of(path, false);
}

bool folder_make(const char *path, mode_t mode)
{
    const char *parent = path_folder(path);
    struct stat status;
    if (mkdir(path, mode) == 0 ||
        (errno == ENOENT && !text_equal(parent, path) && folder_make(parent, mode) && mkdir(path, mode) == 0))
        return true;
    if (errno != EEXIST || stat(path, &status) < 0)
        return false;
    errno = ENOTDIR;
    return S_ISDIR(status.st_mode);
}

enum { OPEN_FOLDERS = 16 };

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path) < 0 && errno != ENOENT;
}

static int open_up(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)place;
    if (!S_ISDIR(status->st_mode) || type == FTW_NS || (status->st_mode & S_IRWXU) == S_IRWXU)
        return 0;
    /* One that could not be read was not entered. */
    if (chmod(path, S_IRWXU) == 0 && type == FTW_DNR)
        nftw(path, open_up, OPEN_FOLDERS, FTW_PHYS);
    return 0;
}

bool folder_remove(const char *path)
{
    if (remove(path) == 0 || errno == ENOENT ||
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0)
        return true;
    /* Jobs leave read-only folders behind: Go's module cache is one. */
    nftw(path, open_up, OPEN_FOLDERS, FTW_PHYS);
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT;
}

const char *path_join(const char *folder, const char *path)
{
    if (*path == '/')
        return path;
    return text_format("%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", path);
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : text_slice(path, (size_t)(slash - path));
}

const char *path_current(void)
{
    char path[PATH_MAX];
    if (!getcwd(path, sizeof path))
        die_errno("getcwd failed");
    return text_copy(path);
}
