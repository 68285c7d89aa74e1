#include "runner/search_path.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "runner/fifo.h"
#include "runner/folder.h"
#include "runner/foreground.h"
#include "runner/links.h"

#define ORIGIN_LINK ".origin"

/* Ours are links to the folder's own `mocksched`. */
static bool is_foreign(const struct site *site, const char *folder, const char *name)
{
    const struct command *command = command_named(scheduler_commands, name);
    return command && !text_equal(command->dialect->name, site->dialect) &&
           files_are_same(path_join(folder, name), path_join(folder, "mocksched"));
}

/* The view's parent mirrors the folder's, for programs that look for ../lib beside their own path. */
static const char *view_of(const struct search_path *path, size_t index)
{
    return text_format("%s/%zu/%s", path->views, index, path_base(path->viewed.items[index]));
}

static bool is_compiled(const char *path)
{
    return access(path, X_OK) == 0 && text_equal(file_head(path, strlen("\177ELF")).bytes, "\177ELF");
}

static void make_link(const char *target, const char *link)
{
    if (symlink(target, link) < 0 && errno != EEXIST && errno != ENOENT)
        die("cannot make the link %s: %s", link, strerror(errno));
}

static void mirror(const struct site *site, const char *folder, const char *view)
{
    struct strings names = folder_entries(folder), links = folder_entries(view);
    list_each(name, &names) {
        const char *link = path_join(view, *name);
        const char *target = path_join(folder, *name);
        if (!path_exists(link) && !is_foreign(site, folder, *name))
            make_link(is_compiled(target) ? os_executable() : target, link);
    }
    make_link(folder, path_join(view, ORIGIN_LINK));
    list_each(name, &links) {
        if (!path_exists(path_join(folder, *name)))
            unlink(path_join(view, *name));
    }
}

void search_path_refresh(const struct search_path *path)
{
    fifo_drain(path->changes);
    for (size_t index = 0; index < path->viewed.count; index++) {
        const char *folder = path->viewed.items[index], *view = view_of(path, index);
        mirror(path->site, folder, view);
        mirror(path->site, path_folder(folder), path_folder(view));
    }
}

/* What takes the folder's place on PATH, or NULL for nothing. */
static const char *replacement_of(struct search_path *path, const char *folder)
{
    if (text_equal(path_base(folder), FOLDER_GUARDS))
        return NULL;
    if (!path_exists(path_join(folder, "mocksched")))
        return folder;
    struct strings names = folder_entries(folder);
    bool has_foreign = false;
    char resolved[PATH_MAX];
    list_each(name, &names)
        has_foreign = has_foreign || is_foreign(path->site, folder, *name);
    if (!has_foreign || !realpath(folder, resolved))
        return folder;
    if (path->viewed.count == 0 && mkdir(path->views, 0700) < 0)
        die("cannot make the folder %s: %s", path->views, strerror(errno));
    list_add(&path->viewed, text_copy(resolved));
    const char *view = view_of(path, path->viewed.count - 1);
    folder_ensure(view);
    return view;
}

struct search_path search_path_make(const char *home, const char *views, const struct site *site,
                                    const char *outer_path)
{
    struct search_path path = {.views = views, .site = site, .changes = -1};
    struct strings outer = strings_fields(text_or(outer_path, STANDARD_PATH), ':'), folders = {0};
    list_add(&folders, path_join(home, FOLDER_BIN));
    list_each(folder, &outer) {
        const char *replacement = **folder ? replacement_of(&path, *folder) : *folder;
        if (replacement)
            list_add(&folders, replacement);
    }
    path.value = strings_join(&folders, ":");
    if (path.viewed.count) {
        path.changes = os_watch_entries(&path.viewed);
        search_path_refresh(&path);
    }
    return path;
}

void search_path_pass_through(char **argv)
{
    const char *invoked = os_invoked_path();
    const char *origin = strstr(invoked, FOLDER_PATH_VIEWS "/")
                             ? link_target(path_join(path_folder(invoked), ORIGIN_LINK))
                             : NULL;
    if (!origin)
        return;
    argv[0] = text_copy(path_join(origin, path_base(invoked)));
    execv(argv[0], argv);
    complain("cannot run %s: %s", argv[0], strerror(errno));
    exit(EXIT_NOT_FOUND);
}
