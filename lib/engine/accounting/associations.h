/* A job's place in the tree of accounts. */
#ifndef ENGINE_ACCOUNTING_ASSOCIATIONS_H
#define ENGINE_ACCOUNTING_ASSOCIATIONS_H

#include "engine/refusal.h"
#include "store/tallies.h"

#define ROOT_ACCOUNT "root"

enum { MAX_LINEAGE = 32 };

struct ancestor {
    const struct association *association;
    const char *account; /* the real name, where the association's is a pattern */
};

/* The user's association if there is one, then the account, its parent and so on. */
struct lineage {
    struct ancestor items[MAX_LINEAGE];
    size_t count;
};

/* One that is made for the partition wins, and one made for another does not count. NULL if there is none. */
const struct association *association_of_user(const struct site *site, const char *user, const char *account,
                                              const char *partition);
/* Whether the site has lost that user's association, or account, and takes no jobs without one. */
bool association_is_deleted(const struct site *site, const struct owner *owner);
/* With a NULL `user`, only the accounts. `partition` may be NULL. */
void lineage_find(const struct site *site, const char *user, const char *account, const char *partition,
                  struct lineage *lineage);
bool lineage_includes(const struct lineage *lineage, const char *account);
/* Whether the account, or one above it, is among `names`. */
bool account_is_among(const struct site *site, const char *account, const struct strings *names);

/* Fills in the default account and QoS, and checks that the user may have them. */
bool accounts_resolve(const struct site *site, struct request *request, const char *partition,
                      struct refusal *why);
/* REASON_INVALID_ACCOUNT or REASON_INVALID_QOS once the user has lost them, else REASON_NONE. */
enum reason accounts_obstacle(const struct site *site, const struct request *request, const char *partition);

#endif
