#include <string.h>

#include "cluster/session.h"
#include "sge/cli/words.h"
#include "sge/dialect.h"
#include "sge/qacct/qacct.h"

extern const struct command cmd_qacct;

static bool set_key(const struct option_row *row, const char *value, void *target)
{
    struct total_keys *keys = &((struct qacct *)target)->keys;

    keys->shown[row->tag] = true;
    keys->wanted[row->tag] = value;
    keys->shown[BY_HOST] |= row->tag == BY_QUEUE && value;
    return true;
}

/* Whatever follows an id's digits is ignored. */
static bool set_job(const struct option_row *row, const char *value, void *target)
{
    struct qacct *qacct = target;

    (void)row;
    qacct->lists_jobs = true;
    qacct->id = 0;
    bool is_id = value && text_to_number(text_slice(value, strspn(value, "0123456789")), &qacct->id);
    qacct->job = is_id && !qacct->id ? NULL : value;
    return true;
}

static bool set_tasks(const struct option_row *row, const char *value, void *target)
{
    struct strings parts = strings_split(value, "-:");
    struct range *tasks = &((struct qacct *)target)->tasks;

    (void)row;
    *tasks = (struct range){.step = 1};
    if (parts.count >= 1 && parts.count <= 3 && text_to_number(parts.items[0], &tasks->first) &&
        text_to_number(parts.items[parts.count > 1], &tasks->last) &&
        (parts.count < 3 || text_to_number(parts.items[2], &tasks->step)) && tasks->step > 0) {
        *tasks = (struct range){smaller_of(tasks->first, tasks->last), larger_of(tasks->first, tasks->last),
                                tasks->step};
        return true;
    }
    sge_fail("invalid list of task id ranges: %s", value);
    return !sge_print_usage(stderr, &cmd_qacct, 1);
}

static bool set_days(const struct option_row *row, const char *value, void *target)
{
    (void)row;
    return text_to_number(value, &((struct qacct *)target)->days) || !sge_print_usage(stderr, &cmd_qacct, 1);
}

#define KEY(key) .value_optional = true, .set = set_key, .tag = (key)
#define MEMBER(name) offsetof(struct qacct, name)

static const struct option_row qacct_options[] = {
    {"A", .value = "ACCOUNT", KEY(BY_ACCOUNT), .help = "totals for each account string, or for this one"},
    {"ar", .value = "ID", KEY(BY_RESERVATION),
     .help = "totals for each advance reservation; every job's is 0"},
    {"b", .value = "TIME", .set = option_set_text, .offset = MEMBER(begin_text),
     .help = "only jobs that started at or after [[CC]YY]MMDDhhmm[.SS]"},
    {"D", .value = "DEPARTMENT", KEY(BY_DEPARTMENT), .help = "totals for each department, or for this one"},
    {"d", .value = "DAYS", .set = set_days,
     .help = "only jobs of the last DAYS days, or of that many after -b or before -e"},
    {"E", .set = option_set_flag, .offset = MEMBER(by_end_time),
     .help = "-b, -d and -e look at when jobs ended"},
    {"e", .value = "TIME", .set = option_set_text, .offset = MEMBER(end_text),
     .help = "only jobs that started at or before this time"},
    {"f", .value = "FILE", .set = option_set_text, .offset = MEMBER(file),
     .help = "read this accounting file, or with - stdin"},
    {"g", .value = "GROUP", KEY(BY_GROUP), .help = "totals for each group, or for this one"},
    {"h", .value = "HOST", KEY(BY_HOST), .help = "totals for each host, or for this one"},
    {"help", .help = "list these options"},
    {"j", .value = "JOB", .value_optional = true, .set = set_job,
     .help = "the records of a job, by id, name or pattern, or of all jobs"},
    {"l", .value = "RESOURCES", .set = sge_set_resource_filter, .offset = MEMBER(resources),
     .help = "only jobs that ran in queues with these resources"},
    {"m", .set = option_set_flag, .offset = MEMBER(only_masters),
     .help = "leave out the slave tasks of parallel jobs"},
    {"o", .value = "OWNER", KEY(BY_OWNER), .help = "totals for each owner, or for this one"},
    {"P", .value = "PROJECT", KEY(BY_PROJECT), .help = "totals for each project, or for this one"},
    {"pe", .value = "NAME", KEY(BY_PARALLEL_ENV),
     .help = "totals for each parallel environment, or for this one"},
    {"q", .value = "QUEUE", KEY(BY_QUEUE), .help = "totals for each queue, or for this one on each host"},
    {"slots", .value = "COUNT", KEY(BY_SLOTS), .help = "totals for each number of slots, or for this one"},
    {"t", .value = "FIRST[-LAST[:STEP]]", .set = set_tasks, .help = "with -j, only these array tasks"},
    {"u", .value = "OWNER", KEY(BY_OWNER), .help = "the same as -o"},
    {0},
};

static int qacct_run(const struct strings *words)
{
    struct sge_words scan = sge_words_scan(qacct_options, words, false);
    struct qacct qacct = {0};

    if (scan.arguments.error)
        return sge_print_usage(stderr, &cmd_qacct, 1);
    if (!sge_words_apply(&scan.arguments, &qacct))
        return 1;
    if (sge_words_use(&scan.arguments, "help"))
        return sge_print_usage(stdout, &cmd_qacct, 0);
    if (qacct.tasks.first && !qacct.job) {
        sge_fail("error: -t option requires -j option with an argument");
        return sge_print_usage(stderr, &cmd_qacct, 1);
    }
    struct session *session = session_open(&cmd_qacct);
    session_read(session);
    return qacct_print(stdout, session, &qacct);
}

const struct command cmd_qacct = {
    .name = "qacct",
    .synopsis = "[options]",
    .summary = "show what finished Grid Engine jobs used",
    .notes = "There is one record for each attempt to run a job or task. CPU and memory figures are measured "
             "on real "
             "processes, and are zero for a simulated job.",
    .dialect = &dialect_sge,
    .service = SERVICE_ACCOUNTING,
    .options = qacct_options,
    .run = qacct_run,
};
