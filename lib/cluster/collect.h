/* Recording what became of attempts and steps whose shepherds have gone. All need a write transaction. */
#ifndef CLUSTER_COLLECT_H
#define CLUSTER_COLLECT_H

#include "cluster/session.h"

/* Whether the job has, or is about to get, processes of its own. A heterogeneous job's are its leader's. */
bool job_has_shepherd(const struct job *job);
/* Whether that is for the runner to start. An allocation's is the command that holds it, until its epilogs.
 */
bool job_has_runners_shepherd(const struct job *job);
/* The rest of a heterogeneous job that this one leads, after the job itself. */
struct jobs collect_components(struct session *session, struct job *job);

/* Ends the attempt by its report, or as a node failure. False if its script was never started. */
bool collect_attempt(struct session *session, struct job *job);
/* Ends the attempt with that outcome, along with any steps that are left. */
void collect_outcome(struct session *session, struct job *job, struct outcome *outcome);
/* A step that is still running on the record has lost its shepherd: its tasks are killed. */
void collect_step(struct session *session, struct job *job, int64_t number);
/* For a command that finds no runner: collects every attempt whose shepherd has gone. */
void collect_unattended(struct session *session);
/* For a copy of a cluster, which must not run the original's jobs again: those that ran are lost for good,
 * and those that waited are held. */
void collect_disown(struct session *session);
/* The machine cannot start the attempt now, so it waits again, as do others until there is room. */
void collect_put_back(struct session *session, struct job *job, enum shortage shortage);

#endif
