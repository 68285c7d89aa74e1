/* Grid Engine's words for why a job does not start. */
#ifndef SGE_OBSTACLES_H
#define SGE_OBSTACLES_H

#include "engine/scheduler/slots/slots.h"
#include "sge/details.h"

struct sge_message {
    int number;          /* MES_message_number */
    const char *heading; /* over the jobs that share it, in `qstat -j`; NULL: the text itself */
    int rank;            /* of that heading */
    const char *text;    /* cannot run in queue "all.q" because... */
};
enum { SGE_LAST_MESSAGE_RANK = 5 };

struct sge_messages {
    LIST_OF(struct sge_message);
};

struct sge_message sge_obstacle_message(const struct site *site, const struct job *job,
                                        const struct slot_obstacle *obstacle);

#define SGE_VERIFIED "verification: found suitable queue(s)"

/* For -w: NULL if a queue would take the job, and otherwise what that level has to say. */
const char *sge_verify(struct engine *engine, const struct job *job, enum sge_validation level);

/* The scheduling info that all jobs share: queue instances that were dropped, or that there is none. */
struct sge_messages sge_cluster_messages(struct engine *engine);
/* A pending row's own scheduling info. */
struct sge_messages sge_job_messages(struct engine *engine, const struct job *job);

/* "hc" for a host's consumable, "qf" for a queue's fixed value... */
const char *sge_offer_kind(const struct offer *offer);
/* Whole numbers get six decimals, as everywhere but in qstat -F. */
const char *sge_offer_value(const struct offer *offer);

/* Whether -w has cause to word the job's whole -l list, which Grid Engine then keeps in sorted order. */
bool sge_verification_sorts(struct engine *engine, const struct job *job);

#endif
