/* Which QoS and association limits hold for a job, in the order in which Slurm tests them.
 * The partition's QoS comes first, then the job's, then the associations from the user up. A limit hides
 * the same one further down that list, except that every account's group limits hold side by side. */
#ifndef ENGINE_ACCOUNTING_BOUNDS_H
#define ENGINE_ACCOUNTING_BOUNDS_H

#include "store/tallies.h"

struct limit_kind {
    enum limit_scope scope;
    enum limit_measure measure;
};

struct bound {
    const struct limit *limit;
    const struct limit *source; /* the site's own, which LimitFactor or Relative may have scaled */
    enum limit_owner owner;
    const char *owner_name;
    const char *account, *user; /* whose jobs count towards it; NULL for anyone's */
    const char *partition;      /* of a user's association that is made for one */
    bool is_hidden;             /* the job still counts towards it */
    int rank;
};

struct bounds {
    LIST_OF(struct bound);
    bool deny_on_limit;
    double usage_factor;    /* of the job's QoS */
    bool weighs_time_limit; /* by that factor, even before the job starts: UsageFactorSafe */
};

/* Empty if the site does not enforce limits. */
struct bounds bounds_find(const struct site *site, const struct request *request,
                          const struct partition *partition);

/* Those on accrual, which the above leaves out. */
struct bounds bounds_on_accrual(const struct site *site, const struct request *request);

/* Whether Slurm tests it before it looks for nodes. */
bool bound_precedes_placement(const struct bound *bound);

/* What a job of that size and length asks of the limit, in the limit's unit. */
int64_t bound_asked(const struct bound *bound, const struct tres *tres, int64_t seconds);
/* Whether `asked` on top of `used` breaks it; fills `hit` if so. */
bool bound_is_broken(const struct bound *bound, int64_t used, int64_t asked, struct limit_hit *hit);

/* The longest time limit that the bounds allow a job of that size, or UNLIMITED. */
int64_t bounds_longest_time(const struct bounds *bounds, const struct tres *tres);

/* The most nodes that the limits allow one job, or UNLIMITED. Leaves nothing in the current pool. */
int64_t bounds_most_nodes(const struct site *site, const struct request *request,
                          const struct partition *partition);

/* Whether jobs with these names count towards the bound. */
bool bound_covers(const struct site *site, const struct bound *bound, const struct owner *names);

#endif
