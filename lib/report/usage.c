#include "report/usage.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/map.h"
#include "report/results.h"

/* ---- Gathering ---- */

static struct spending *spending_of(struct usage_rows *rows, struct map *by_names, const char *account,
                                    const char *user)
{
    int64_t key = owner_key(&(struct owner){account, user});
    struct usage_row *row = map_get(by_names, key);

    if (!row) {
        map_set(by_names, key, row = pool_new(struct usage_row));
        *row = (struct usage_row){text_or(account, ""), user};
        list_add(rows, row);
    }
    return &row->spending;
}

static int compare_rows(const void *one, const void *other)
{
    const struct usage_row *first = *(struct usage_row *const *)one,
                           *second = *(struct usage_row *const *)other;
    int order = strcmp(first->account, second->account);

    return order ? order : strcmp(text_or(first->user, ""), text_or(second->user, ""));
}

struct account_usages usage_by_account(struct engine *engine, const char *user)
{
    const struct site *site = engine->site;
    struct account_usages accounts = {0};
    struct usage_rows rows = {0};
    struct map by_names = {0};

    list_each(tally, engine_tallies(engine))
        spending_add_tally(spending_of(&rows, &by_names, (*tally)->account, (*tally)->user), site, *tally);
    list_each(job, engine_allocated(engine))
        spending_add_job(spending_of(&rows, &by_names, (*job)->request.account, (*job)->request.user), engine,
                         *job);
    /* A row without a user stands for a quota. */
    site_each_association(row, site)
        if (!row->user && row->parent && !site_is_pattern(row->account) &&
            (!user || site_association(site, row->account, user)) &&
            budgets_allowances(engine, row->account).count)
            spending_of(&rows, &by_names, row->account, NULL);
    list_sort(&rows, compare_rows);
    for (size_t i = 0; i < rows.count;) {
        struct account_usage account = {.total.account = rows.items[i]->account};
        bool has_quota = !rows.items[i]->user;
        for (; i < rows.count && text_equal(rows.items[i]->account, account.total.account); i++) {
            struct usage_row *row = rows.items[i];
            account.total.spending.jobs += row->spending.jobs;
            consumption_merge(&account.total.spending.used, &row->spending.used, 1);
            if (row->user && (!user || text_equal(row->user, user)))
                list_add(&account.users, row);
        }
        if (!has_quota && account.users.count == 0)
            continue;
        account.quotas = budgets_allowances(engine, account.total.account);
        list_add(&accounts, account);
    }
    return accounts;
}

static double hours_of(const struct usage_row *row, enum tres_kind kind)
{
    return row->spending.used.of[kind] / HOUR;
}

static double quota_left(const struct allowance *quota)
{
    return quota->bound > quota->used ? quota->bound - quota->used : 0;
}

/* ---- For people ---- */

static const char *account_label(const struct account_usage *account)
{
    return *account->total.account ? account->total.account : "(none)";
}

static int wider(int width, const char *text)
{
    return (int)larger_of(width, (int64_t)strlen(text));
}

static int account_width(const struct account_usages *accounts)
{
    int width = wider(0, "ACCOUNT");

    list_each(account, accounts)
        width = wider(width, account_label(account));
    return width;
}

static void print_use(const struct account_usages *accounts)
{
    int width = account_width(accounts), user_width = wider(0, "(all)");

    list_each(account, accounts)
        list_each(user, &account->users)
            user_width = wider(user_width, (*user)->user);
    printf("%-*s  %-*s %7s %12s %12s %12s\n", width, "ACCOUNT", user_width, "USER", "JOBS", "CPU-HOURS",
           "GPU-HOURS", "CHARGE");
    list_each(account, accounts) {
        const struct usage_rows *users = &account->users;
        bool needs_total =
            users->count != 1 || users->items[0]->spending.jobs != account->total.spending.jobs;
        for (size_t i = 0; i < users->count + needs_total; i++) {
            const struct usage_row *row = i < users->count ? users->items[i] : &account->total;
            printf("%-*s  %-*s %7" PRId64 " %12.2f %12.2f %12.2f\n", width, account_label(account),
                   user_width, text_or(row->user, "(all)"), row->spending.jobs, hours_of(row, TRES_CPU),
                   hours_of(row, TRES_GPU), row->spending.used.of[CONSUMED_CHARGE]);
        }
    }
}

void usage_print(const struct account_usages *accounts)
{
    int width = account_width(accounts);
    bool headed = false;

    print_use(accounts);
    list_each(account, accounts)
        list_each(quota, &account->quotas) {
            if (!headed)
                printf("\n%-*s  %-8s %12s %12s %12s %12s\n", width, "ACCOUNT", "QUOTA", "HOURS", "USED",
                       "LEFT", "PROMISED");
            headed = true;
            printf("%-*s  %-8s %12.2f %12.2f %12.2f %12.2f\n", width, account_label(account), quota->resource,
                   quota->bound, quota->used, quota_left(quota), quota->promised);
        }
}

static const char *left_of(const struct account_usage *account, const char *resource)
{
    list_each(quota, &account->quotas)
        if (text_equal(quota->resource, resource))
            return text_format("%.2f", quota_left(quota));
    return "unlimited";
}

void usage_print_projects(const struct account_usages *accounts)
{
    int width = account_width(accounts);

    printf("%-*s  %15s  %15s  %14s  %14s\n", width, "Project", "Core-hours used", "Core-hours left",
           "GPU-hours used", "GPU-hours left");
    list_each(account, accounts)
        printf("%-*s  %15.2f  %15s  %14.2f  %14s\n", width, account_label(account),
               hours_of(&account->total, TRES_CPU), left_of(account, "cpu"),
               hours_of(&account->total, TRES_GPU), left_of(account, "gres/gpu"));
}

/* ---- For programs ---- */

static void add_row(struct json *json, const char *key, const struct usage_row *row)
{
    json_text(json, key, text_or(row->user, row->account));
    json_number(json, "jobs", row->spending.jobs);
    json_real(json, "cpu_hours", hours_of(row, TRES_CPU));
    json_real(json, "gpu_hours", hours_of(row, TRES_GPU));
    json_real(json, "charge", row->spending.used.of[CONSUMED_CHARGE]);
}

static void add_quota(struct json *json, const struct allowance *quota)
{
    json_open_object(json, NULL);
    json_text(json, "resource", quota->resource);
    json_real(json, "hours", quota->bound);
    json_real(json, "used", quota->used);
    json_real(json, "left", quota_left(quota));
    json_real(json, "promised", quota->promised);
    json_close_object(json);
}

void usage_print_json(const struct account_usages *accounts)
{
    struct json json = report_open_list("accounts");
    list_each(account, accounts) {
        json_open_object(&json, NULL);
        add_row(&json, "account", &account->total);
        json_open_array(&json, "users");
        list_each(user, &account->users) {
            json_open_object(&json, NULL);
            add_row(&json, "user", *user);
            json_close_object(&json);
        }
        json_close_array(&json);
        json_open_array(&json, "quotas");
        list_each(quota, &account->quotas)
            add_quota(&json, quota);
        json_close_array(&json);
        json_close_object(&json);
    }
    report_print_list(&json);
}
