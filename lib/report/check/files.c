/* Reading the scripts, and choosing the cluster or site that each is checked against. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/input_limits.h"
#include "cluster/clock.h"
#include "cluster/folder.h"
#include "report/check/check.h"
#include "site/file.h"

/* What scripts are checked against. */
struct judge {
    const struct dialect *dialect; /* NULL if it serves every script */
    bool is_offline;
    struct engine *engine;
};

struct judges {
    LIST_OF(struct judge);
};

static struct store *open_site(const char *name, const struct strings *settings)
{
    const char *error = NULL;
    const struct site *site = site_read(name, settings, &error);
    if (!site)
        die_usage("%s", error);
    int64_t now = os_real_time();
    struct cluster cluster = {.clock = {now, now, 0}, .simulate = true, .next_id = site->first_job_id};
    return store_open_scratch(&cluster, site);
}

/* The site that was named; else the cluster that the script would be submitted to; else the site that such a
 * cluster would be made from. No session is opened, since one may write and start jobs. */
static struct judge choose_judge(struct judges *judges, const struct check_options *options,
                                 const struct dialect *dialect)
{
    list_each(judge, judges)
        if (!judge->dialect || judge->dialect == dialect)
            return *judge;
    struct folder folder = options->site ? (struct folder){0} : folder_find(dialect);
    struct judge judge = {options->site || folder.is_named ? NULL : dialect,
                          !folder.is_named && folder.state != FOLDER_READY};
    struct store *store = judge.is_offline
                              ? open_site(text_or(options->site, dialect->default_site), &options->settings)
                              : folder_open_store(&folder);
    if (!store)
        die_usage("there is no cluster at %s; name a site with --site", folder.home);
    judge.engine = engine_create(store);
    store_begin_read(store);
    engine_begin(judge.engine);
    engine_look_at(judge.engine, clock_now(&judge.engine->cluster));
    list_add(judges, judge);
    return judge;
}

static bool wants_colour(void)
{
    return isatty(STDOUT_FILENO) && text_empty(getenv("NO_COLOR")) && !text_equal(getenv("TERM"), "dumb");
}

int check_files(const struct check_options *options, const struct strings *files,
                const struct strings *submit_options)
{
    struct judges judges = {0};
    struct script_checks checks = {0};
    int status = 0;
    list_each(file, files) {
        struct script_check check = {.file = *file, .submit_options = *submit_options};
        if (!file_read(*file, MAX_SCRIPT_SIZE, &check.text)) {
            complain("cannot read %s: %s", *file,
                     errno == EFBIG ? text_format("it is larger than %d bytes", MAX_SCRIPT_SIZE)
                                    : strerror(errno));
            status = EXIT_USAGE;
            continue;
        }
        struct judge judge = choose_judge(&judges, options, check_guess_dialect(buf_text(&check.text)));
        check.engine = judge.engine;
        check.is_offline = judge.is_offline;
        if (!check_script(&check))
            die_usage("after -- give only options for submitting the scripts");
        if (status == 0 &&
            (check.verdict != VERDICT_ACCEPT || (options->strict && check_has_warnings(&check))))
            status = EXIT_FAILURE;
        if (!options->json)
            check_print(&check, wants_colour());
        list_add(&checks, check);
    }
    if (options->json)
        check_print_json(&checks);
    return status;
}
