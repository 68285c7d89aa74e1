/* Accounting records: one for each attempt to run a job or task that is over. */
#ifndef SGE_QACCT_RECORDS_H
#define SGE_QACCT_RECORDS_H

#include "store/jobs.h"

/* As getrusage() lists them. */
enum rusage_figure {
    RU_MAXRSS,
    RU_IXRSS,
    RU_ISMRSS,
    RU_IDRSS,
    RU_ISRSS,
    RU_MINFLT,
    RU_MAJFLT,
    RU_NSWAP,
    RU_INBLOCK,
    RU_OUBLOCK,
    RU_MSGSND,
    RU_MSGRCV,
    RU_NSIGNALS,
    RU_NVCSW,
    RU_NIVCSW,
    RU_FIGURE_COUNT
};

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

/* The attempts that were over at `time`, in the order in which they ended. An `id` of 0 takes every job's. */
struct jobs sge_records_find(struct store *store, int64_t id, int64_t time);
bool sge_records_exist(struct store *store, int64_t time);
struct sge_record sge_record_of(const struct site *site, const struct job *job);

#endif
