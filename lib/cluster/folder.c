#include "cluster/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/locks.h"
#include "cluster/upgrade.h"

/* The tag has a fact on each line. */
#define FIRST_LINE "This folder holds a mocksched cluster."

enum { LONGEST_TAG = 1 << 16 };

bool is_lock_file(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= 1;
}

/* For a folder of format 1, or one whose tag is lost. Its database may be what is damaged. */
static struct folder recognise(const char *home)
{
    bool is_furnished = is_lock_file(path_join(home, FOLDER_SETUP_LOCK)) &&
                        is_lock_file(path_join(home, STORE_LOCK_FILE)) &&
                        link_target(path_join(home, FOLDER_BIN "/mocksched"));
    if (!is_furnished && !store_is_recognised(home))
        return (struct folder){home};
    return (struct folder){home, .state = FOLDER_READY, .owns_folder = is_furnished,
                           .owns_bin = is_furnished};
}

static struct folder inspect(const char *home)
{
    struct buf text = {0};
    bool is_ready = file_read(path_join(home, FOLDER_TAG), LONGEST_TAG, &text);
    if (!is_ready && errno == ENOENT)
        file_read(path_join(home, FOLDER_UNFINISHED_TAG), LONGEST_TAG, &text);
    if (!text_after(buf_text(&text), FIRST_LINE))
        return recognise(home);
    struct strings lines = strings_split(buf_text(&text), "\n");
    return (struct folder){
        .home = home,
        .state = is_ready ? FOLDER_READY : FOLDER_UNFINISHED,
        .has_tag = true,
        .owns_folder = strings_contain(&lines, "owns the folder"),
        .owns_bin = strings_contain(&lines, "owns bin"),
        .is_chosen = strings_contain(&lines, "chosen"),
        .durability = strings_contain(&lines, "throwaway") ? SURVIVES_KILLS : SURVIVES_POWER_CUTS,
        .links = strings_split(env_get(&lines, "links"), " "),
    };
}

/* A tag is read in one step. A verdict without one is pieced together from several files, which a creator may
 * be making meanwhile: so it counts only if it holds under the creators' lock. */
struct folder folder_at(const char *home)
{
    struct folder folder = inspect(home);
    if (folder.has_tag || folder.state == FOLDER_NOT_OURS)
        return folder;
    int lock = open(path_join(home, FOLDER_SETUP_LOCK), O_RDWR | O_CLOEXEC);
    lock_take(lock);
    folder = inspect(home);
    close(lock);
    return folder;
}

static const char *absolute(const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    path = text_slice(path, length);
    return path[0] == '/' ? path : path_join(path_current(), path);
}

struct folder folder_named(void)
{
    const char *named = getenv(HOME_VARIABLE);
    struct folder folder = {0};
    if (named && *named) {
        folder = folder_at(absolute(named));
    } else {
        const char *bin = path_folder(absolute(os_invoked_path()));
        char resolved[PATH_MAX];
        /* A scheduler's installation has a link to it. */
        if (!text_equal(path_base(bin), FOLDER_BIN) && link_target(bin) && realpath(bin, resolved))
            bin = text_copy(resolved);
        if (text_equal(path_base(bin), FOLDER_BIN))
            folder = folder_at(path_folder(bin));
        if (folder.state != FOLDER_READY)
            return (struct folder){0};
    }
    folder.is_named = true;
    return folder;
}

static const char *user_folder(void)
{
    const char *own = getenv("HOME");
    if (own && *own)
        return absolute(own);
    const struct passwd *entry = getpwuid(geteuid());
    if (!entry)
        die("neither %s nor HOME is set, so there is no place for a cluster", HOME_VARIABLE);
    return entry->pw_dir;
}

struct folder folder_find(const struct dialect *dialect)
{
    struct folder folder = folder_named();
    if (folder.home)
        return folder;
    for (const struct dialect *const *each = dialects; *each && folder.state == FOLDER_NOT_OURS; each++) {
        if (dialect && dialect != *each)
            continue;
        struct folder found =
            folder_at(text_format("%s/.local/state/mocksched/%s", user_folder(), (*each)->name));
        if (!folder.home || found.state != FOLDER_NOT_OURS)
            folder = found;
    }
    return folder;
}

const struct dialect *folder_other_default(const struct folder *found)
{
    for (const struct dialect *const *each = dialects; *each && !found->is_named; each++) {
        struct folder other = folder_find(*each);
        if (other.state == FOLDER_READY && !text_equal(other.home, found->home))
            return *each;
    }
    return NULL;
}

const char *folder_setting(const char *home)
{
    return text_format("%s=%s", HOME_VARIABLE, text_shell_quote(home));
}

struct folder folder_find_only(void)
{
    struct folder folder = folder_find(NULL);
    const struct dialect *other = folder_other_default(&folder);
    if (other)
        die("you have two default clusters; choose one with %s or %s", folder_setting(folder.home),
            folder_setting(folder_find(other).home));
    return folder;
}

/* In one step, so that no other command sees half a tag. */
bool folder_write_tag(const struct folder *folder, bool replaces)
{
    const char *draft = text_format("%s/%s.%s", folder->home, FOLDER_TAG, new_uuid());
    bool syncs = folder->durability == SURVIVES_POWER_CUTS;
    const char *text =
        text_format(FIRST_LINE "\n%s%s%s%slinks=%s\n", folder->owns_folder ? "owns the folder\n" : "",
                    folder->owns_bin ? "owns bin\n" : "", folder->is_chosen ? "chosen\n" : "",
                    syncs ? "" : "throwaway\n", strings_join(&folder->links, " "));
    bool is_put = file_write(draft, text, 0600) && (!syncs || file_sync(draft)) &&
                  (replaces ? rename : link)(draft, path_join(folder->home, FOLDER_UNFINISHED_TAG)) == 0 &&
                  (!syncs || file_sync(folder->home));
    int cause = errno;
    unlink(draft);
    errno = cause;
    return is_put;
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
    for (int lock; (lock = lock_open(path)) >= 0; close(lock)) {
        const char *failure = lock_take(lock);
        if (failure)
            die("cannot lock %s: %s", path, failure);
        /* A remover takes the file away last, and a lock on that one would keep nobody out. */
        if (file_is_at(lock, path))
            return lock;
    }
    return -1;
}

struct store *folder_open_store(const struct folder *folder)
{
    const char *home = folder->home;
    folder_check_owner(home);
    if (folder->state != FOLDER_READY)
        return NULL;
    /* With no cluster named, `destroy` might choose the other scheduler's. */
    if (text_empty(getenv(HOME_VARIABLE)))
        damage_set_remedy(text_format("%s mocksched destroy", folder_setting(home)));
    struct store *store = store_open(home, folder->durability);
    if (store_is_outdated(store))
        upgrade_cluster(home, store);
    return store;
}

void folder_ensure(const char *path)
{
    if (!folder_make(path, 0700))
        die_errno("cannot make the folder %s", path);
}
