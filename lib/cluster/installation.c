#include "cluster/installation.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"

#define TAG ".made-by-mocksched"

static bool is_current(const char *root, const struct installation *installation)
{
    const struct installed_file *last = &installation->files.items[installation->files.count - 1];
    struct buf found = file_head(path_join(root, last->path), strlen(last->content) + 1);
    return text_equal(found.bytes, last->content);
}

static bool put_file(const char *root, const struct installed_file *file)
{
    const char *path = path_join(root, file->path);
    unlink(path);
    return folder_make(path_folder(path), 0700) &&
           (file->mode == S_IFLNK ? symlink(file->content, path) == 0
                                  : file_write(path, file->content, file->mode));
}

static bool install(const char *root, const struct installation *installation)
{
    const char *tag = path_join(root, TAG);
    rmdir(root); /* its maker was killed before it could leave the tag */
    if (!path_exists(tag) && (mkdir(root, 0700) < 0 || !file_write(tag, "", 0600)))
        return false;
    list_each(file, &installation->files) {
        if (!put_file(root, file))
            return false;
    }
    return true;
}

void installation_export(const char *home, const struct dialect *dialect, struct strings *environment)
{
    if (!dialect->describe_installation)
        return;
    struct installation installation = dialect->describe_installation(home);
    const char *root = path_join(home, installation.folder);
    list_each(variable, &installation.variables)
        env_set(environment, variable->name, variable->value);
    if (is_current(root, &installation))
        return;
    /* Jobs that start together all come here. */
    int lock = open(home, O_RDONLY | O_CLOEXEC);
    flock(lock, LOCK_EX);
    if (!is_current(root, &installation) && !install(root, &installation))
        complain("cannot make %s: %s", root, strerror(errno));
    close(lock);
}

void installation_remove(const char *home, const struct dialect *dialect)
{
    if (!dialect->describe_installation)
        return;
    struct installation installation = dialect->describe_installation(home);
    const char *root = path_join(home, installation.folder);
    if (path_type(root) != S_IFDIR || !path_exists(path_join(root, TAG)))
        return;
    list_each(file, &installation.files) {
        const char *path = path_join(root, file->path);
        unlink(path);
        do
            path = path_folder(path);
        while (strlen(path) > strlen(root) && rmdir(path) == 0);
    }
    /* The tag stays with a user's files, so that the next cluster here may use the folder. */
    if (folder_all_entries(root).count == 1)
        folder_remove(root);
}
