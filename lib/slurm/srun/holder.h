/* An allocation that srun or salloc makes. The command is the job's shepherd, so its death ends the job. */
#ifndef SLURM_SRUN_HOLDER_H
#define SLURM_SRUN_HOLDER_H

#include "machine/spool.h"
#include "slurm/srun/invocation.h"

struct holder {
    struct session *session;
    struct jobs jobs; /* the leader first */
    const char *spool, *attempt;
    int orders; /* -1 for a simulated job */
};

/* Submits the request and waits until the job runs. session->interrupt must come from os_catch_signals(). */
bool holder_acquire(struct holder *holder, struct session *session, struct invocation *invocation);
/* The controller's, and with PrologFlags=Alloc the nodes'. False, after messages, if the job is lost. */
bool holder_run_prologs(struct holder *holder, struct invocation *invocation);
/* What the job's srun or salloc says of a prolog that has failed. */
const char *holder_prolog_notice(const struct site *site, const struct report *report);
/* Ends the job's steps, and then the job with that outcome. Does nothing the second time. */
void holder_release(struct holder *holder, struct outcome outcome, bool out_of_memory);
/* For `scontrol notify`: has the job's srun or salloc print the text. */
void holder_notify(const char *home, const struct job *job, const char *text);
/* Reads what waits in holder.orders, and prints any such text unless `invocation` is NULL. True if the job is
 * told to stop. */
bool holder_take_orders(int orders, const struct invocation *invocation);
/* Stands in for the command of a simulated job, and gives its exit status. */
int holder_simulate(struct holder *holder, const struct invocation *invocation);

/* The pipe on which a step of the job gets its orders, or -1 if the job is simulated. Sets `spool`. */
int listen_for_orders(const struct session *session, const struct job *job, int64_t step, const char **spool);
/* session_wait() for `seconds` (0 for no limit), going on after signals that do not end a command. Gives 0
 * when `done`, the signal that ended the wait, or WAIT_TIMED_OUT. */
enum { WAIT_TIMED_OUT = -1 };
int wait_patiently(struct session *session, bool (*done)(struct session *session, void *context),
                   void *context, int64_t seconds);

#endif
