#include "report/check/check.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fail.h"
#include "base/input_limits.h"
#include "base/list_search.h"
#include "cluster/clock.h"
#include "cluster/folder.h"
#include "report/site_notice.h"
#include "site/file.h"

#define DIGITS "0123456789"

enum { MAX_WORD_LENGTH = 32 };

void check_say(struct script_check *check, int line, enum severity severity, const char *code,
               const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = text_vformat(format, args);
    va_end(args);
    list_add(&check->diagnostics,
             (struct diagnostic){line, severity, code, message, check->diagnostics.count});
}

bool check_has_said(const struct script_check *check, enum severity least)
{
    return list_any(diagnostic, &check->diagnostics, diagnostic->severity >= least);
}

void check_judge(struct script_check *check, enum verdict verdict)
{
    if (verdict > check->verdict)
        check->verdict = verdict;
}

int check_line_of(struct origin origin)
{
    return origin.kind == ORIGIN_DIRECTIVE && origin.line > 0 ? origin.line : 1;
}

size_t check_distance(const char *one, const char *other)
{
    size_t length = strlen(other), row[MAX_WORD_LENGTH + 1];
    if (length > MAX_WORD_LENGTH || strlen(one) > MAX_WORD_LENGTH)
        return SIZE_MAX;
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *one; one++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (*one != other[j - 1]);
            size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[length];
}

/* Short names that differ in their numbers, as a100 and a10 do, are more likely two things than a slip. */
static bool is_slip_for(const char *name, const char *known)
{
    size_t length = strlen(name), distance = check_distance(name, known);
    bool are_numbered_alike = text_equal(name + strcspn(name, DIGITS), known + strcspn(known, DIGITS));
    return text_equal_nocase(name, known) || (distance == 1 && length > (are_numbered_alike ? 3U : 8U)) ||
           (distance == 2 && length > 4 && are_numbered_alike);
}

const char *check_lack(struct script_check *check, const char *kind, const char *name,
                       const struct strings *known)
{
    const char **meant = list_find(each, known, is_slip_for(name, *each));
    if (!meant)
        strings_add_once(&check->lacked, text_format("%s %s", kind, name));
    return meant ? *meant : NULL;
}

/* ---- Reading the scripts, and choosing the cluster or site that each is checked against ---- */

/* The one that the directives are written for. */
static const struct dialect *guess_dialect(const char *text)
{
    const char *lines = text_format("\n%s", text);
    for (const struct dialect *const *dialect = dialects; *dialect; dialect++) {
        const struct report_hooks *hooks = (*dialect)->reports;
        if (strstr(lines, text_format("\n%s%s", hooks->marker, hooks->is_strict ? "" : " -")))
            return *dialect;
    }
    return dialects[0];
}

static int compare_diagnostics(const void *first, const void *second)
{
    const struct diagnostic *one = first, *other = second;
    return one->line != other->line ? one->line - other->line
                                    : order_of((int64_t)one->order, (int64_t)other->order);
}

/* What scripts are checked against. */
struct target {
    const struct dialect *dialect; /* NULL if it serves every script */
    bool is_offline;
    struct engine *engine;
};

/* No session is opened, since one may write and start jobs. */
static struct engine *look_at(struct store *store)
{
    struct engine *engine = engine_create(store);
    store_begin_read(store);
    engine_begin(engine);
    engine_look_at(engine, clock_now(&engine->cluster));
    return engine;
}

static struct engine *empty_cluster(const char *name, const struct strings *settings)
{
    const char *error = NULL;
    const struct site *site = site_read(name, settings, &error);
    if (!site)
        die_usage("%s", error);
    site_require_scripts(site);
    int64_t now = os_real_time();
    struct cluster cluster = {.clock = {now, now, 0}, .simulate = true, .next_id = site->first_job_id};
    return look_at(store_open_scratch(&cluster, site));
}

/* The site that was named; else the cluster that the script would be submitted to, unless a command made that
 * one for lack of any; else the site for any centre. */
static struct target open_target(const struct check_options *options, const struct dialect *dialect)
{
    if (options->site)
        return (struct target){NULL, true, empty_cluster(options->site, &options->settings)};
    struct folder folder = folder_find(dialect);
    struct store *store = folder.is_named || folder.state == FOLDER_READY ? folder_open_store(&folder) : NULL;
    if (folder.is_named && !store)
        die_usage("there is no cluster at %s; name a site with --site", folder.home);
    struct engine *engine = store ? look_at(store) : NULL;
    /* The tag of a cluster that was upgraded does not say who made it. */
    if (engine &&
        (folder.is_named || folder.is_chosen || !text_equal(engine->site->name, dialect->default_site)))
        return (struct target){folder.is_named ? NULL : dialect, false, engine};
    return (struct target){dialect, true, empty_cluster(dialect->any_site, NULL)};
}

