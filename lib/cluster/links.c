#include "cluster/links.h"

#include <errno.h>
#include <unistd.h>

#include "base/fail.h"

static const char guard[] =
    "#!/bin/sh\n"
    "echo \"${0##*/}: error: the mocksched that made this cluster has been moved or removed; \"\\\n"
    "'run `eval \"$(mocksched env)\"` with another copy' >&2\n"
    "exit 127\n";

struct strings links_names(const struct site *site)
{
    struct strings names = {0};
    list_add(&names, "mocksched");
    for (const struct command *const *command = scheduler_commands; *command; command++) {
        if (text_equal((*command)->dialect->name, site->dialect))
            list_add(&names, (*command)->name);
    }
    list_each(name, &site->commands)
        strings_add_once(&names, *name);
    return names;
}

/* In one step, since other commands may be mending or using the link. */
static void repoint(const char *link, const char *executable)
{
    const char *fresh = text_format("%s/.link.%d", path_folder(link), (int)getpid());
    if (symlink(executable, fresh) < 0 || rename(fresh, link) < 0)
        die_errno("cannot mend the link %s", link);
}

void links_make(const char *home, const struct strings *names)
{
    const char *bin = path_join(home, FOLDER_BIN), *executable = os_executable();
    const char *made = NULL;
    folder_ensure(bin);
    list_each(name, names) {
        /* Another name for a link costs a tenth of another link. */
        const char *path = path_join(bin, *name);
        if ((made && link(made, path) == 0) || symlink(executable, path) == 0)
            made = path;
        else if (errno != EEXIST)
            die_errno("cannot make the link %s", path);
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
    struct strings names = links_names(site);
    if (path_exists(own))
        links_repoint(home);
    else if (folder_has_cluster(home))
        links_make(home, &names);
}

const char *links_make_guards(const char *home, const struct site *site)
{
    const char *folder = path_join(home, FOLDER_GUARDS);
    struct strings names = links_names(site);
    folder_ensure(folder);
    list_each(name, &names) {
        const char *path = path_join(folder, *name);
        if (!text_equal(*name, OWN_NAME) && access(path, F_OK) < 0 && !file_write(path, guard, 0700))
            die_errno("cannot write %s", path);
    }
    return folder;
}

void links_remove(const struct folder *folder)
{
    const char *bin = path_join(folder->home, FOLDER_BIN);
    const char *executable = text_or(link_target(path_join(bin, OWN_NAME)), os_executable());
    struct strings names = folder->has_tag ? folder->links : folder_entries(bin);
    list_each(name, &names) {
        if (text_equal(link_target(path_join(bin, *name)), executable))
            unlink(path_join(bin, *name));
    }
    if (folder->owns_bin)
        rmdir(bin);
}

bool links_is_guard(const char *path)
{
    struct buf text = {0};
    return file_read(path, sizeof guard, &text) && text_after(guard, buf_text(&text));
}
