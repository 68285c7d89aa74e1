#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/pool.h"
#include "cluster/session.h"
#include "sge/dialect.h"
#include "sge/qacct/record_text.h"
#include "sge/qacct/totals.h"
#include "sge/qstat/queues.h"
#include "sge/qstat/words.h"
#include "sge/submit/values.h"
#include "site/resource_value.h"

extern const struct command cmd_qacct;

struct qacct {
    struct total_keys keys;
    struct settings resources;
    bool lists_jobs, by_end_time, only_masters;
    const char *file, *job, *begin_text, *end_text;
    int64_t id; /* if `job` is one */
    struct range tasks;
    int64_t days, begin, end;
};

static bool misuse(void)
{
    sge_print_usage(stderr, &cmd_qacct);
    return false;
}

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
    status_fail("invalid list of task id ranges: %s", value);
    return misuse();
}

static bool set_days(const struct option_row *row, const char *value, void *target)
{
    (void)row;
    return text_to_number(value, &((struct qacct *)target)->days) || misuse();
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
    {"l", .value = "RESOURCES", .set = status_add_resources, .offset = MEMBER(resources),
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

static bool read_time(const char *text, int64_t now, int64_t *time)
{
    const char *mistake = text ? sge_parse_date(text, now, time) : NULL;

    if (mistake)
        status_fail("\n%s", mistake);
    return !mistake || misuse();
}

static bool settle_period(struct qacct *qacct, int64_t now)
{
    int64_t length = product_of(larger_of(qacct->days, 0), DAY);

    qacct->end = UNLIMITED;
    if (!read_time(qacct->begin_text, now, &qacct->begin) || !read_time(qacct->end_text, now, &qacct->end))
        return false;
    if (length && !qacct->begin_text)
        qacct->begin = (qacct->end_text ? qacct->end : now) - length;
    else if (length && !qacct->end_text)
        qacct->end = sum_of(qacct->begin, length);
    return true;
}

/* What the records so far have come to. */
struct tally_sheet {
    const struct qacct *qacct;
    const struct slot_load *idle;
    struct totals totals;
    int64_t chosen, without_queue;
};

static bool ran_with_resources(struct tally_sheet *sheet, const struct sge_record *record)
{
    const struct site *site = sheet->idle->site;
    struct demands demands = demands_read(site, &sheet->qacct->resources);

    if (!demands.count)
        return true;
    const struct partition *queue = site_partition(site, record->queue);
    int64_t host = site_node_index(site, record->host);
    if (queue && host >= 0)
        return demands_met(&demands, sheet->idle, LEVEL_QUEUE,
                           (struct instance){queue, &site->nodes.items[host]});
    sheet->without_queue++;
    return false;
}

static bool is_asked_for(const struct qacct *qacct, const struct sge_record *record)
{
    const struct range *tasks = &qacct->tasks;
    int64_t time = qacct->by_end_time ? record->end_time : record->start_time;

    if (qacct->job &&
        (qacct->id ? qacct->id != record->id : !resource_pattern_matches(qacct->job, record->name)))
        return false;
    if (tasks->first && (record->task < tasks->first || record->task > tasks->last ||
                         (record->task - tasks->first) % tasks->step))
        return false;
    return time >= qacct->begin && time <= qacct->end && !(qacct->only_masters && record->is_slave_task);
}

static void consider(struct tally_sheet *sheet, const struct sge_record *record)
{
    const struct qacct *qacct = sheet->qacct;

    if (!is_asked_for(qacct, record) || !totals_take(sheet->idle->site, &qacct->keys, record) ||
        !ran_with_resources(sheet, record))
        return;
    sheet->chosen++;
    totals_add(&sheet->totals, &qacct->keys, record);
    if (qacct->lists_jobs)
        sge_record_print(stdout, record);
}

static bool report_no_file(const char *path, int cause)
{
    puts("no jobs running since startup");
    return !(cause == ENOENT ? status_fail("%s: %s", path, strerror(cause))
                             : status_fail("error: unable to open %s", path));
}

static bool read_cluster(struct tally_sheet *sheet, struct session *session, const char *path)
{
    int64_t time = session_accounting_time(session);
    struct jobs attempts = sge_records_find(session->store, sheet->qacct->id, time);
    bool exist = attempts.count || sge_records_exist(session->store, time);

    session_end(session);
    list_each(attempt, &attempts) {
        struct pool *pool = pool_enter();
        struct sge_record record = sge_record_of(sheet->idle->site, *attempt);
        consider(sheet, &record);
        pool_leave(pool);
    }
    return exist || report_no_file(path, ENOENT);
}

/* Line by line, since a real cell's file may hold millions. */
static bool read_file(struct tally_sheet *sheet, const char *path)
{
    FILE *file = text_equal(path, "-") ? stdin : fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0;

    if (!file)
        return report_no_file(path, errno);
    for (long long number = 0; getline(&line, &capacity, file) > 0;) {
        if (*line == '#' || *line == '\n')
            continue;
        struct pool *pool = pool_enter();
        struct sge_record record;
        number++;
        if (sge_record_parse(line, &record))
            consider(sheet, &record);
        else
            status_fail("error: ignoring invalid entry in line %lld", number);
        pool_leave(pool);
    }
    free(line);
    fclose(file);
    return true;
}

static int report_no_job(const struct qacct *qacct)
{
    const struct range *tasks = &qacct->tasks;
    const char *job = qacct->id ? text_of_number(qacct->id) : qacct->job;

    if (!tasks->first)
        return status_fail("error: job %s %s not found", qacct->id ? "id" : "name", job);
    return status_fail("error: Job-array tasks %s.%lld-%lld:%lld not found",
                       qacct->id ? job : text_format("\"%s\"", job), (long long)tasks->first,
                       (long long)tasks->last, (long long)tasks->step);
}

static int report(struct session *session, const struct qacct *qacct)
{
    struct tally_sheet sheet = {qacct, slot_load_create(session->engine->site, &(struct jobs){0}),
                                .totals.pool = pool_current()};
    const char *own_file = path_join(session->home, SGE_CELL "/common/accounting");
    bool is_own = !qacct->file || text_equal(qacct->file, own_file);

    if (!is_own)
        session_end(session);
    if (!(is_own ? read_cluster(&sheet, session, own_file) : read_file(&sheet, qacct->file)))
        return 1;
    if (sheet.without_queue) {
        status_fail("%lld jobs ignored for accounting. Jobs' master queue no longer exists.",
                    (long long)sheet.without_queue);
        putchar('\n');
    }
    if (qacct->job)
        return sheet.chosen ? 0 : report_no_job(qacct);
    totals_print(stdout, &sheet.totals, &qacct->keys);
    return 0;
}

static int qacct_run(const struct strings *words)
{
    struct status_words scan = status_scan(qacct_options, words, false);
    struct qacct qacct = {0};

    if (scan.arguments.error)
        return !misuse();
    if (!status_apply(&scan.arguments, &qacct))
        return 1;
    if (status_uses(&scan.arguments, "help")) {
        sge_print_usage(stdout, &cmd_qacct);
        return 0;
    }
    if (qacct.tasks.first && !qacct.job) {
        status_fail("error: -t option requires -j option with an argument");
        return !misuse();
    }
    struct session *session = session_open(&cmd_qacct);
    session_read(session);
    const char *flaw = status_resource_flaw(session->engine->site, &qacct.resources);
    if (flaw)
        return status_fail("error: %s", flaw);
    return settle_period(&qacct, session->engine->now) ? report(session, &qacct) : 1;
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
