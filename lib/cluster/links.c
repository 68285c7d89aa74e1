#include "cluster/links.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/os.h"
#include "cluster/folder.h"

#define OWN_NAME "mocksched"

static const char guard[] =
    "#!/bin/sh\n"
    "echo \"${0##*/}: error: the mocksched that made this cluster has been moved or removed; \"\\\n"
    "'run `eval \"$(mocksched env)\"` with another copy' >&2\n"
    "exit 127\n";

/* In one step, since other commands may be mending or using the link. */
static void repoint(const char *link, const char *executable)
{
    const char *fresh = text_format("%s/.link.%d", path_folder(link), (int)getpid());
    if (symlink(executable, fresh) < 0 || rename(fresh, link) < 0)
        die("cannot mend the link %s: %s", link, strerror(errno));
}

void links_make(const char *home, const struct strings *names)
{
    const char *bin = path_join(home, FOLDER_BIN), *executable = os_executable();
    folder_ensure(bin);
    list_each(name, names) {
        const char *link = path_join(bin, *name);
        if (symlink(executable, link) < 0 && errno != EEXIST)
            die("cannot make the link %s: %s", link, strerror(errno));
    }
}

void links_repoint(const char *home)
{
    const char *bin = path_join(home, FOLDER_BIN), *own = path_join(bin, OWN_NAME);
    const char *earlier = link_target(own), *executable = os_executable();
    if (!earlier || access(executable, F_OK) < 0)
        return;
    struct strings names = folder_entries(bin);
    list_each(name, &names) {
        const char *link = path_join(bin, *name);
        if (!text_equal(*name, OWN_NAME) && text_equal(link_target(link), earlier))
            repoint(link, executable);
    }
    repoint(own, executable); /* last, so that work cut short is taken up again */
}

void links_mend(const char *home, const struct site *site)
{
    const char *own = path_join(home, FOLDER_BIN "/" OWN_NAME);
    if (access(own, F_OK) == 0)
        return;
    struct strings names = folder_commands(site);
    if (path_exists(own))
        links_repoint(home);
    else if (folder_has_cluster(home))
        links_make(home, &names);
}

const char *links_make_guards(const char *home, const struct site *site)
{
    const char *folder = path_join(home, FOLDER_GUARDS);
    struct strings names = folder_commands(site);
    folder_ensure(folder);
    list_each(name, &names) {
        const char *path = path_join(folder, *name);
        if (!text_equal(*name, OWN_NAME) && access(path, F_OK) < 0 && !file_write(path, guard, 0700))
            die("cannot write %s: %s", path, strerror(errno));
    }
    return folder;
}

void links_remove(const char *home, const struct ownership *ownership)
{
    const char *bin = path_join(home, FOLDER_BIN);
    const char *executable = text_or(link_target(path_join(bin, OWN_NAME)), os_executable());
    struct strings names = ownership->has_tag ? ownership->links : folder_entries(bin);
    list_each(name, &names) {
        if (text_equal(link_target(path_join(bin, *name)), executable))
            unlink(path_join(bin, *name));
    }
    if (ownership->owns_bin)
        rmdir(bin);
}

bool links_is_guard(const char *path)
{
    struct buf text = {0};
    return file_read(path, sizeof guard, &text) && text_after(guard, buf_text(&text));
}
