/* The settings of preemption: the cluster's, and the modes that partitions and QoS have too. */
#ifndef SITE_PREEMPTION_H
#define SITE_PREEMPTION_H

#include "site/limit.h"

struct key_type;
struct site;

enum preempt_type { PREEMPT_NOBODY, PREEMPT_BY_PARTITION, PREEMPT_BY_QOS };

/* What is done to a job that is preempted. Stored: only append. */
enum preempt_action { PREEMPT_UNSET, PREEMPT_OFF, PREEMPT_CANCEL, PREEMPT_REQUEUE, PREEMPT_SUSPEND };

/* A PreemptMode. A partition's or a QoS's that is all zeroes stands for the cluster's. */
struct preempt_mode {
    enum preempt_action action;
    bool gang, within;
};

struct preemption {
    enum preempt_type type;
    struct preempt_mode mode;
    struct optional exempt_time; /* that a job runs before it may be cancelled or requeued */

    /* PreemptParameters */
    int64_t exempt_priority; /* from which on a job is safe; 0 if none is */
    bool reclaims_licenses, sends_user_signal, youngest_first;
};

/* The item of the first is a struct preemption. A QoS's mode is in lower case, and its OFF is no mode. */
extern const struct key_type key_preempt_parameters, key_preempt_type, key_preempt_mode, key_qos_preempt_mode;
extern const struct key_type key_exempt_time; /* struct optional seconds, in slurm.conf's forms of a time */
extern const struct key_type key_grace_time;  /* int64_t seconds */

/* As Slurm shows it: "GANG,SUSPEND". */
const char *preempt_mode_text(struct preempt_mode mode);
/* A partition's own, or else the cluster's. */
struct preempt_mode preempt_mode_or_usual(const struct site *site, struct preempt_mode own);

/* Whether any job can preempt another. */
bool site_preempts(const struct site *site);
/* Under GANG, the seconds for which a job runs before another has its CPUs. */
int64_t site_time_slice(const struct site *site);
/* What would keep Slurm's controller from starting, or NULL. */
const char *preemption_conflict(const struct site *site);

#endif
