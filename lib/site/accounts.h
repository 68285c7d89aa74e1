/* What Slurm keeps in its accounting database: QoS, users and associations. A cluster stores them as rows,
 * which its site reads as they are asked for. Results last as long as the site. */
#ifndef SITE_ACCOUNTS_H
#define SITE_ACCOUNTS_H

#include "base/text.h"

struct site;

/* Whether a name in a site file stands for many. */
bool site_is_pattern(const char *name);

/* NULL if there is none. An exact name wins over a pattern. */
const struct qos *site_qos(const struct site *site, const char *name);
const struct user *site_user(const struct site *site, const char *name);
/* With a NULL `user`, the account's own. */
const struct association *site_association(const struct site *site, const char *account, const char *user);
/* Never through a pattern. `user` and `partition` may be NULL. */
const struct association *site_exact_association(const struct site *site, const char *account,
                                                 const char *user, const char *partition);
const struct user *site_exact_user(const struct site *site, const char *name);

struct associations {
    LIST_OF(const struct association *);
};
/* All of a user's: those under the name, then those of patterns that cover it. */
struct associations site_memberships(const struct site *site, const char *user);

/* These read a whole table, so scheduling never loops over users or associations. */
#define site_each_qos(item, site) SITE_EACH(struct qos, QOS_ROWS, item, site)
#define site_each_user(item, site) SITE_EACH(struct user, USER_ROWS, item, site)
#define site_each_association(item, site) SITE_EACH(struct association, ASSOCIATION_ROWS, item, site)
#define SITE_EACH(type, table, item, site) \
    for (const type *(item) = site_first_row(site, table); item; (item) = site_next_row(item))

enum account_table { QOS_ROWS, USER_ROWS, ASSOCIATION_ROWS, ACCOUNT_TABLES };
const void *site_first_row(const struct site *site, enum account_table table);
const void *site_next_row(const void *item);

/* An association's QoS list is either all names or all amendments. */
bool site_qos_is_inherited(const struct strings *own);
struct strings site_effective_qos(const struct strings *own, const struct strings *inherited);

/* Ranks, from the highest; each includes those after it. The first is SlurmUser's and sgeadmin's. Grid Engine
 * calls an administrator a manager. */
bool site_is_scheduler_user(const struct site *site, const char *user);
bool site_is_administrator(const struct site *site, const char *user);
bool site_is_operator(const struct site *site, const char *user);
/* Of the account (may be NULL), or of one above it. */
bool site_is_coordinator(const struct site *site, const char *user, const char *account);
/* Those that the account itself names. */
struct strings site_coordinators(const struct association *account);

#endif
