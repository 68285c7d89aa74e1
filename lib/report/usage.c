#include "report/usage.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "base/map.h"

/* ---- Gathering ---- */

struct spender {
    const char *account, *user; /* NULL for an account that has had no job */
    struct spending spending;
};

struct spenders {
    LIST_OF(struct spender *);
    struct map by_names;
};

static struct spending *spending_of(struct spenders *spenders, const char *account, const char *user)
{
    int64_t key = owner_key(&(struct owner){account, user});
    struct spender *spender = map_get(&spenders->by_names, key);

    if (!spender) {
        spender = pool_new(struct spender);
        *spender = (struct spender){text_or(account, ""), user};
        list_add(spenders, spender);
        map_set(&spenders->by_names, key, spender);
    }
    return &spender->spending;
}

static int compare_spenders(const void *one, const void *other)
{
    const struct spender *first = *(struct spender *const *)one, *second = *(struct spender *const *)other;
    int order = strcmp(first->account, second->account);

    return order ? order : strcmp(text_or(first->user, ""), text_or(second->user, ""));
}

/* By account and user. An account that has a quota is there even without jobs, if it concerns `user`. */
static struct spenders find_spenders(struct engine *engine, const char *user)
{
    const struct site *site = engine->site;
    struct spenders spenders = {0};

    list_each(tally, engine_tallies(engine))
        spending_add_tally(spending_of(&spenders, (*tally)->account, (*tally)->user), site, *tally);
    list_each(job, engine_allocated(engine))
        spending_add_job(spending_of(&spenders, (*job)->request.account, (*job)->request.user), engine, *job);
    site_each_association(row, site)
        if (!row->user && row->parent && !site_is_pattern(row->account) &&
            (!user || site_association(site, row->account, user)) &&
            budgets_allowances(engine, row->account).count)
            spending_of(&spenders, row->account, NULL);
    list_sort(&spenders, compare_spenders);
    return spenders;
}

static void add_spending(struct usage_row *row, const struct spending *spending)
{
    row->jobs += spending->jobs;
    row->cpu_hours += spending->used.of[TRES_CPU] / HOUR;
    row->gpu_hours += spending->used.of[TRES_GPU] / HOUR;
    row->charge += spending->used.of[CONSUMED_CHARGE];
}

struct account_usages usage_by_account(struct engine *engine, const char *user)
{
    struct spenders spenders = find_spenders(engine, user);
    struct account_usages accounts = {0};

    for (size_t i = 0; i < spenders.count;) {
        struct account_usage account = {.total.name = spenders.items[i]->account};
        bool has_quota = !spenders.items[i]->user;
        for (; i < spenders.count && text_equal(spenders.items[i]->account, account.total.name); i++) {
            const struct spender *spender = spenders.items[i];
            struct usage_row row = {spender->user};
            add_spending(&row, &spender->spending);
            add_spending(&account.total, &spender->spending);
            if (spender->user && (!user || text_equal(spender->user, user)))
                list_add(&account.users, row);
        }
        if (!has_quota && account.users.count == 0)
            continue;
        account.quotas = budgets_allowances(engine, account.total.name);
        list_add(&accounts, account);
    }
    return accounts;
}

double quota_left(const struct allowance *quota)
{
    return quota->bound > quota->used ? quota->bound - quota->used : 0;
}

/* ---- For people ---- */

static const char *account_label(const struct account_usage *account)
{
    return *account->total.name ? account->total.name : "(none)";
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
    static const char format[] = "%-*s  %-*s %7" PRId64 " %12.2f %12.2f %12.2f\n";
    int width = account_width(accounts), user_width = wider(0, "(all)");

    list_each(account, accounts)
        list_each(user, &account->users)
            user_width = wider(user_width, user->name);
    printf("%-*s  %-*s %7s %12s %12s %12s\n", width, "ACCOUNT", user_width, "USER", "JOBS", "CPU-HOURS",
           "GPU-HOURS", "CHARGE");
    list_each(account, accounts) {
        const char *label = account_label(account);
        const struct usage_row *all = &account->total;
        list_each(user, &account->users)
            printf(format, width, label, user_width, user->name, user->jobs, user->cpu_hours, user->gpu_hours,
                   user->charge);
        if (account->users.count != 1 || account->users.items[0].jobs != all->jobs)
            printf(format, width, label, user_width, "(all)", all->jobs, all->cpu_hours, all->gpu_hours,
                   all->charge);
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
        printf("%-*s  %15.2f  %15s  %14.2f  %14s\n", width, account_label(account), account->total.cpu_hours,
               left_of(account, "cpu"), account->total.gpu_hours, left_of(account, "gres/gpu"));
}

/* ---- For programs ---- */

static void add_row(struct json *json, const char *key, const struct usage_row *row)
{
    json_text(json, key, row->name);
    json_number(json, "jobs", row->jobs);
    json_real(json, "cpu_hours", row->cpu_hours);
    json_real(json, "gpu_hours", row->gpu_hours);
    json_real(json, "charge", row->charge);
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
    struct json json = {0};

    json_open_object(&json, NULL);
    json_open_array(&json, "accounts");
    list_each(account, accounts) {
        json_open_object(&json, NULL);
        add_row(&json, "account", &account->total);
        json_open_array(&json, "users");
        list_each(user, &account->users) {
            json_open_object(&json, NULL);
            add_row(&json, "user", user);
            json_close_object(&json);
        }
        json_close_array(&json);
        json_open_array(&json, "quotas");
        list_each(quota, &account->quotas)
            add_quota(&json, quota);
        json_close_array(&json);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    json_print(&json);
}
