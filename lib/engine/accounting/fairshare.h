/* Fair share: who has lately used less than their share goes first. */
#ifndef ENGINE_ACCOUNTING_FAIRSHARE_H
#define ENGINE_ACCOUNTING_FAIRSHARE_H

#include "engine/engine.h"

/* Between 0 and 1. It changes only with books_edition(). */
double fairshare_factor(struct engine *engine, const struct job *job);

/* The figures behind a factor. Under Fair Tree, `shares` and `effective_usage` are parts of the level's;
 * under the classic formula, of the cluster's. */
struct standing {
    int64_t level_shares; /* of it and its siblings */
    double shares, usage, effective_usage;
    double level_factor; /* LevelFS; may be infinite */
    double factor;
};
struct standing fairshare_standing(struct engine *engine, const struct association *association);

#endif
