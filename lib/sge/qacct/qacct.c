/* Chooses the records that qacct shows or adds up. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/files.h"
#include "sge/cli/words.h"
#include "sge/dialect.h"
#include "sge/names.h"
#include "sge/qacct/qacct.h"
#include "sge/qstat/queues.h"
#include "sge/submit/options.h"
#include "site/resources.h"

static bool settle_period(struct qacct *qacct, int64_t now)
{
    int64_t length = product_of(larger_of(qacct->days, 0), DAY);

    qacct->end = UNLIMITED;
    const char *mistake = qacct->begin_text ? sge_parse_date(qacct->begin_text, now, &qacct->begin) : NULL;
    if (!mistake && qacct->end_text)
        mistake = sge_parse_date(qacct->end_text, now, &qacct->end);
    if (mistake)
        return !sge_fail("\n%s", mistake);
    if (length && !qacct->begin_text)
        qacct->begin = (qacct->end_text ? qacct->end : now) - length;
    else if (length && !qacct->end_text)
        qacct->end = sum_of(qacct->begin, length);
    return true;
}

/* What the records so far have come to. */
struct selection {
    FILE *out;
    const struct qacct *qacct;
    const struct slot_load *idle;
    struct totals totals;
    int64_t chosen, without_queue;
};

static bool ran_with_resources(struct selection *selection, const struct sge_record *record)
{
    const struct site *site = selection->idle->site;
    struct demands demands = demands_read(site, &selection->qacct->resources);

    if (!demands.count)
        return true;
    const struct partition *queue = site_partition(site, record->queue);
    int64_t host = site_node_index(site, record->host);
    if (queue && host >= 0)
        return demands_met(&demands, selection->idle, LEVEL_QUEUE,
                           (struct instance){queue, &site->nodes.items[host]});
    selection->without_queue++;
    return false;
}

static void consider(struct selection *selection, const struct sge_record *record)
{
    const struct qacct *qacct = selection->qacct;
    const struct range *tasks = &qacct->tasks;
    int64_t time = qacct->by_end_time ? record->end_time : record->start_time;

    if (qacct->job &&
        (qacct->id ? qacct->id != record->id : !resource_pattern_matches(qacct->job, record->name)))
        return;
    if (tasks->first && (record->task < tasks->first || record->task > tasks->last ||
                         (record->task - tasks->first) % tasks->step))
        return;
    if (time < qacct->begin || time > qacct->end || (qacct->only_masters && record->is_slave_task) ||
        !totals_take(selection->idle->site, &qacct->keys, record) || !ran_with_resources(selection, record))
        return;
    selection->chosen++;
    totals_add(&selection->totals, &qacct->keys, record);
    if (qacct->lists_jobs)
        sge_record_print(selection->out, record);
}

static bool report_no_file(FILE *out, const char *path, int cause)
{
    fputs("no jobs running since startup\n", out);
    return !(cause == ENOENT ? sge_fail("%s: %s", path, strerror(cause))
                             : sge_fail("error: unable to open %s", path));
}

static bool read_cluster(struct selection *selection, struct session *session, const char *path)
{
    int64_t time = session_accounting_time(session);
    struct sge_runs runs = sge_records_find(session->engine, selection->qacct->id, time);
    bool exist = runs.count || sge_records_exist(session->engine, time);

    session_end(session);
    list_each(run, &runs) {
        struct pool *pool = pool_enter();
        struct sge_record record = sge_record_of(selection->idle->site, run);
        consider(selection, &record);
        pool_leave(pool);
    }
    return exist || report_no_file(selection->out, path, ENOENT);
}

/* Line by line, since a real cell's file may hold millions. */
static bool read_file(struct selection *selection, const char *path)
{
    FILE *file = text_equal(path, "-") ? stdin : fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0;

    if (!file)
        return report_no_file(selection->out, path, errno);
    for (long long number = 0; getline(&line, &capacity, file) > 0;) {
        if (*line == '#' || *line == '\n')
            continue;
        struct pool *pool = pool_enter();
        struct sge_record record;
        number++;
        if (sge_record_parse(line, &record))
            consider(selection, &record);
        else
            sge_fail("error: ignoring invalid entry in line %lld", number);
        pool_leave(pool);
    }
    free(line);
    fclose(file);
    return true;
}

int qacct_print(FILE *out, struct session *session, struct qacct *qacct)
{
    const char *flaw = sge_resource_flaw(session->engine->site, &qacct->resources);

    if (flaw)
        return sge_fail("error: %s", flaw);
    if (!settle_period(qacct, session->engine->now))
        return sge_print_usage(diagnostics(), session->command, 1);

    struct selection selection = {out, qacct, slot_load_create(session->engine->site, &(struct jobs){0}),
                                  .totals.pool = pool_current()};
    const char *own_file = path_join(session->home, SGE_ROOT_FOLDER "/" SGE_CELL "/common/accounting");
    bool is_own = !qacct->file || text_equal(qacct->file, own_file);

    if (!is_own)
        session_end(session);
    if (!(is_own ? read_cluster(&selection, session, own_file) : read_file(&selection, qacct->file)))
        return 1;
    if (selection.without_queue) {
        sge_fail("%lld jobs ignored for accounting. Jobs' master queue no longer exists.",
                 (long long)selection.without_queue);
        fputc('\n', out);
    }
    if (!qacct->job)
        totals_print(out, &selection.totals, &qacct->keys);
    if (!qacct->job || selection.chosen)
        return 0;
    const char *job = qacct->id ? text_of_number(qacct->id) : qacct->job;
    if (!qacct->tasks.first)
        return sge_fail("error: job %s %s not found", qacct->id ? "id" : "name", job);
    return sge_fail("error: Job-array tasks %s.%s not found", qacct->id ? job : text_format("\"%s\"", job),
                    sge_task_span(&qacct->tasks));
}
