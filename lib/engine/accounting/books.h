/* The books: the one place where use is added up. Each job counts in the tally of its four names, which
 * never decays, and while it runs in the use of its association, of its QoS and of its partition's QoS. An
 * account has no sums of its own: they are those of the associations below it. */
#ifndef ENGINE_ACCOUNTING_BOOKS_H
#define ENGINE_ACCOUNTING_BOOKS_H

#include "engine/engine.h"

/* ---- Keeping them ---- */

/* Counts an active row in (1) or out (-1). */
void books_count(struct engine *engine, const struct job *job, int64_t sign);
/* For an attempt that is over. */
void books_charge(struct engine *engine, const struct job *job);
/* The running job's next `seconds` are not to count. */
void books_excuse(struct engine *engine, const struct job *job, int64_t seconds);
/* Call it as soon as the site is replaced. */
void books_follow_site(struct engine *engine);
/* A calculation out of turn, as when Slurm is reconfigured. */
void books_recalculate(struct engine *engine);
/* Forgets the past use of an account's own associations: one user's, or with NULL all. */
void books_reset_association(struct engine *engine, const char *account, const char *user);
/* Zero forgets all of its past use. Any other number replaces only the billing seconds. */
void books_reset_qos(struct engine *engine, const char *qos, double raw_usage);
/* For a migrated cluster, which has tallies but no decaying use yet. */
void books_rebuild(struct engine *engine);
void books_save(struct engine *engine);

/* ---- Reading them. Rows last for the transaction, and lists only grow at their ends ---- */

/* At least those that have active jobs. */
const struct tallies *books_active_tallies(struct engine *engine);
/* Every association that has had a job, and every QoS that one has run under. */
const struct uses *books_uses(struct engine *engine);
struct use *books_qos_use(struct engine *engine, const char *qos);

/* The owner of a user's association, for a job in that partition. Any of the names may be NULL. */
struct owner books_association(const struct site *site, const char *account, const char *user,
                               const char *partition);
/* Whose use the jobs with these names add to: their association first. */
struct owners books_owners(const struct site *site, const struct owner *names);
struct owner books_names(const struct job *job);
double books_usage_factor(const struct site *site, const char *qos);

/* When use was last posted. */
int64_t books_calculation_time(const struct engine *engine);
/* Grows whenever posted use, or the set of associations, may have changed. */
int64_t books_edition(struct engine *engine);

#endif
