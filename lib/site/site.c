#include "site/site.h"

#include <string.h>

#include "base/hostlist.h"

int64_t site_node_index(const struct site *site, const char *name)
{
    size_t low = 0, high = site->nodes.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = hostlist_compare(name, site->nodes.items[middle].name);
        if (order == 0)
            return (int64_t)middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return -1;
}

const struct partition *site_partition(const struct site *site, const char *name)
{
    list_each(partition, &site->partitions)
        if (text_equal(partition->name, name))
            return partition;
    return NULL;
}

const struct partition *site_default_partition(const struct site *site)
{
    list_each(partition, &site->partitions)
        if (partition->is_default)
            return partition;
    return NULL;
}

const struct qos *site_qos(const struct site *site, const char *name)
{
    list_each(qos, &site->qos)
        if (text_equal_nocase(qos->name, name))
            return qos;
    return NULL;
}

bool site_is_pattern(const char *name)
{
    return name && strpbrk(name, "*?[");
}

enum fit { FIT_NONE, FIT_PATTERN, FIT_EXACT };

static enum fit fit_of(const char *name, const char *written)
{
    if (text_equal(name, written))
        return FIT_EXACT;
    return name && site_is_pattern(written) && text_matches(name, written) ? FIT_PATTERN : FIT_NONE;
}

const struct user *site_user(const struct site *site, const char *name)
{
    const struct user *best = NULL;

    list_each(user, &site->users) {
        enum fit fit = fit_of(name, user->name);
        if (fit == FIT_EXACT)
            return user;
        if (fit == FIT_PATTERN && !best)
            best = user;
    }
    return best;
}

const struct association *site_association(const struct site *site, const char *account, const char *user)
{
    const struct association *best = NULL;
    int best_score = 0;

    list_each(association, &site->associations) {
        enum fit by_user = fit_of(user, association->user);
        if (by_user == FIT_NONE)
            continue;
        enum fit by_account = text_equal_nocase(account, association->account)
                                  ? FIT_EXACT
                                  : fit_of(account, association->account);
        int score = 4 * (int)by_user + 2 * (int)by_account + !association->partition;
        if (by_account != FIT_NONE && score > best_score) {
            best = association;
            best_score = score;
        }
    }
    return best;
}

const struct reservation *site_reservation(const struct site *site, const char *name)
{
    list_each(reservation, &site->reservations)
        if (text_equal(reservation->name, name))
            return reservation;
    return NULL;
}

const struct parallel_env *site_parallel_env(const struct site *site, const char *name)
{
    list_each(environment, &site->parallel_envs)
        if (text_equal(environment->name, name))
            return environment;
    return NULL;
}

bool site_qos_is_inherited(const struct strings *own)
{
    return !own->count || strchr("+-", *own->items[0]);
}

struct strings site_effective_qos(const struct strings *own, const struct strings *inherited)
{
    struct strings names = {0};

    if (!own->count || !site_qos_is_inherited(own))
        return own->count ? *own : *inherited;
    list_each(name, inherited)
        if (!strings_contain_nocase(own, text_format("-%s", *name)))
            list_add(&names, *name);
    list_each(amendment, own)
        if (**amendment == '+' && !strings_contain_nocase(&names, *amendment + 1))
            list_add(&names, *amendment + 1);
    return names;
}

static struct setting *find_setting(const struct settings *settings, const char *name)
{
    list_each(setting, settings)
        if (text_equal_nocase(setting->name, name))
            return setting;
    return NULL;
}

const char *settings_get(const struct settings *settings, const char *name)
{
    const struct setting *setting = find_setting(settings, name);
    return setting ? setting->value : NULL;
}

void settings_set(struct settings *settings, const char *name, const char *value)
{
    struct setting *setting = find_setting(settings, name);
    if (setting)
        setting->value = value;
    else
        list_add(settings, (struct setting){name, value});
}

void settings_unset(struct settings *settings, const char *name)
{
    const struct setting *setting = find_setting(settings, name);
    if (setting)
        list_remove(settings, (size_t)(setting - settings->items));
}

const char *settings_join(const struct settings *settings, const char *separator)
{
    struct buf out = {0};
    list_each(setting, settings) {
        buf_separate(&out, separator);
        buf_format(&out, "%s=%s", setting->name, setting->value);
    }
    return buf_text(&out);
}

static struct amount *find_amount(const struct amounts *amounts, const char *name)
{
    list_each(amount, amounts)
        if (text_equal(amount->name, name))
            return amount;
    return NULL;
}

int64_t amounts_get(const struct amounts *amounts, const char *name)
{
    const struct amount *amount = find_amount(amounts, name);
    return amount ? amount->count : 0;
}

void amounts_add(struct amounts *amounts, const char *name, int64_t count)
{
    struct amount *amount = find_amount(amounts, name);
    if (amount)
        amount->count = sum_of(amount->count, count);
    else
        list_add(amounts, (struct amount){name, count});
}
