#include "cluster/creation.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/fail.h"
#include "cluster/clock.h"
#include "cluster/host_names.h"
#include "cluster/links.h"
#include "cluster/origin.h"
#include "cluster/removal.h"
#include "cluster/snapshot.h"
#include "cluster/storage.h"
#include "machine/spool.h"
#include "site/environment.h"
#include "site/file.h"

#define MAX_SPEED 1e6

static const char *unfinished_home;

static void undo(void)
{
    const char *home = unfinished_home;
    unfinished_home = NULL;
    if (home)
        removal_remove_cluster(home, false);
}

static _Noreturn void fail(const char *home)
{
    die_errno("cannot make a cluster in %s", home);
}

/* Something of another's under a name that the cluster needs, or NULL. Notes what the cluster will own. */
static const char *survey(struct folder *folder)
{
    const char *home = folder->home, *bin = path_join(home, FOLDER_BIN),
               *storage = path_join(home, SITE_STORAGE_FOLDER);
    const char *clash = removal_find_clash(home);
    if (clash || (path_exists(storage) && !storage_is_ours(home)))
        return text_or(clash, storage);
    struct strings names = folder_all_entries(home);
    folder->owns_folder = true;
    list_each(name, &names)
        folder->owns_folder &= text_after(*name, FOLDER_TAG) || text_equal(*name, SITE_STORAGE_FOLDER) ||
                               removal_is_remnant(home, *name);
    folder->owns_bin = !path_exists(bin);
    if (folder->owns_bin)
        return NULL;
    list_each(link, &folder->links)
        if (path_exists(path_join(bin, *link)))
            return path_join(bin, *link);
    return path_exists(path_join(bin, ".")) ? NULL : bin;
}

/* Another creator may get there first, and then what is in the way is that one's. */
static void claim(const char *home, const struct cluster_plan *plan)
{
    bool is_new = !path_exists(home);
    folder_ensure(home);
    folder_check_owner(home);
    struct folder folder = {home, .is_chosen = plan->options != NULL, .durability = plan->durability,
                            .links = links_names(plan->site)};
    const char *clash = survey(&folder);
    if (plan->replaced.state != FOLDER_NOT_OURS)
        folder.owns_folder = plan->replaced.owns_folder;
    if (!clash && folder_write_tag(&folder, false))
        return;
    int cause = errno;
    if (folder_at(home).state != FOLDER_NOT_OURS)
        return;
    if (clash)
        die("cannot make a cluster in %s: %s is in the way", home, clash);
    if (is_new)
        rmdir(home);
    errno = cause;
    fail(home);
}

static void make_store(const char *home, const struct cluster_plan *plan)
{
    if (plan->restored) {
        store_create_from(home, plan->durability, plan->restored->store);
        call_log_restore(home, &plan->restored->calls);
        return;
    }
    struct cluster cluster = {.clock = clock_start(plan->start * MILLISECONDS, plan->speed),
                              .simulate = plan->simulate,
                              .next_id = plan->site->first_job_id};
    store_create(home, plan->durability, &cluster, plan->site);
}

/* Under the lock. The tag may be that of a creator that was killed, or has yet to get the lock. */
static void furnish(struct folder *folder, const struct cluster_plan *plan)
{
    const char *home = unfinished_home = folder->home;
    removal_clear_remains(folder);
    struct strings links = links_names(plan->site);
    bool fits = folder->durability == plan->durability && folder->is_chosen == (plan->options != NULL) &&
                text_equal(strings_join(&folder->links, " "), strings_join(&links, " "));
    folder->links = links;
    folder->is_chosen = plan->options != NULL;
    folder->durability = plan->durability;
    if (!fits && !folder_write_tag(folder, true))
        fail(home);
    links_make(home, &links);
    folder_ensure(path_join(home, FOLDER_SPOOL));
    folder_ensure(path_join(home, FOLDER_WAITERS));
    if (!host_names_record(home, plan->site, plan->durability) ||
        (plan->options && !origin_record(home, plan)))
        fail(home);
    make_store(home, plan);
    if ((folder->owns_folder && chmod(home, 0700) < 0) ||
        rename(path_join(home, FOLDER_UNFINISHED_TAG), path_join(home, FOLDER_TAG)) < 0 ||
        (plan->durability == SURVIVES_POWER_CUTS && !file_sync(home)))
        fail(home);
    unfinished_home = NULL;
}

