/* An attempt's folder. Its shepherd listens there for orders, as does the shepherd of each running step, and
 * a batch job's shepherd leaves its report there. It is removed only after the attempt's end is committed. */
#ifndef MACHINE_SPOOL_H
#define MACHINE_SPOOL_H

#include "store/job.h"
#include "store/signals.h"
#include "store/store.h"

#define FOLDER_SPOOL "spool" /* in the cluster's folder: it holds them all */

/* An allocation's is named after the job, because its holder listens there from submission on. Any job's
 * epilogs have one of their own. */
const char *spool_of(const char *home, const struct job *job);
/* Whether it is named as one. */
bool spool_is_attempts(const char *spool);
/* The paths of all that are. */
struct strings spools_in(const char *home);
/* A place for the attempt's temporary files: under /tmp or the submitter's TMPDIR, where
 * paths are short enough for sockets; else in the spool. */
const char *spool_choose_scratch(const char *spool, const struct job *job);
/* False leaves the cause in errno. */
bool spool_make_scratch(const char *spool, const char *scratch);
/* For steps, which may start together: the job's, which the first of them makes if the job has none. */
const char *spool_share_scratch(const char *spool, const struct job *job);
void spool_remove_scratch(const char *scratch);
/* With its scratch folder. */
void spool_remove(const char *spool);
/* `step` is a number, or SCRIPT_STEP for the attempt's own shepherd. */
const char *spool_pipe(const char *spool, int64_t step);
/* Makes the folder if need be. -1 leaves the cause in errno. */
int spool_listen(const char *spool, int64_t step);
/* The steps that have a pipe. */
struct numbers spool_steps(const char *spool);
/* The real time, in milliseconds, at which its script or its newest step began; 0 if it has no folder. */
int64_t spool_changed_at(const char *spool);

enum order_kind { ORDER_SIGNAL, ORDER_SUSPEND, ORDER_RESUME, ORDER_STOP };

/* Small enough to cross a pipe whole. All but signals may come twice, after a change of runner. */
struct order {
    enum order_kind kind;
    int signal;
    enum signal_target target;
    bool stays_stopped;
    int64_t grace; /* seconds from the signal to SIGKILL, or for a suspension to SIGSTOP */
    char message[448];
};

bool order_write(int connection, const struct order *order);
bool order_send(const char *spool, int64_t step, const struct order *order);
/* False if none is waiting. */
bool order_receive(int descriptor, struct order *order);

/* Orders the running steps to stop, with SIGTERM first. False if there is none. */
bool spool_stop_steps(const char *spool, int64_t grace);
/* False if they have not all ended by that steady time, or when `interrupt` (may be -1) is readable. */
bool spool_await_steps(const char *spool, int interrupt, int64_t deadline);

struct report {
    struct outcome outcome;
    const char *attempt;         /* format 1 does not say */
    struct numbers failed_nodes; /* where a prolog or an epilog failed */
    bool out_of_memory;
    bool was_stopped;       /* by its shepherd; not kept in the file */
    bool was_interrupted;   /* by a signal to the command that ran it; not kept either */
    enum shortage shortage; /* for which the script could not be started */
    bool is_untouched;      /* its runner was killed before the fork, or its shepherd straight after */
    bool complete;          /* its shepherd lived to write it */
};

/* Creates the report, which can be done only once: so no attempt runs twice. It takes its room on the disk
 * now, so that the job's end can be told even if the disk fills up. False sets errno. */
bool report_begin(const char *spool);
/* In its place: gives the attempt the spool of one whose end is committed, if its job left nothing there.
 * Making and removing the four files would be a fifth of what a short job costs. */
bool spool_reuse(const char *finished, const char *spool);
/* By the shepherd, before it starts anything. */
bool report_touch(const char *spool);
void report_finish(const char *spool, const struct report *report);
/* False if none was begun. */
bool report_read(const char *spool, struct report *report);

#endif
