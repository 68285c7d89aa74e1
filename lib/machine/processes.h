/* Finding, signalling and measuring a job's processes. No process id is ever stored: a shepherd finds them
 * among its descendants, and anyone else by a mark in their environment. */
#ifndef MACHINE_PROCESSES_H
#define MACHINE_PROCESSES_H

#include <sys/resource.h>

#include "base/os.h"
#include "store/job.h"

/* Its value is the attempt's UUID, with ".STEP" added for a step's tasks. */
#define MARK_VARIABLE "MOCKSCHED_ATTEMPT"
/* That of runners and their shepherds, which never count as part of a job that happened to start them. */
#define RUNNER_MARK "runner"

enum { SCRIPT_STEP = -2 };

/* `step` is a number, or SCRIPT_STEP. */
const char *processes_mark(const char *attempt, int64_t step);

enum kin { KIN_ALL, KIN_OUTSIDE_STEPS };

/* Parents come before their children. */
struct processes processes_below(pid_t ancestor, enum kin kin);
/* Those with the mark, and their descendants. KIN_ALL takes in the steps of an attempt's mark. */
struct processes processes_marked(const char *mark, enum kin kin);

/* Returns how many it reached. */
size_t processes_signal(const struct processes *processes, int signal);
/* Each returns when they are dead. The first is for a process that adopts orphans, and reaps them too. */
void processes_kill_descendants(void);
void processes_kill_marked(const char *home, const char *mark);
/* Waits a moment for the runners and shepherds among this process's children to end, and reaps them: a
 * container's first process often reaps no orphans. */
void processes_reap_own(void);

/* Its memory figures are those of this moment. */
struct usage processes_usage(const struct processes *processes);
/* Adds the figures of a process that has ended. */
void usage_add_ended(struct usage *usage, const struct rusage *ended);
/* Sets the exit code or the signal from what wait() gave. */
void outcome_set_status(struct outcome *outcome, int status);

/* What a running job's real processes use at this moment: those of one step, of SCRIPT_STEP, or of EVERY_STEP
 * and the script together. Zero for a simulated job. It reads all of the host's process table. */
struct usage job_live_usage(const struct job *job, int64_t step);

#endif
