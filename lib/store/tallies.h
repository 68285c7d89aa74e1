/* Running totals, so that no limit has to count jobs. Only engine/accounting/books.c changes them. */
#ifndef STORE_TALLIES_H
#define STORE_TALLIES_H

#include "store/job.h"
#include "store/store.h"

/* What is summed: each tres_kind but the last, then the jobs' own seconds, and charge in the site's hours. */
enum { CONSUMED_WALL = TRES_OTHER + 1, CONSUMED_CHARGE, CONSUMED_KINDS };

/* Resources multiplied by seconds. */
struct consumption {
    double of[CONSUMED_KINDS];
    struct {
        LIST_OF(struct named_seconds {
            const char *name;
            double seconds;
        });
    } named; /* in place of of[TRES_OTHER] */
};

/* These two copy new names into the current pool. */
void consumption_add(struct consumption *total, const struct tres *tres, double charge_per_hour,
                     double seconds);
void consumption_merge(struct consumption *total, const struct consumption *more, double factor);
void consumption_scale(struct consumption *total, double factor);
/* `name` matters only for TRES_OTHER. */
double consumption_get(const struct consumption *total, int kind, const char *name);

/* Whose a total is. "" stands for a name that is absent, or does not apply. */
struct owner {
    const char *account, *user, *qos, *partition;
};
struct owners {
    LIST_OF(struct owner);
};
int64_t owner_key(const struct owner *owner);

/* The decaying use of a user's association, of an account's former users, or of a QoS, times UsageFactor. */
struct use {
    struct owner owner;
    bool no_decay;
    int64_t running_jobs;
    int64_t since;             /* the last time that a job changed it */
    struct consumption rate;   /* what the running jobs add each second */
    struct consumption posted; /* up to the last calculation before `since` */
    struct consumption recent; /* from there to `since` */
    bool is_changed;           /* not stored */
};
struct uses {
    LIST_OF(struct use *);
};

/* Of the jobs that have these four names. `partition` is as asked for while a job is pending. */
struct tally {
    union {
        struct owner owner;
        struct {
            const char *account, *user, *qos, *partition;
        };
    };
    int64_t active_jobs;   /* array tasks included */
    int64_t accruing_jobs; /* those of them that have places under limits on accrual */
    int64_t ended_jobs;
    struct consumption queued; /* what pending jobs may use, by their time limits */
    struct consumption used;   /* by attempts that are over, times their UsageFactor; it never decays */

    /* Not stored */
    bool is_changed;
    struct uses uses; /* to which its running jobs add; looked up when first needed */
    double usage_factor;
};
struct tallies {
    LIST_OF(struct tally *);
};

struct tallies store_load_tallies(struct store *store, bool active_only);
struct uses store_load_uses(struct store *store);
/* These leave the struct alone, and give false, if its owner has no row. */
bool store_load_tally(struct store *store, struct tally *tally);
bool store_load_use(struct store *store, struct use *use);
void store_save_tally(struct store *store, const struct tally *tally);
void store_save_use(struct store *store, const struct use *use);

#endif
