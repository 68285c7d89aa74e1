#include "base/users.h"

#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <unistd.h>

#include "base/pool.h"
#include "base/text.h"

/* Made-up ids lie above those that hosts give to people, and below "nobody". */
enum { FIRST_MADE_UP_ID = 20000, MADE_UP_IDS = 40000 };

struct identity {
    const char *user;
    bool on_host;
    int64_t id, group_id;
    const char *group; /* NULL until it is asked for */
};

/* A look-up reads files or asks a server, and a listing wants the same few users on every line. */
static struct pool *memory;
static struct {
    LIST_OF(struct identity);
} known;

static struct pool *use_own_memory(void)
{
    if (!memory)
        memory = pool_create();
    return pool_use(memory);
}

/* By name, or for NULL this process's own. Loading the name service doubles a short command's time, so the
 * file comes first, as it would there. The service is asked only on a host that has its people there, which
 * shows in our own Unix user's not being in the file. */
static const struct passwd *find_on_host(const char *user)
{
    FILE *file = fopen("/etc/passwd", "re");
    const struct passwd *entry = NULL;
    uid_t own_id = geteuid();
    bool holds_people = false;
    while (file && (entry = fgetpwent(file)) &&
           (user ? !text_equal(entry->pw_name, user) : entry->pw_uid != own_id))
        holds_people |= entry->pw_uid == own_id;
    if (file)
        fclose(file);
    if (entry || holds_people)
        return entry;
    return user ? getpwnam(user) : getpwuid(own_id);
}

static struct identity *identity_of(const char *user)
{
    list_each(identity, &known) {
        if (text_equal(identity->user, user))
            return identity;
    }
    const struct passwd *entry = find_on_host(user);
    int64_t made_up = FIRST_MADE_UP_ID + (int64_t)(text_hash(0, user) % MADE_UP_IDS);
    struct pool *outer = use_own_memory();
    list_add(&known, (struct identity){.user = text_copy(user),
                                       .on_host = entry != NULL,
                                       .id = entry ? entry->pw_uid : made_up,
                                       .group_id = entry ? entry->pw_gid : made_up});
    pool_use(outer);
    return &known.items[known.count - 1];
}

const char *user_login_name(void)
{
    static const char *name;
    if (name)
        return name;
    /* A container may run under an id that has no name. */
    const struct passwd *entry = find_on_host(NULL);
    struct pool *outer = use_own_memory();
    name = entry ? text_copy(entry->pw_name) : text_format("user%u", (unsigned)geteuid());
    pool_use(outer);
    return name;
}

bool user_is_on_host(const char *user)
{
    return identity_of(user)->on_host;
}

int64_t user_id(const char *user)
{
    return identity_of(user)->id;
}

int64_t user_group_id(const char *user)
{
    return identity_of(user)->group_id;
}

const char *user_group(const char *user)
{
    struct identity *identity = identity_of(user);
    if (!identity->group) {
        const struct group *entry = identity->on_host ? getgrgid((gid_t)identity->group_id) : NULL;
        struct pool *outer = use_own_memory();
        identity->group = entry ? text_copy(entry->gr_name) : identity->user;
        pool_use(outer);
    }
    return identity->group;
}
