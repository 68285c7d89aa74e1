#include "cluster/folder.h"

#include <errno.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/locks.h"
#include "base/os.h"
#include "cluster/ownership.h"
#include "cluster/storage.h"
#include "cluster/upgrade.h"
#include "machine/programs.h"
#include "site/environment.h"

static const char *absolute(const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    path = text_slice(path, length);
    return path[0] == '/' ? path : path_join(path_current(), path);
}

const char *folder_named(void)
{
    const char *named = getenv(HOME_VARIABLE);
    if (named && *named)
        return absolute(named);
    const char *bin = path_folder(absolute(os_invoked_path()));
    if (text_equal(path_base(bin), FOLDER_BIN) && ownership_of(path_folder(bin)).state == FOLDER_READY)
        return path_folder(bin);
    return NULL;
}

static const char *user_folder(void)
{
    const char *folder = getenv("HOME");
    if (folder && *folder)
        return absolute(folder);
    const struct passwd *entry = getpwuid(geteuid());
    if (!entry)
        die("neither %s nor HOME is set, so there is no place for a cluster", HOME_VARIABLE);
    return text_copy(entry->pw_dir);
}

const char *folder_default(const struct dialect *dialect)
{
    if (dialect)
        return text_format("%s/.local/state/mocksched/%s", user_folder(), dialect->name);
    for (const struct dialect *const *each = dialects; *each; each++) {
        if (ownership_of(folder_default(*each)).state != FOLDER_NOT_OURS)
            return folder_default(*each);
    }
    return folder_default(dialects[0]);
}

const char *folder_current(void)
{
    const char *named = folder_named();
    return named ? named : folder_default(NULL);
}

void folder_check_owner(const char *home)
{
    struct stat status;
    if (stat(home, &status) == 0 && status.st_uid != geteuid())
        die("%s belongs to another Unix user; a cluster has one owner, and %s names its users", home,
            USER_VARIABLE);
}

int folder_lock_setup(const char *home)
{
    const char *path = path_join(home, FOLDER_SETUP_LOCK);
    int lock = lock_open(path);
    const char *failure = lock < 0 ? NULL : lock_take(lock);
    if (failure)
        die("cannot lock %s: %s", path, failure);
    return lock;
}

struct store *folder_open_store(const char *home)
{
    folder_check_owner(home);
    struct ownership ownership = ownership_of(home);
    if (ownership.state != FOLDER_READY)
        return NULL;
    /* With no cluster named, `destroy` might choose the other scheduler's. */
    if (text_empty(getenv(HOME_VARIABLE)))
        damage_set_remedy(text_format("%s=%s mocksched destroy", HOME_VARIABLE, text_shell_quote(home)));
    struct store *store = store_open(home, ownership.durability);
    if (store_is_outdated(store))
        upgrade_cluster(home, store);
    return store;
}

struct strings folder_commands(const struct site *site)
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

void folder_ensure(const char *path)
{
    if (!folder_make(path, 0700))
        die("cannot make the folder %s: %s", path, strerror(errno));
}

/* Whether one of the folders has the scheduler's commands from the same executable, as after an install. */
static bool leads_to_own_commands(const struct strings *folders, const char *bin, const struct site *site)
{
    const char *name = folder_commands(site).items[1];
    list_each(folder, folders) {
        if (**folder == '/' && files_are_same(path_join(*folder, name), path_join(bin, name)))
            return true;
    }
    return false;
}

/* A PATH that leads to mocksched keeps its order. On any other, bin/ must come before a real scheduler,
 * though after a job's own temporary folder, which Grid Engine puts first. */
static void put_on_path(const char *bin, const struct site *site, const char *spool,
                        struct strings *environment)
{
    struct strings folders = strings_fields(text_or(env_get(environment, "PATH"), STANDARD_PATH), ':');
    if (strings_contain(&folders, bin))
        return;
    size_t place = spool && text_equal(folders.items[0], env_get(environment, "TMPDIR")) ? 1 : 0;
    if (leads_to_own_commands(&folders, bin, site))
        place = folders.count;
    list_insert(&folders, place, bin);
    env_set(environment, "PATH", strings_join(&folders, ":"));
}

void folder_export(const char *home, const struct site *site, const char *user, const char *spool,
                   struct strings *environment)
{
    const char *bin = path_join(home, FOLDER_BIN);
    put_on_path(bin, site, spool, environment);
    env_set(environment, HOME_VARIABLE, home);
    if (site->folders.count)
        storage_make(home);
    site_export(site, home, user, spool, environment);
    const char *module = site_module_function(site, bin);
    if (module)
        env_set(environment, MODULE_VARIABLE, text_format("() %s", module));
}
