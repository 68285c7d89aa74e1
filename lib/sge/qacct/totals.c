/* qacct's summaries: usage added up for each owner, queue and so on. */
#include <stdio.h>
#include <string.h>

#include "base/pool.h"
#include "base/users.h"
#include "sge/cli/words.h"
#include "sge/qacct/qacct.h"
#include "site/queues.h"

enum { NUMBER_WIDTH = 5 };

static const char *const headers[TOTAL_KEY_COUNT] = {
    "HOST", "CLUSTER QUEUE", "GROUP", "OWNER", "PROJECT", "DEPARTMENT", "PE", "SLOTS", "AR", "ACCOUNT"};

static bool is_number(enum total_key key)
{
    return key == BY_SLOTS || key == BY_RESERVATION;
}

/* Numbers are padded, so that they sort as text. */
static const char *value_of(const struct sge_record *record, enum total_key key)
{
    const char *const texts[TOTAL_KEY_COUNT] = {
        [BY_HOST] = record->host,
        [BY_QUEUE] = record->queue,
        [BY_GROUP] = record->group,
        [BY_OWNER] = record->owner,
        [BY_PROJECT] = record->project,
        [BY_DEPARTMENT] = record->department,
        [BY_PARALLEL_ENV] = record->parallel_env,
        [BY_ACCOUNT] = record->account,
    };

    if (!is_number(key))
        return texts[key];
    return text_format("%*lld", NUMBER_WIDTH,
                       (long long)(key == BY_SLOTS ? record->slots : record->reservation));
}

static bool is_wanted(const struct site *site, const struct sge_record *record, enum total_key key,
                      const char *wanted)
{
    int64_t number;

    if (key == BY_QUEUE)
        return instance_matches(site, wanted,
                                (struct instance){&(struct partition){.name = record->queue},
                                                  &(struct node){.name = record->host}});
    if (key == BY_HOST)
        return text_equal_nocase(record->host, wanted);
    if (key == BY_GROUP && text_to_number(wanted, &number))
        return number == user_group_id(record->owner) && text_equal(record->group, user_group(record->owner));
    return text_equal(text_trim(value_of(record, key)), wanted);
}

bool totals_take(const struct site *site, const struct total_keys *keys, const struct sge_record *record)
{
    for (enum total_key key = 0; key < TOTAL_KEY_COUNT; key++)
        if (keys->wanted[key] && !is_wanted(site, record, key, keys->wanted[key]))
            return false;
    return true;
}

/* The totals are kept sorted, so a search by halves finds the record's own, or its place. */
static struct total *total_for(struct totals *totals, struct total sought)
{
    size_t low = 0, high = totals->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = 0;
        for (enum total_key key = 0; key < TOTAL_KEY_COUNT && !order; key++)
            order = strcmp(sought.values[key], totals->items[middle].values[key]);
        if (order == 0)
            return &totals->items[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    struct pool *inner = pool_use(totals->pool);
    for (enum total_key key = 0; key < TOTAL_KEY_COUNT; key++)
        sought.values[key] = text_copy(sought.values[key]);
    list_insert(totals, low, sought);
    pool_use(inner);
    return &totals->items[low];
}

void totals_add(struct totals *totals, const struct total_keys *keys, const struct sge_record *record)
{
    struct total sought = {0};

    for (enum total_key key = 0; key < TOTAL_KEY_COUNT; key++)
        sought.values[key] = keys->shown[key] ? value_of(record, key) : "";
    struct sge_consumption *sum = &total_for(totals, sought)->used;
    sum->wallclock += record->used.wallclock;
    sum->user += record->used.user;
    sum->system += record->used.system;
    sum->cpu += record->used.cpu;
    sum->memory += record->used.memory;
    sum->io += record->used.io;
    sum->io_wait += record->used.io_wait;
}

/* Returns their width. */
static int print_keys(FILE *out, const struct total_keys *keys, const int *widths, const char *const *values)
{
    int width = 0;

    for (enum total_key key = 0; key < TOTAL_KEY_COUNT; key++)
        if (keys->shown[key])
            width += fprintf(out, "%-*s%s", widths[key], values[key],
                             is_number(key) && keys->wanted[key] ? "" : " ");
    return width;
}

void totals_print(FILE *out, const struct totals *totals, const struct total_keys *keys)
{
    int widths[TOTAL_KEY_COUNT];

    for (enum total_key key = 0; key < TOTAL_KEY_COUNT; key++) {
        widths[key] = is_number(key) ? NUMBER_WIDTH : (int)strlen(headers[key]);
        if (keys->wanted[key] && key != BY_QUEUE)
            widths[key] = (int)larger_of(widths[key], (int64_t)strlen(keys->wanted[key]));
        list_each(total, totals)
            widths[key] = (int)larger_of(widths[key], (int64_t)strlen(total->values[key]));
    }
    int width = print_keys(out, keys, widths, headers);
    if (!width)
        fputs("Total System Usage\n", out);
    width += fprintf(out, "%13s %13s %13s %13s %18s %18s %18s", "WALLCLOCK", "UTIME", "STIME", "CPU",
                     "MEMORY", "IO", "IOW");
    fputc('\n', out);
    sge_print_rule(out, '=', width);
    if (!list_any(total, totals, total->used.wallclock > 0))
        return;
    list_each(total, totals) {
        const struct sge_consumption *used = &total->used;
        print_keys(out, keys, widths, total->values);
        fprintf(out, "%13.0f %13.3f %13.3f %13.3f %18.3f %18.3f %18.3f\n", used->wallclock, used->user,
                used->system, used->cpu, used->memory, used->io, used->io_wait);
    }
}
