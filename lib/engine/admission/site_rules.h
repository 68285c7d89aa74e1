/* A site's own rules, charges and budgets. */
#ifndef ENGINE_ADMISSION_SITE_RULES_H
#define ENGINE_ADMISSION_SITE_RULES_H

#include "engine/engine.h"

/* Runs the rules over the request, in order, before admission fills in any default. */
bool policy_apply_rules(const struct site *site, struct request *request, struct refusal *why);
/* For a waiting job that is changed: runs the rules that refuse or override, if the change makes them hold.
 */
bool policy_apply_to_change(const struct site *site, const struct request *before, struct request *request,
                            struct refusal *why);

/* The advice of the rules that match a request as it was submitted. `script` (may be NULL) is only read, for
 * the modules that it loads. */
struct strings policy_advice(const struct site *site, const struct request *request, const char *script);

/* For a job that holds `tres` in `partition`. Without a MockCharge line, its billing. Called at every
 * submission and start, so it must be quick. */
double policy_charge_per_hour(const struct site *site, const struct job *job, const char *partition,
                              const struct tres *tres);

/* Whether budgets allow this resolved job to be submitted. */
bool policy_admit(struct engine *engine, const struct job *job, struct refusal *why);

/* Asked when a job has ended: whether the account's pending jobs are now to be removed. */
bool policy_removes_pending(struct engine *engine, const char *account);

/* What an account's jobs have used and may still use. */
struct spending {
    struct consumption ended, running; /* so far */
    struct consumption promised;       /* the rest of running jobs' time limits, and all of pending jobs' */
};
/* A NULL `user` stands for all. */
struct spending policy_spending(struct engine *engine, const char *account, const char *user);

/* One bound on an account's use, in hours. */
struct allowance {
    const char *resource; /* "cpu", "gres/gpu"..., or "charge" */
    double bound;
    double used;     /* as its budget counts: running jobs too, unless only ended ones count */
    double promised; /* 0 unless queued jobs count */
};
struct allowances {
    LIST_OF(struct allowance);
};
/* From the account's budget, or without one from its GrpTRESMins. */
struct allowances policy_allowances(struct engine *engine, const char *account);

#endif
