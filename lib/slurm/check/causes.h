/* Why Slurm refuses a job, or would let it wait for good. */
#ifndef SLURM_CHECK_CAUSES_H
#define SLURM_CHECK_CAUSES_H

#include "report/check/check.h"

struct cause {
    enum aspect aspect; /* of the request that is to blame; ASPECT_COUNT if none is */
    const char *code;
    const char *text; /* with the numbers; NULL if the scheduler's words say it all */
    /* A name that the site lacks, or NULL; what it would be of; and those that the site has. */
    const char *name, *kind;
    struct strings known;
};

struct cause check_refusal_cause(const struct site *site, const struct request *request,
                                 const struct refusal *why);
struct cause check_waiting_cause(const struct site *site, const struct job *job);
/* Such as "--qos=long": changes of partition or QoS with which the request would run. NULL if there is none.
 */
const char *check_alternatives(struct engine *engine, const struct request *submitted);

#endif
