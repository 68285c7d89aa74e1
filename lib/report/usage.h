/* What accounts and their users have used, and what is left of their quotas. */
#ifndef REPORT_USAGE_H
#define REPORT_USAGE_H

#include "engine/accounting/budgets.h"

struct usage_row {
    const char *account, *user; /* NULL for all of them */
    struct spending spending;
};

struct account_usage {
    struct usage_row total;
    struct usage_rows {
        LIST_OF(struct usage_row *);
    } users;
    struct allowances quotas;
};
struct account_usages {
    LIST_OF(struct account_usage);
};

/* In order of name: the accounts that have had jobs, and those that have a quota. With a `user`, only those
 * that this user belongs to or has used. */
struct account_usages usage_by_account(struct engine *engine, const char *user);

void usage_print(const struct account_usages *accounts);
void usage_print_json(const struct account_usages *accounts);
/* A line for each project: its core-hours and GPU-hours. */
void usage_print_projects(const struct account_usages *accounts);

#endif
