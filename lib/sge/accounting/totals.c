#include "sge/accounting/totals.h"

#include <stdio.h>
#include <string.h>

#include "base/users.h"
#include "sge/accounting/records.h"
#include "sge/details.h"
#include "sge/status/figures.h"
#include "sge/status/listing_text.h"

enum { NUMBER_WIDTH = 5 };

static const char *const headers[TOTAL_KEY_COUNT] = {
    "HOST", "CLUSTER QUEUE", "GROUP", "OWNER", "PROJECT", "DEPARTMENT", "PE", "SLOTS", "AR", "ACCOUNT"};

struct total {
    const char *values[TOTAL_KEY_COUNT]; /* "" for a key that is not shown */
    double wallclock;
    struct sge_usage usage;
};

struct totals {
    LIST_OF(struct total);
};

static bool is_number(enum total_key key)
{
    return key == BY_SLOTS || key == BY_RESERVATION;
}

/* Numbers are padded, so that they sort as text. */
static const char *value_of(const struct site *site, const struct job *record, enum total_key key)
{
    const struct share *leader = record->allocation.shares.items;
    const char *const plain[TOTAL_KEY_COUNT] = {
        [BY_HOST] = site->nodes.items[leader->node].name,
        [BY_QUEUE] = leader->queue,
        [BY_OWNER] = record->request.user,
        [BY_PROJECT] = record->request.account,
        [BY_DEPARTMENT] = SGE_DEPARTMENT,
        [BY_PARALLEL_ENV] = record->allocation.parallel_env,
    };

    if (is_number(key))
        return text_format("%*lld", NUMBER_WIDTH,
                           key == BY_SLOTS ? (long long)record->allocation.tres.cpus : 0);
    if (key == BY_ACCOUNT)
        return text_or(sge_details_of(&record->request).account, "sge");
    return key == BY_GROUP ? user_group(record->request.user) : text_or(plain[key], "NONE");
}

static bool is_wanted(const struct site *site, const struct job *record, enum total_key key,
                      const char *wanted)
{
    const struct share *leader = record->allocation.shares.items;
    int64_t number;

    if (key == BY_QUEUE)
        return instance_matches(
            site, wanted,
            (struct instance){&(struct partition){.name = leader->queue}, &site->nodes.items[leader->node]});
    if (key == BY_GROUP && text_to_number(wanted, &number))
        return number == user_group_id(record->request.user);
    return text_equal(text_trim(value_of(site, record, key)), wanted);
}

bool totals_take(const struct site *site, const struct total_keys *keys, const struct job *record)
{
    for (enum total_key key = 0; key < TOTAL_KEY_COUNT; key++)
        if (keys->wanted[key] && !is_wanted(site, record, key, keys->wanted[key]))
            return false;
    return true;
}

static int compare_totals(const void *one, const void *other)
{
    int order = 0;

    for (enum total_key key = 0; key < TOTAL_KEY_COUNT && !order; key++)
        order = strcmp(((const struct total *)one)->values[key], ((const struct total *)other)->values[key]);
    return order;
}

static struct totals add_up(const struct site *site, const struct total_keys *keys,
                            const struct jobs *records)
{
    struct totals each = {0}, totals = {0};

    list_each(record, records) {
        struct total total = {.wallclock = (double)(sge_record_end(*record) - sge_record_start(*record)),
                              .usage = sge_usage_of(*record)};
        for (enum total_key key = 0; key < TOTAL_KEY_COUNT; key++)
            total.values[key] = keys->shown[key] ? value_of(site, *record, key) : "";
        list_add(&each, total);
    }
    list_sort(&each, compare_totals);
    list_each(one, &each) {
        if (!totals.count || compare_totals(&totals.items[totals.count - 1], one) != 0) {
            list_add(&totals, *one);
            continue;
        }
        struct total *total = &totals.items[totals.count - 1];
        total->wallclock += one->wallclock;
        total->usage.user += one->usage.user;
        total->usage.system += one->usage.system;
        total->usage.memory += one->usage.memory;
        total->usage.io += one->usage.io;
    }
    return totals;
}

/* Returns their width. */
static int print_keys(const struct total_keys *keys, const int *widths, const char *const *values)
{
    int width = 0;

    for (enum total_key key = 0; key < TOTAL_KEY_COUNT; key++)
        if (keys->shown[key])
            width +=
                printf("%-*s%s", widths[key], values[key], is_number(key) && keys->wanted[key] ? "" : " ");
    return width;
}

static bool took_any_time(const struct totals *totals)
{
    list_each(total, totals)
        if (total->wallclock > 0)
            return true;
    return false;
}

void totals_print(const struct site *site, const struct total_keys *keys, const struct jobs *records)
{
    struct totals totals = add_up(site, keys, records);
    int widths[TOTAL_KEY_COUNT];

    for (enum total_key key = 0; key < TOTAL_KEY_COUNT; key++) {
        widths[key] = is_number(key) ? NUMBER_WIDTH : (int)strlen(headers[key]);
        if (keys->wanted[key] && key != BY_QUEUE)
            widths[key] = (int)larger_of(widths[key], (int64_t)strlen(keys->wanted[key]));
        list_each(total, &totals)
            widths[key] = (int)larger_of(widths[key], (int64_t)strlen(total->values[key]));
    }
    int width = print_keys(keys, widths, headers);
    if (!width)
        puts("Total System Usage");
    width += printf("%13s %13s %13s %13s %18s %18s %18s", "WALLCLOCK", "UTIME", "STIME", "CPU", "MEMORY",
                    "IO", "IOW");
    putchar('\n');
    sge_print_rule('=', width);
    if (!took_any_time(&totals))
        return;
    list_each(total, &totals) {
        const struct sge_usage *usage = &total->usage;
        print_keys(keys, widths, total->values);
        printf("%13.0f %13.3f %13.3f %13.3f %18.3f %18.3f %18.3f\n", total->wallclock, usage->user,
               usage->system, usage->user + usage->system, usage->memory, usage->io / SGE_GIGABYTE, 0.0);
    }
}
