#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/input_limits.h"
#include "cluster/clock.h"
#include "cluster/options.h"
#include "report/check/check.h"
#include "site/file.h"

struct check_options {
    const char *site;
    struct strings settings;
    bool strict, json;
};

static const struct option_row check_options[] = {
    {.name = "site",
     .value = "NAME|FILE",
     .set = option_set_text,
     .offset = offsetof(struct check_options, site),
     .help = "check against this site, which needs no cluster"},
    {.name = "set",
     .value = "KEY=VALUE",
     .set = option_add_text,
     .offset = offsetof(struct check_options, settings),
     .help = "override a setting of that site; may be repeated"},
    {.name = "strict",
     .set = option_set_flag,
     .offset = offsetof(struct check_options, strict),
     .help = "fail on warnings too"},
    {.name = "json",
     .set = option_set_flag,
     .offset = offsetof(struct check_options, json),
     .help = "print the results as JSON"},
    {0},
};

/* What scripts are checked against. */
struct judge {
    const char *name; /* of the site, or of the cluster's folder */
    struct engine *engine;
};

struct judges {
    LIST_OF(struct judge);
};

static struct store *open_site(const char *name, const struct strings *settings)
{
    const char *error = NULL;
    const struct site *site = site_read(name, settings, &error);
    if (!site) {
        complain("%s", error);
        return NULL;
    }
    int64_t now = (int64_t)time(NULL) * MILLISECONDS;
    struct cluster cluster = {.clock = {now, now, 0}, .simulate = true, .next_id = site->first_job_id};
    return store_open_scratch(&cluster, site);
}

static struct store *open_cluster(const char *home)
{
    struct store *store = folder_open_store(home);
    if (!store)
        complain("there is no cluster at %s; name a site with --site", home);
    return store;
}

/* The site that was named; else the cluster that the script would be submitted to; else the site that such a
 * cluster would be made from. No session is opened, since one may write and start jobs. */
static bool choose_judge(struct judges *judges, const struct check_options *options,
                         struct script_check *check)
{
    const struct dialect *dialect = check_guess_dialect(buf_text(&check->text));
    const char *home = options->site ? NULL : folder_named();
    if (!options->site && !home && folder_has_cluster(folder_default(dialect)))
        home = folder_default(dialect);
    const char *name = home ? home : text_or(options->site, dialect->default_site);

    check->is_offline = !home;
    list_each(judge, judges)
        if (text_equal(judge->name, name))
            check->engine = judge->engine;
    if (check->engine)
        return true;
    struct store *store = home ? open_cluster(home) : open_site(name, &options->settings);
    if (!store)
        return false;
    check->engine = engine_create(store);
    store_begin_read(store);
    engine_begin(check->engine);
    engine_look_at(check->engine, clock_now(&check->engine->cluster));
    list_add(judges, (struct judge){name, check->engine});
    return true;
}

static bool wants_colour(void)
{
    return isatty(STDOUT_FILENO) && text_empty(getenv("NO_COLOR")) && !text_equal(getenv("TERM"), "dumb");
}

static int check_files(const struct check_options *options, const struct strings *files,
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
        if (!choose_judge(&judges, options, &check))
            return EXIT_USAGE;
        if (!check_script(&check)) {
            complain("after -- give only options for submitting the scripts");
            return EXIT_USAGE;
        }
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

static int check_run(const struct strings *words)
{
    struct strings own = {0}, submit_options = {0}, files = {0};
    struct strings *side = &own;
    list_each(word, words) {
        if (side == &own && text_equal(*word, "--"))
            side = &submit_options;
        else
            list_add(side, *word);
    }
    struct check_options options = {0};
    if (!options_parse(check_options, &own, OPTIONS_ANYWHERE, &options, &files))
        return EXIT_USAGE;
    if (files.count == 0 || (options.settings.count && !options.site)) {
        complain("%s", files.count ? "--set needs --site" : "name a script to check");
        return EXIT_USAGE;
    }
    return check_files(&options, &files, &submit_options);
}

const struct command cmd_mocksched_check = {
    .name = "check",
    .synopsis = "[OPTIONS] SCRIPT... [-- SUBMIT OPTIONS]",
    .summary = "say what a cluster would make of job scripts, without running or changing anything",
    .notes =
        "It shows the verdict, the request as the site resolves it, the most that it can cost, and mistakes "
        "with their fixes.\n\n"
        "The exit status is 0 if every script is accepted, 1 if one is refused or could never start (with "
        "--strict, also after a warning), and 2 for a mistake in the arguments.",
    .options = check_options,
    .run = check_run,
};
