/* Whole files and paths. A false result leaves the cause in errno. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include <sys/types.h>

#include "base/text.h"

enum { SHARED_FILE = 0666 }; /* the mode of a file that a user asks for, before their umask */

/* Appends to `content`. Fails with EFBIG past `limit` bytes. */
bool file_read(const char *path, size_t limit, struct buf *content);
bool file_read_descriptor(int descriptor, size_t limit, struct buf *content);
/* Up to that many of its first bytes. `bytes` is NULL if it is no file that can be read. */
struct buf file_head(const char *path, size_t length);
/* The same, of its last bytes. */
struct buf file_tail(const char *path, size_t length);
bool file_write_descriptor(int descriptor, const void *bytes, size_t length);
/* Closes it, and gives `succeeded` unless that fails. Keeps the errno of the earlier failure. */
bool file_close_after(int descriptor, bool succeeded);
/* Sends what the socket takes without waiting, and drops that from `unsent`. False if its peer has gone. */
bool socket_send(int socket, struct buf *unsent);
bool file_write(const char *path, const char *text, mode_t mode);
bool file_append(const char *path, const char *text, mode_t mode);
/* Of a file or a folder: returns once it is on the disk. */
bool file_sync(const char *path);
/* Whether both lead to one file, following links. */
bool files_are_same(const char *one, const char *other);
/* 0 if there is no such file. */
ino_t file_inode(const char *path);
/* Whether the path still leads to the file that is open. */
bool file_is_at(int descriptor, const char *path);
/* S_IFREG, S_IFLNK or the like, following no link; 0 if nothing is there. */
mode_t path_type(const char *path);
/* Even a link that leads nowhere. */
bool path_exists(const char *path);
/* NULL if it is no link. */
const char *link_target(const char *link);
/* The names in a folder, but for "." and "..". */
struct strings folder_all_entries(const char *path);
/* The same, without any that starts with a dot. */
struct strings folder_entries(const char *path);
/* With missing parents. */
bool folder_make(const char *path, mode_t mode);
/* With all that it holds. Follows no link. */
bool folder_remove(const char *path);

/* `path` itself if it is absolute. */
const char *path_join(const char *folder, const char *path);
const char *path_base(const char *path);
const char *path_folder(const char *path);
/* Dies if the current folder is gone. */
const char *path_current(void);

#endif
