/* What the cluster checks before it takes a job or a change to one. A check may also complete the draft. */
#ifndef SGE_SUBMIT_CHECKS_H
#define SGE_SUBMIT_CHECKS_H

#include "engine/engine.h"
#include "sge/submit/submission.h"

/* What the command says when the cluster refuses a job and gives no reason. */
#define SGE_NO_ANSWER "Error reading answer list from qmaster"

struct sge_inspection {
    struct engine *engine;
    struct sge_draft *draft;
    const char *user; /* who asks */
    int64_t id;       /* of the job that is altered; 0 for a new one */
    struct sge_error error;
};

typedef bool sge_check(struct sge_inspection *inspection);

sge_check sge_check_account, sge_check_binding, sge_check_checkpointing, sge_check_deadline, sge_check_name;
sge_check sge_check_parallel_env, sge_check_paths, sge_check_project, sge_check_queues, sge_check_slots;
bool sge_check_host(struct sge_inspection *inspection, const char *host);
/* Also gives each its full name. */
sge_check sge_check_resources;
/* Also resolves -hold_jid and -hold_jid_ad into the request's dependencies. */
sge_check sge_check_predecessors;

struct sge_verdict {
    struct sge_error error; /* its text is NULL if the job may be submitted */
    bool spends_id;         /* the refusal came late enough to use up a job id */
    const char *warning;    /* from -w w */
    bool only_verified;     /* -w v or -w p found a queue: nothing is to be submitted */
};

/* All checks in Grid Engine's order. Leaves submission->draft.request ready for the engine. Stores nothing.
 */
struct sge_verdict sge_inspect_submission(struct engine *engine, struct sge_submission *submission);

struct sge_error sge_refusal_error(const struct refusal *why);
/* As qsub words a refusal by the cluster. */
struct sge_error sge_unable_to_run(struct sge_error error);

#endif
