/* qacct: which records it takes, and how it shows or adds them up. */
#ifndef SGE_QACCT_QACCT_H
#define SGE_QACCT_QACCT_H

#include "cluster/session.h"
#include "store/jobs.h"

/* ---- Records: one for each attempt to run a job, or task of one, that is over ---- */

/* Places among getrusage()'s figures: of those that are measured here. The first five are sizes. */
enum { RU_MAXRSS = 0, RU_MINFLT = 5, RU_MAJFLT, RU_INBLOCK = 8, RU_OUBLOCK, RU_NVCSW = 13, RU_NIVCSW };
enum { RU_FIGURE_COUNT = 15 };

/* What qacct adds up. */
struct sge_consumption {
    double wallclock, user, system, cpu, io_wait; /* seconds */
    double memory;                                /* gigabyte seconds */
    double io;                                    /* gigabytes */
};

/* A line of an accounting file. A text that does not apply is "NONE", and a number 0. */
struct sge_record {
    const char *queue, *host, *group, *owner, *name, *account, *project, *department, *parallel_env,
        *category;
    int64_t id, task, nice, slots;
    int64_t submit_time, start_time, end_time;
    int64_t failure, exit_status;
    int64_t reservation, reservation_time;
    bool is_slave_task;
    struct sge_consumption used;
    double rusage[RU_FIGURE_COUNT];
    double max_vmem; /* bytes */
};

/* What a record is made from. */
struct sge_run {
    const struct job *job;
    const struct step *task; /* of a parallel job, or NULL for the script */
};

struct sge_runs {
    LIST_OF(struct sge_run);
};

/* Those that were over at `time`, in the order in which they ended. An `id` of 0 takes every job's. */
struct sge_runs sge_records_find(struct engine *engine, int64_t id, int64_t time);
bool sge_records_exist(struct engine *engine, int64_t time);
struct sge_record sge_record_of(const struct site *site, const struct sge_run *run);
/* As qacct -j shows it. */
void sge_record_print(FILE *out, const struct sge_record *record);
/* From an accounting file. False if the line has too few fields. */
bool sge_record_parse(const char *line, struct sge_record *record);

/* ---- totals.c ---- */

/* In the order of their columns. */
enum total_key {
    BY_HOST,
    BY_QUEUE,
    BY_GROUP,
    BY_OWNER,
    BY_PROJECT,
    BY_DEPARTMENT,
    BY_PARALLEL_ENV,
    BY_SLOTS,
    BY_RESERVATION,
    BY_ACCOUNT,
    TOTAL_KEY_COUNT
};

struct total_keys {
    bool shown[TOTAL_KEY_COUNT];
    const char *wanted[TOTAL_KEY_COUNT]; /* NULL: any value */
};

struct total {
    const char *values[TOTAL_KEY_COUNT]; /* "" for a key that is not shown */
    struct sge_consumption used;
};

/* In the order of their values. */
struct totals {
    LIST_OF(struct total);
    struct pool *pool; /* that holds them, while each record has one of its own */
};

bool totals_take(const struct site *site, const struct total_keys *keys, const struct sge_record *record);
void totals_add(struct totals *totals, const struct total_keys *keys, const struct sge_record *record);
void totals_print(FILE *out, const struct totals *totals, const struct total_keys *keys);

/* ---- qacct.c ---- */

struct qacct {
    struct total_keys keys;
    struct settings resources;
    bool lists_jobs, by_end_time, only_masters;
    const char *file, *job, *begin_text, *end_text;
    int64_t id; /* if `job` is one */
    struct range tasks;
    int64_t days, begin, end;
};

/* In an open snapshot, which it ends. Returns the exit status. */
int qacct_print(FILE *out, struct session *session, struct qacct *qacct);

#endif
