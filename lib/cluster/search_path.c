#include "cluster/search_path.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/fifo.h"
#include "base/list_search.h"
#include "cluster/links.h"
#include "machine/programs.h"

/* The scheduler's command that it is, if it is one of ours: a link to the folder's own `mocksched`. */
static const struct command *own_command(const char *folder, const char *name)
{
    const struct command *command = command_named(scheduler_commands, name);
    return command && files_are_same(path_join(folder, name), path_join(folder, OWN_NAME)) ? command : NULL;
}

static bool is_foreign(const struct site *site, const struct command *command)
{
    return command && !text_equal(command->dialect->name, site->dialect);
}

/* The view's parent mirrors the folder's, for programs that look for ../lib beside their own path. */
static const char *view_of(const struct search_path *path, size_t index)
{
    return text_format("%s/%zu/%s", path->views, index, path_base(path->viewed.items[index]));
}

static void mirror(const struct site *site, const char *folder, const char *view)
{
    struct strings names = folder_entries(folder), links = folder_entries(view);
    if (strings_contain(&names, OWN_NAME))
        list_insert(&names, 0, OWN_NAME);
    list_each(name, &names) {
        /* Our commands share one link, as in a cluster's bin/. */
        const char *path = path_join(view, *name);
        const struct command *command = own_command(folder, *name);
        if (is_foreign(site, command) || (command && link(path_join(view, OWN_NAME), path) == 0))
            continue;
        if (symlink(path_join(folder, *name), path) < 0 && errno != EEXIST && errno != ENOENT)
            die_errno("cannot make the link %s", path);
    }
    list_each(name, &links) {
        const char *link = path_join(view, *name), *target = path_join(folder, *name);
        if (!path_exists(target) && text_equal(link_target(link), target))
            unlink(link);
    }
}

static void mirror_all(const struct search_path *path)
{
    for (size_t index = 0; index < path->viewed.count; index++) {
        const char *folder = path->viewed.items[index], *view = view_of(path, index);
        mirror(path->site, folder, view);
        mirror(path->site, path_folder(folder), path_folder(view));
    }
}

void search_path_refresh(struct search_path *path)
{
    if (path->refresh_at != UNLIMITED)
        path->changes = os_watch_entries(&path->viewed);
    path->refresh_at = UNLIMITED;
    fifo_drain(path->changes);
    mirror_all(path);
}

/* What takes the folder's place on PATH, or NULL for nothing. */
static const char *replacement_of(struct search_path *path, const char *folder)
{
    if (text_equal(path_base(folder), FOLDER_GUARDS))
        return NULL;
    if (!path_exists(path_join(folder, OWN_NAME)))
        return folder;
    struct strings names = folder_entries(folder);
    char resolved[PATH_MAX];
    if (!list_any(name, &names, is_foreign(path->site, own_command(folder, *name))) ||
        !realpath(folder, resolved))
        return folder;
    if (path->viewed.count == 0 && mkdir(path->views, 0700) < 0)
        die_errno("cannot make the folder %s", path->views);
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
    path.refresh_at = path.viewed.count ? os_steady_time() + WATCH_DELAY : UNLIMITED;
    mirror_all(&path);
    return path;
}

static void remove_links(const char *folder, int depth)
{
    struct strings names = folder_entries(folder);
    list_each(name, &names) {
        const char *path = path_join(folder, *name), *target = link_target(path);
        if (target && *target == '/' &&
            (text_equal(path_base(target), *name) || text_equal(path_base(target), OWN_NAME)))
            unlink(path);
        else if (!target && depth > 0)
            remove_links(path, depth - 1);
    }
    rmdir(folder);
}

bool search_path_remove_views(const char *views)
{
    if (!link_target(views))
        remove_links(views, 2);
    return !path_exists(views);
}
