#include "runner/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/os.h"
#include "runner/links.h"
#include "site/environment.h"
#include "site/file.h"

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
    if (text_equal(path_base(bin), FOLDER_BIN) && folder_has_cluster(path_folder(bin)))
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
        if (folder_has_cluster(folder_default(*each)))
            return folder_default(*each);
    }
    return folder_default(dialects[0]);
}

const char *folder_current(void)
{
    const char *named = folder_named();
    return named ? named : folder_default(NULL);
}

bool folder_has_cluster(const char *home)
{
    return access(path_join(home, STORE_FILE), F_OK) == 0;
}

void folder_check_owner(const char *home)
{
    struct stat status;
    if (stat(home, &status) == 0 && status.st_uid != geteuid())
        die("%s belongs to another Unix user; a cluster has one owner, and %s names its users", home,
            USER_VARIABLE);
}

int folder_lock(const char *home, const char *name, bool wait)
{
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    int descriptor = open(path_join(home, name), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0 || fcntl(descriptor, wait ? F_SETLKW : F_SETLK, &whole) == 0)
        return descriptor;
    close(descriptor);
    return -1;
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

static void make_folder(const char *path)
{
    if (!folder_make(path, 0700))
        die("cannot make the folder %s: %s", path, strerror(errno));
}

/* Whatever has one of these names is removed with the cluster, so it must not be somebody's. */
static void refuse_clashes(const char *home)
{
    static const char *const names[] = {FOLDER_SPOOL,   FOLDER_GUARDS,  SITE_STORAGE_FOLDER,
                                        FOLDER_WAITERS, FOLDER_MAILBOX, FOLDER_RUNNER_LOG};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const char *path = path_join(home, names[index]);
        if (access(path, F_OK) == 0 && access(path_join(home, FOLDER_SETUP_LOCK), F_OK) < 0)
            die("cannot make a cluster in %s: %s is in the way", home, path);
    }
}

static void link_commands(const char *home, const struct site *site)
{
    const char *bin = path_join(home, FOLDER_BIN), *executable = os_executable();
    struct strings names = folder_commands(site);
    make_folder(bin);
    list_each(name, &names) {
        const char *link = path_join(bin, *name);
        struct stat status;
        if (lstat(link, &status) == 0 && S_ISLNK(status.st_mode))
            unlink(link);
        if (symlink(executable, link) < 0)
            die("cannot make the link %s: %s", link, strerror(errno));
    }
}

static bool furnish(const char *home, const struct cluster_plan *plan)
{
    int64_t now = os_real_time();
    struct cluster cluster = {
        .clock = {.origin = plan->start ? plan->start * MILLISECONDS : now,
                  .real_origin = now,
                  .speed = plan->speed},
        .simulate = plan->simulate,
        .next_id = plan->site->first_job_id,
    };
    if (chmod(home, 0700) < 0)
        die("cannot make %s private: %s", home, strerror(errno));
    link_commands(home, plan->site);
    make_folder(path_join(home, FOLDER_SPOOL));
    make_folder(path_join(home, FOLDER_WAITERS));
    return store_create(home, &cluster, site_print(plan->site));
}

/* A creator that was killed may have left a file with nothing in it. */
static bool is_furnished(const char *home)
{
    struct store *store = store_open(home);
    store_close(store);
    return store != NULL;
}

bool folder_create(const char *home, const struct cluster_plan *plan)
{
    if (strchr(home, ':'))
        die("cannot make a cluster in %s: a folder with ':' in its path cannot be put on PATH", home);
    mode_t mask = umask(077);
    make_folder(home);
    folder_check_owner(home);
    refuse_clashes(home);
    int lock = folder_lock(home, FOLDER_SETUP_LOCK, true);
    if (lock < 0)
        die("cannot make a cluster in %s: %s", home, strerror(errno));
    bool created = !is_furnished(home) && furnish(home, plan);
    close(lock);
    umask(mask);
    return created;
}

static bool is_same_file(const char *path, const struct stat *other)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == other->st_dev && status.st_ino == other->st_ino;
}

/* Whether one of the folders has the scheduler's commands from the same executable, as after an install. */
static bool leads_to_own_commands(const struct strings *folders, const char *bin, const struct site *site)
{
    const char *name = folder_commands(site).items[1];
    struct stat own;
    if (stat(path_join(bin, name), &own) < 0)
        return false;
    list_each(folder, folders) {
        if (**folder == '/' && is_same_file(path_join(*folder, name), &own))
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
    site_export(site, home, user, spool, environment);
    const char *module = site_module_function(site, bin);
    if (module)
        env_set(environment, MODULE_VARIABLE, text_format("() %s", module));
}

struct strings folder_entries(const char *path)
{
    struct strings names = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return names;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] != '.')
            list_add(&names, text_copy(entry->d_name));
    }
    closedir(folder);
    return names;
}