struct targets {
    LIST_OF(struct target);
};

/* Each is opened once. */
static struct target target_for(struct targets *targets, const struct check_options *options,
                                const struct buf *script)
{
    const struct dialect *dialect = guess_dialect(buf_text(script));
    const struct target *known = list_find(each, targets, !each->dialect || each->dialect == dialect);
    if (known)
        return *known;
    list_add(targets, open_target(options, dialect));
    return targets->items[targets->count - 1];
}

/* For a command line that ends with its scripts, as pre-commit's does. Only the submit command knows where
 * its options end, and the last word is a script that tells which command that is. */
static struct strings take_scripts(struct targets *targets, const struct check_options *options,
                                   struct strings *words)
{
    struct buf last = {0};
    struct stat status;
    const char *error = NULL, *path = words->items[words->count - 1];
    /* A pipe can be read only once. */
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        file_read(path, MAX_SCRIPT_SIZE, &last);
    const struct report_hooks *hooks =
        dialect_named(target_for(targets, options, &last).engine->site->dialect)->reports;
    size_t count = hooks->count_options(words, &error);
    if (error)
        die_usage("%s refuses the options after --: %s", hooks->command, error);
    struct strings scripts = {words->items + count, words->count - count};
    words->count = count;
    return scripts;
}

/* ---- Judging ---- */

static void judge(struct script_check *check, struct engine *engine, bool is_offline)
{
    const struct dialect *dialect = dialect_named(engine->site->dialect);
    growth_undo(engine);
    check->engine = engine;
    check->is_offline = is_offline;
    check->knows_no_limits = engine->site->grows && text_equal(engine->site->name, dialect->any_site);
    check->clean_text = check_clean_text(buf_text(&check->text));
    check->script = shell_read(check->clean_text);
    check->hooks = dialect->reports;
    if (!check->hooks->check(check))
        die_usage("after -- give only options for submitting the scripts");
    if (check->verdict == VERDICT_REFUSE)
        check->jobs.count = check->assumptions.count = 0;
}

/* A centre's limits are the script's to keep, but those of the default site are nobody's. */
static void consider_the_site(struct script_check *check)
{
    const struct site *site = check->engine->site;
    const struct dialect *dialect = dialect_named(site->dialect);
    if (check->verdict < VERDICT_NEVER_STARTS || site->grows ||
        (!check->lacked.count && !text_equal(site->name, dialect->default_site)))
        return;
    struct script_check elsewhere = {check->file, check->text, .submit_options = check->submit_options};
    struct engine *engine = empty_cluster(dialect->any_site, NULL);
    judge(&elsewhere, engine, true);
    store_close(engine->store);
    engine_free(engine);
    if (elsewhere.verdict != VERDICT_ACCEPT ||
        (!check->lacked.count &&
         !list_any(each, &check->diagnostics, text_is_among(each->code, "limit no-such-nodes"))))
        return;
    check->site_mismatch =
        text_format("the site is the likely cause: the script is sound, but %s has no %s; if it is "
                    "meant for another cluster, use --site %s, or %s",
                    site->name, check->lacked.count ? strings_join(&check->lacked, ", ") : "room for it",
                    dialect->any_site, check->hooks->own_site);
}

int check_files(const struct check_options *options, struct strings files, struct strings submit_options)
{
    struct targets targets = {0};
    if (!files.count && submit_options.count)
        files = take_scripts(&targets, options, &submit_options);
    if (!files.count)
        die_usage("name a script to check");
    struct script_check *checks = pool_array(files.count, sizeof *checks);
    size_t count = 0;
    int status = 0;
    list_each(file, &files) {
        struct script_check check = {.file = *file, .submit_options = submit_options};
        if (!file_read(*file, MAX_SCRIPT_SIZE, &check.text)) {
            complain("cannot read %s: %s", *file,
                     errno == EFBIG ? text_format("it is larger than %d bytes", MAX_SCRIPT_SIZE)
                                    : strerror(errno));
            status = EXIT_USAGE;
            continue;
        }
        struct target target = target_for(&targets, options, &check.text);
        judge(&check, target.engine, target.is_offline);
        consider_the_site(&check);
        list_sort(&check.diagnostics, compare_diagnostics);
        if (status == 0 && (check.verdict != VERDICT_ACCEPT ||
                            (options->strict && check_has_said(&check, SEVERITY_WARNING))))
            status = EXIT_FAILURE;
        if (!options->json)
            check_print(&check);
        checks[count++] = check;
    }
    if (options->json)
        check_print_json(checks, count);
    return status;
}
