/* The parts of a request that an objection can be laid to. */
#ifndef SLURM_CHECK_REQUEST_PARTS_H
#define SLURM_CHECK_REQUEST_PARTS_H

#include "slurm/submit/submission.h"

struct request_part {
    void (*cut)(struct submission *job); /* down to what any site takes */
    const char *options;
    enum refusal_kind kind;
    enum aspect aspect;
};

/* Where neither an objection's kind nor its cause names a part, the first is blamed without which it goes. */
extern const struct request_parts {
    const struct request_part *items;
    size_t count; /* at most 32 */
} request_parts;

#endif
