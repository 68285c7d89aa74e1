#include "cluster/waiters.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/fifo.h"
#include "base/files.h"
#include "cluster/folder.h"

/* Process ids will not do: containers that share the folder repeat them. */
static char own_name[ATTEMPT_ID_SIZE];

int waiters_join(const char *home)
{
    snprintf(own_name, sizeof own_name, "%s", new_uuid());
    /* Hidden until it has its reader, or it would be swept up as a dead waiter's. */
    const char *hidden = text_format("%s/%s/.%s", home, FOLDER_WAITERS, own_name);
    if (folder_has_cluster(home))
        mkdir(path_folder(hidden), 0700); /* in case it has been cleaned away */
    int descriptor = fifo_listen(hidden);
    if (descriptor < 0 || rename(hidden, text_format("%s/%s/%s", home, FOLDER_WAITERS, own_name)) < 0)
        die("cannot make the pipe %s: %s", hidden, strerror(errno));
    return descriptor;
}

void waiters_leave(const char *home, int descriptor)
{
    unlink(text_format("%s/%s/%s", home, FOLDER_WAITERS, own_name));
    close(descriptor);
}

void waiters_wake(const char *home)
{
    const char *folder = path_join(home, FOLDER_WAITERS);
    struct strings names = folder_entries(folder);
    list_each(name, &names) {
        const char *path = path_join(folder, *name);
        if (!fifo_poke(path) && errno == ENXIO)
            unlink(path);
    }
}
