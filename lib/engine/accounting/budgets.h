/* A centre's budgets: what an account may use in all. They count hours that never decay. */
#ifndef ENGINE_ACCOUNTING_BUDGETS_H
#define ENGINE_ACCOUNTING_BUDGETS_H

#include "engine/engine.h"

/* Whether budgets allow this resolved job to be submitted. */
bool budgets_admit(struct engine *engine, const struct job *job, struct refusal *why);
/* Asked when a job has ended: whether the account's pending jobs are now to be removed. */
bool budgets_remove_pending(struct engine *engine, const char *account);

/* What jobs have used and may still use. Resources, but not the charge, count times the UsageFactor. */
struct spending {
    int64_t jobs;
    struct consumption used;
    struct consumption promised; /* the rest of running jobs' time limits, and all of pending jobs' */
};
void spending_add_tally(struct spending *spending, const struct site *site, const struct tally *tally);
/* For a job that holds resources, and so is not yet in its tally's sums. */
void spending_add_job(struct spending *spending, const struct engine *engine, const struct job *job);

/* One bound on an account's use, in hours. */
struct allowance {
    const char *resource; /* "cpu", "gres/gpu"..., or "charge" */
    int kind;             /* for consumption_get() */
    double bound;
    double used;     /* as its budget counts: running jobs too, unless only ended ones count */
    double promised; /* 0 unless queued jobs count */
};
struct allowances {
    LIST_OF(struct allowance);
};
/* From the account's budget, or without one from its GrpTRESMins. */
struct allowances budgets_allowances(struct engine *engine, const char *account);

#endif
