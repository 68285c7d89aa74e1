/* What accounts and their users have used, and what is left of their quotas. */
#ifndef REPORT_USAGE_H
#define REPORT_USAGE_H

#include "engine/accounting/budgets.h"

/* By ended jobs, and by running ones so far. */
struct usage_row {
    const char *name;
    int64_t jobs;
    double cpu_hours, gpu_hours, charge;
};

struct account_usage {
    struct usage_row total;
    struct {
        LIST_OF(struct usage_row);
    } users;
    struct allowances quotas;
};
struct account_usages {
    LIST_OF(struct account_usage);
};

/* In order of name: the accounts that have had jobs, and those that have a quota. With a `user`, only those
 * that this user belongs to or has used. */
struct account_usages usage_by_account(struct engine *engine, const char *user);

/* Never below zero. */
double quota_left(const struct allowance *quota);

void usage_print(const struct account_usages *accounts);
void usage_print_json(const struct account_usages *accounts);
/* A line for each project: its core-hours and GPU-hours. */
void usage_print_projects(const struct account_usages *accounts);

#endif
