#include "report/usage.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/json.h"

/* ---- Gathering ---- */

static struct strings account_names(struct engine *engine, const char *user)
{
    const struct site *site = engine->site;
    const struct tallies *tallies = engine_tallies(engine);
    struct strings names = {0};

    list_each(tally, tallies)
        if (!user || text_equal((*tally)->user, user))
            strings_add_once(&names, (*tally)->account);
    site_each_association(association, site) {
        const char *name = association->account;
        if (association->user || !association->parent || site_is_pattern(name))
            continue;
        if ((!user || site_association(site, name, user)) && policy_allowances(engine, name).count)
            strings_add_once(&names, name);
    }
    strings_sort(&names);
    return names;
}

static struct usage_row row_for(struct engine *engine, const char *account, const char *user)
{
    const struct tallies *tallies = engine_tallies(engine);
    struct spending spending = policy_spending(engine, account, user);
    struct usage_row row = {
        .name = text_or(user, account),
        .cpu_hours = (spending.ended.cpu_seconds + spending.running.cpu_seconds) / HOUR,
        .gpu_hours = (spending.ended.gpu_seconds + spending.running.gpu_seconds) / HOUR,
        .charge = spending.ended.charge + spending.running.charge,
    };

    list_each(tally, tallies)
        if (text_equal((*tally)->account, account) && (!user || text_equal((*tally)->user, user)))
            row.jobs += (*tally)->active_jobs + (*tally)->ended_jobs;
    return row;
}

struct account_usages usage_by_account(struct engine *engine, const char *user)
{
    const struct tallies *tallies = engine_tallies(engine);
    struct strings names = account_names(engine, user);
    struct account_usages accounts = {0};

    list_each(name, &names) {
        struct account_usage account = {.total = row_for(engine, *name, NULL),
                                        .quotas = policy_allowances(engine, *name)};
        struct strings users = {0};
        list_each(tally, tallies)
            if (text_equal((*tally)->account, *name) && (!user || text_equal((*tally)->user, user)))
                strings_add_once(&users, (*tally)->user);
        strings_sort(&users);
        list_each(member, &users)
            list_add(&account.users, row_for(engine, *name, *member));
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