bool creation_make_cluster(const char *home, const struct cluster_plan *plan)
{
    if (strchr(home, ':'))
        die("cannot make a cluster in %s: a folder with ':' in its path cannot be put on PATH", home);
    folder_check_owner(home);
    mode_t mask = umask(077);
    struct folder folder = folder_at(home);
    bool is_made = false;
    atexit(undo);
    /* More than once only if it was being removed. */
    while (!is_made && folder.state != FOLDER_READY) {
        if (folder.state == FOLDER_NOT_OURS)
            claim(home, plan);
        int lock = folder_lock_setup(home);
        if (lock < 0 && errno != ENOENT)
            fail(home);
        folder = folder_at(home);
        is_made = lock >= 0 && folder.state == FOLDER_UNFINISHED;
        if (is_made)
            furnish(&folder, plan);
        else if (folder.state == FOLDER_READY)
            unlink(path_join(home, FOLDER_UNFINISHED_TAG)); /* a claim that came too late */
        close(lock);
    }
    umask(mask);
    return is_made;
}

static bool parse_speed(const char *text, double *speed)
{
    char *end;
    *speed = strtod(text, &end);
    return end != text && *end == '\0' && *speed >= 0 && *speed <= MAX_SPEED;
}

/* Local time, unless it ends in Z. */
static bool parse_start(const char *text, int64_t *start)
{
    static const char *const forms[] = {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M",
                                        "%Y-%m-%d %H:%M", "%Y-%m-%d"};
    for (size_t index = 0; index < COUNT_OF(forms); index++) {
        struct tm parts = {.tm_isdst = -1};
        const char *rest = strptime(text, forms[index], &parts);
        if (!rest || (*rest && !text_equal(rest, "Z")))
            continue;
        int day = parts.tm_mday;
        *start = *rest ? timegm(&parts) : mktime(&parts);
        return *start > 0 && parts.tm_mday == day;
    }
    return false;
}

static double speed_of(const struct cluster_options *options, double usual)
{
    double speed = usual;
    if (options->speed && !parse_speed(options->speed, &speed))
        die_usage("--speed takes a number from 0 to %.0f, not '%s'", MAX_SPEED, options->speed);
    return speed;
}

static struct cluster_plan plan_from_snapshot(struct cluster_options *options)
{
    const struct {
        bool is_given;
        const char *name, *cause;
    } conflicts[] = {
        {options->execute, "execute", "a restored cluster only simulates"},
        {options->site, "site", "a snapshot brings its own site"},
        {options->settings.count, "set", "a snapshot brings its own settings"},
        {options->start, "start", "a snapshot brings its own time, which `mocksched advance` moves on"},
    };
    for (size_t index = 0; index < COUNT_OF(conflicts); index++) {
        if (conflicts[index].is_given && options->snapshot.bytes)
            die_usage("the cluster came from the snapshot %s, and %s; give --site too, or leave out --%s",
                      options->from, conflicts[index].cause, conflicts[index].name);
        if (conflicts[index].is_given)
            die_usage("give either --from or --%s, not both: %s", conflicts[index].name,
                      conflicts[index].cause);
    }
    double speed = speed_of(options, 0);
    if (!options->snapshot.bytes)
        options->snapshot = snapshot_read(options->from);
    const struct restored *restored =
        snapshot_restore(&options->snapshot, options->from, speed, options->timing);
    return (struct cluster_plan){restored->site, options, restored, .simulate = true, .speed = speed};
}

static struct cluster_plan plan_from_site(const struct cluster_options *options)
{
    const char *error = NULL;
    struct strings settings = {0};
    list_each(setting, &options->settings)
        list_add(&settings, *setting);
    if (options->timing)
        list_add(&settings, text_format("MockTiming=%s", options->timing));
    const struct site *site = site_read(text_or(options->site, "default"), &settings, &error);
    if (!site)
        die_usage("%s", error);
    list_each(name, &site->commands) {
        if (!command_named(site_commands, *name))
            die_usage("MockCommands: there is no command '%s'", *name);
    }
    struct cluster_plan plan = {site, options,
                                .simulate = options->simulate || (site->simulate && !options->execute),
                                .speed = speed_of(options, 1)};
    if (options->start && !parse_start(options->start, &plan.start))
        die_usage("--start takes a time after 1970-01-01T00:00:00, in that form, not '%s'", options->start);
    return plan;
}

struct cluster_plan cluster_options_plan(struct cluster_options *options)
{
    struct strings timings = strings_from((char *const *)timing_names);
    if (options->execute && options->simulate)
        die_usage("give either --execute or --simulate, not both");
    if (options->timing && !strings_contain_nocase(&timings, options->timing))
        die_usage("--timing takes %s, not '%s'", strings_join(&timings, " or "), options->timing);
    return options->from ? plan_from_snapshot(options) : plan_from_site(options);
}

void cluster_options_announce(const struct cluster_options *options, const struct cluster_plan *plan)
{
    if (plan->restored && isatty(STDERR_FILENO))
        fprintf(stderr, "mocksched: a restored cluster only simulates its jobs%s\n",
                options->speed ? "" : ", and its clock stands still until `mocksched advance`");
    else if (!plan->restored && plan->simulate && !options->simulate)
        fprintf(stderr,
                "mocksched: the site %s simulates its jobs: no script runs unless you give --execute\n",
                plan->site->name);
}
