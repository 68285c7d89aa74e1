#include <stdlib.h>

#include "base/files.h"
#include "cluster/session.h"
#include "sge/cli/words.h"
#include "sge/dialect.h"
#include "sge/qstat/job_view.h"
#include "sge/qstat/listing.h"

enum { MAX_DEFAULTS_SIZE = 1 << 20 };

struct qstat {
    struct listing_options listing; /* first, for the options that select queues */
    const char *jobs;               /* -j's value, which may be empty; NULL without -j */
};

extern const struct command cmd_qstat;

static bool set_feature(const struct option_row *row, const char *value, void *target)
{
    struct listing_options *options = target;
    struct strings names = strings_split(value, ", ");

    options->features |= (unsigned)row->tag;
    list_each(name, &names)
        list_add(&options->offer_names, *name);
    return true;
}

static bool set_explain(const struct option_row *row, const char *value, void *target)
{
    const char *states;
    return queue_set_states(row, value, &states) && set_feature(row, NULL, target);
}

static bool set_grouping(const struct option_row *row, const char *value, void *target)
{
    static const unsigned features[128] = {
        ['c'] = SHOW_SUMMARY, ['d'] = SHOW_EACH_TASK, ['t'] = SHOW_EACH_SLOT};
    struct listing_options *options = target;

    (void)row;
    for (const unsigned char *letter = (const unsigned char *)value; *letter; letter++) {
        if (*letter >= COUNT_OF(features) || !features[*letter])
            return !sge_fail("wrong character '%c' for -g option", *letter);
        options->features |= features[*letter];
    }
    return true;
}

static bool set_selection(const struct option_row *row, const char *value, void *target)
{
    (void)row;
    return listing_parse_selection(value, &((struct listing_options *)target)->selection) ||
           !sge_misuse(&cmd_qstat, "ERROR! wrong argument to -s option");
}

static const struct option_row qstat_options[] = {
    {"ext", .set = set_feature, .tag = SHOW_EXTENDED, .help = "add the project, usage and tickets"},
    {"explain", .value = "STATES", .set = set_explain, .tag = SHOW_QUEUES,
     .help = "as -f; no queue here has an alarm or error to explain"},
    {"f", .set = set_feature, .tag = SHOW_QUEUES,
     .help = "list every queue instance, with its jobs under it"},
    {"F", .value = "RESOURCES", .value_optional = true, .set = set_feature, .tag = SHOW_QUEUES | SHOW_OFFERS,
     .help = "as -f, with what each queue has left of these resources, or of all"},
    {"g", .value = "c|d|t", .set = set_grouping,
     .help = "one line for each queue (c), array task (d) or slot (t)"},
    {"help", .help = "list these options"},
    {"j", .value = "JOBS", .value_optional = true, .set = option_set_text,
     .offset = offsetof(struct qstat, jobs),
     .help = "describe jobs by id, name or pattern; alone, say why jobs wait"},
    {"ncb", .set = set_feature, .tag = SHOW_NO_BINDING, .help = "leave out core binding"},
    {"ne", .set = set_feature, .tag = SHOW_NO_EMPTY, .help = "with -f, leave out idle queues"},
    {"pri", .set = set_feature, .tag = SHOW_PRIORITY, .help = "add the parts of each priority"},
    {"r", .set = set_feature, .tag = SHOW_REQUESTS, .help = "add what each job asked for"},
    {"s", .value = "STATES", .set = set_selection,
     .help = "only jobs that are pending (p), running (r), suspended (s), finished (z) or held (h, hu, ho, "
             "hs, hd, hj, ha); a is prs"},
    {"t", .set = set_feature, .tag = SHOW_EACH_SLOT | SHOW_TASK_COLUMNS,
     .help = "as -g t, with headings for parallel tasks"},
    {"u", .value = "USERS", .set = option_add_list, .offset = offsetof(struct listing_options, users),
     .help = "these users' jobs in place of your own; '*' for everyone's"},
    {"urg", .set = set_feature, .tag = SHOW_URGENCY, .help = "add urgency"},
    {"xml", .set = set_feature, .tag = SHOW_XML, .help = "write XML"},
    QUEUE_FILTER_OPTIONS,
    {0},
};

static struct strings default_words(void)
{
    const char *home = getenv("HOME");
    struct buf content = {0};
    struct strings words = {0};

    if (!home || !file_read(path_join(home, ".sge_qstat"), MAX_DEFAULTS_SIZE, &content))
        return words;
    struct strings lines = strings_split(text_without_mark(buf_text(&content)), "\r\n");
    list_each(line, &lines) {
        struct strings pieces = strings_split(**line == '#' ? NULL : *line, " \t\"'");
        list_each(piece, &pieces)
            list_add(&words, *piece);
    }
    return words;
}

static int qstat_run(const struct strings *words)
{
    struct qstat qstat = {.listing.selection = SELECT_ACTIVE};
    struct strings defaults = default_words();
    int status;

    struct session *session = sge_open_query(stdout, &cmd_qstat, &defaults, words, "", &qstat, &status);
    if (!session)
        return status;
    if (!qstat.jobs)
        return listing_show(stdout, session, &qstat.listing);
    unsigned features = qstat.listing.features;
    return job_views_show(stdout, session->engine, qstat.jobs, features & SHOW_XML,
                          !(features & SHOW_NO_BINDING));
}

const struct command cmd_qstat = {
    .name = "qstat",
    .synopsis = "[options]",
    .summary = "show Grid Engine jobs and queues",
    .notes = "Options in ~/.sge_qstat are defaults. SGE_LONG_QNAMES sets the width of the queue column; -1 "
             "fits the "
             "longest name. A job that has ended is known only to qacct and to -s z.",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = qstat_options,
    .run = qstat_run,
};
