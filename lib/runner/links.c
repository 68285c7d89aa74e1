#include "runner/links.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/os.h"
#include "runner/folder.h"

#define OWN_NAME "mocksched"

static const char guard[] =
    "#!/bin/sh\n"
    "echo \"${0##*/}: error: the mocksched that made this cluster has been moved or removed; \"\\\n"
    "'run `eval \"$(mocksched env)\"` with another copy' >&2\n"
    "exit 127\n";

static const char *target_of(const char *link)
{
    char target[PATH_MAX];
    ssize_t length = readlink(link, target, sizeof target);
    return length < 0 ? NULL : text_slice(target, (size_t)length);
}

/* In one step, since other commands may be mending or using the link. */
static void repoint(const char *link, const char *executable)
{
    const char *fresh = text_format("%s/.link.%d", path_folder(link), (int)getpid());
    if (symlink(executable, fresh) < 0 || rename(fresh, link) < 0)
        die("cannot mend the link %s: %s", link, strerror(errno));
}

void links_mend(const char *home)
{
    const char *bin = path_join(home, FOLDER_BIN), *own = path_join(bin, OWN_NAME);
    if (access(own, F_OK) == 0)
        return;
    const char *lost = target_of(own), *executable = os_executable();
    if (!lost || access(executable, F_OK) < 0)
        return;
    struct strings names = folder_entries(bin);
    list_each(name, &names) {
        const char *link = path_join(bin, *name);
        if (!text_equal(*name, OWN_NAME) && text_equal(target_of(link), lost))
            repoint(link, executable);
    }
    repoint(own, executable); /* last, so that work cut short is taken up again */
}

const char *links_make_guards(const char *home, const struct site *site)
{
    const char *folder = path_join(home, FOLDER_GUARDS);
    struct strings names = folder_commands(site);
    if (!folder_make(folder, 0700))
        die("cannot make the folder %s: %s", folder, strerror(errno));
    list_each(name, &names) {
        const char *path = path_join(folder, *name);
        if (!text_equal(*name, OWN_NAME) && access(path, F_OK) < 0 && !file_write(path, guard, 0700))
            die("cannot write %s: %s", path, strerror(errno));
    }
    return folder;
}
