/* Who may preempt whom, and what becomes of a job that is preempted. Which jobs give way to a pending one is
 * decided in scheduler/nodes/victims.c. */
#ifndef ENGINE_JOB_PREEMPTION_H
#define ENGINE_JOB_PREEMPTION_H

#include "engine/engine.h"

/* A job in one of its partitions, with what decides whom it may preempt. */
struct preemptor {
    const struct site *site;
    const struct partition *partition;
    const struct qos *qos;
    int64_t priority; /* 0 unless it may preempt within its QoS */
};

/* False if the settings let it preempt nobody. */
bool preemptor_of(struct engine *engine, const struct job *job, const struct partition *partition,
                  struct preemptor *preemptor);
/* The same for all jobs of that QoS. */
bool preemption_is_open_to(const struct site *site, const char *qos, const struct partition *partition);
/* Whether it may preempt a job that has started, now or from preemption_eligible_time() on. */
bool preemptor_outranks(const struct preemptor *preemptor, const struct job *other);
/* Whether jobs of the one QoS go before those of the other in the queue, whatever their priorities. */
bool preemption_goes_before(const struct site *site, const char *qos, const char *other);

/* For a job that has started. */
enum preempt_action preemption_action(const struct site *site, const struct job *job);
/* When its PreemptExemptTime is over; 0 if it has not started, or its PreemptMode is OFF. */
int64_t preemption_eligible_time(const struct site *site, const struct job *job);
/* When it was told to end, or 0. */
int64_t preemption_time(const struct job *job);
/* After an attempt that was preempted with that action. */
enum requeue_mode preemption_requeue_mode(const struct engine *engine, const struct job *job,
                                          enum preempt_action action);

/* Suspends it, ends it, or starts its grace time. Does nothing to one that is being ended already. */
void preemption_strike(struct engine *engine, int64_t victim_key, const struct job *preemptor);
/* Suspends a running job so that another can use its CPUs. */
void preemption_displace(struct engine *engine, struct job *job, const struct job *other);
/* At the end of its grace time. */
void preemption_end(struct engine *engine, struct job *job);

#endif
