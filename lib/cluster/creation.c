#include "cluster/creation.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "cluster/clock.h"
#include "cluster/folder.h"
#include "cluster/links.h"
#include "cluster/ownership.h"
#include "cluster/removal.h"
#include "cluster/storage.h"
#include "machine/spool.h"
#include "site/environment.h"
#include "site/file.h"

static const char *unfinished_home;

static void undo(void)
{
    const char *home = unfinished_home;
    unfinished_home = NULL;
    if (home)
        removal_remove_cluster(home, STORAGE_STAYS);
}

static _Noreturn void fail(const char *home)
{
    die("cannot make a cluster in %s: %s", home, strerror(errno));
}

/* Something of another's under a name that the cluster needs, or NULL. */
static const char *find_clash(const char *home, const struct strings *links)
{
    struct strings names = removal_needed_names(home);
    if (!storage_is_ours(home))
        list_add(&names, SITE_STORAGE_FOLDER);
    list_each(link, links)
        list_add(&names, path_join(FOLDER_BIN, *link));
    list_each(name, &names) {
        if (path_exists(path_join(home, *name)))
            return path_join(home, *name);
    }
    const char *bin = path_join(home, FOLDER_BIN);
    return path_exists(bin) && !path_exists(path_join(bin, ".")) ? bin : NULL;
}

static bool is_vacant(const char *home)
{
    struct strings names = folder_all_entries(home);
    list_each(name, &names) {
        if (!text_after(*name, OWNERSHIP_TAG) && !removal_is_remnant(home, *name) &&
            !(text_equal(*name, SITE_STORAGE_FOLDER) && storage_is_ours(home)))
            return false;
    }
    return true;
}

/* Another creator may get there first, and then what is in the way is that one's. */
static void claim(const char *home, const struct cluster_plan *plan)
{
    bool is_new = !path_exists(home);
    folder_ensure(home);
    folder_check_owner(home);
    struct ownership ownership = {.owns_folder = is_vacant(home),
                                  .owns_bin = !path_exists(path_join(home, FOLDER_BIN)),
                                  .durability = plan->durability,
                                  .links = folder_commands(plan->site)};
    const char *clash = find_clash(home, &ownership.links);
    if (!clash && ownership_claim(home, &ownership))
        return;
    int cause = errno;
    if (ownership_of(home).state != FOLDER_NOT_OURS)
        return;
    if (clash)
        die("cannot make a cluster in %s: %s is in the way", home, clash);
    if (is_new)
        rmdir(home);
    errno = cause;
    fail(home);
}

static void furnish(const char *home, const struct cluster_plan *plan, struct ownership *ownership)
{
    struct cluster cluster = {.clock = clock_start(plan->start * MILLISECONDS, plan->speed),
                              .simulate = plan->simulate,
                              .next_id = plan->site->first_job_id};
    removal_clear_remains(home, ownership);
    ownership->links = folder_commands(plan->site);
    ownership->durability = plan->durability;
    links_make(home, &ownership->links);
    folder_ensure(path_join(home, FOLDER_SPOOL));
    folder_ensure(path_join(home, FOLDER_WAITERS));
    if (plan->site->folders.count)
        storage_make(home);
    store_create(home, plan->durability, &cluster, plan->site);
    ownership->state = FOLDER_READY;
    if ((ownership->owns_folder && chmod(home, 0700) < 0) || !ownership_complete(home, ownership))
        fail(home);
}

bool creation_make_cluster(const char *home, const struct cluster_plan *plan)
{
    if (strchr(home, ':'))
        die("cannot make a cluster in %s: a folder with ':' in its path cannot be put on PATH", home);
    mode_t mask = umask(077);
    struct ownership ownership = ownership_of(home);
    bool is_made = false;
    atexit(undo);
    /* More than once only if it was being removed. */
    while (ownership.state != FOLDER_READY) {
        if (ownership.state == FOLDER_NOT_OURS)
            claim(home, plan);
        int lock = folder_lock_setup(home);
        if (lock < 0 && errno != ENOENT)
            fail(home);
        ownership = ownership_of(home);
        if (ownership.state == FOLDER_UNFINISHED) {
            unfinished_home = home;
            furnish(home, plan, &ownership);
            unfinished_home = NULL;
            is_made = true;
        }
        if (ownership.state == FOLDER_READY)
            ownership_drop_claim(home);
        close(lock);
    }
    umask(mask);
    return is_made;
}
