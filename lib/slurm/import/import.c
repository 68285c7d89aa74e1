/* Writes the site file: nodes, partitions, QoS, accounts and settings, in that order. */
#include <string.h>

#include "base/hostlist.h"
#include "base/list_search.h"
#include "site/lines.h"
#include "site/settings.h"
#include "slurm/import/listings.h"

/* As slurm.conf has it: "30 sec" is 30, and "slurm(64030)" is slurm. */
static const char *written_value(const char *name, const char *value)
{
    size_t digits = strspn(value, "0123456789");

    if (digits && value[digits] == ' ')
        return text_slice(value, digits);
    return text_ends_with(text_lower(name), "user") ? text_slice(value, strcspn(value, "(")) : value;
}

/* In a site that says nothing these are on, and in a cluster they are off. */
static const struct setting switched_off[] = {
    {"AccountingStorageType", NO_ACCOUNTING},
    {"AccountingStorageEnforce", "none"},
    {"JobAcctGatherType", NO_GATHERING},
};

/* NULL unless the listing shows that key as switched off. */
static const char *value_if_off(const struct listings *listings, const char *name)
{
    const struct setting *row = table_find(each, switched_off, text_equal_nocase(each->name, name));
    const char *value = listed_value(&listings->config, name);

    return row && settings_get(&listings->config, name) && (!value || text_ends_with(value, "none"))
               ? row->value
               : NULL;
}

static void import_settings(struct import *import, const struct listings *listings)
{
    struct site trial = blank_site;
    struct strings written = {0};

    list_each(setting, &listings->config) {
        /* Some settings have a numbered line for each value, as in Prolog[0]. The first stands. */
        const char *name = text_slice(setting->name, strcspn(setting->name, "["));
        /* Facts about the running controller are in capitals, as SLURM_VERSION is. */
        if (strchr(name, '_') || text_after_nocase(name, "Mock") || strings_contain_nocase(&written, name))
            continue;
        struct import_line line = {import, setting_keys, &trial};
        struct setting field = {name, written_value(name, setting->value)};
        list_add(&written, name);
        if (value_if_off(listings, name))
            line_add(&line.text, name, value_if_off(listings, name));
        else
            listed_add_all(&line, &(struct settings){&field, 1, 1}, "");
        import_line_end(&line);
    }
}

/* The listings do not say where they were made. A host that the default partition takes jobs from stands in.
 */
static void import_login_host(struct import *import, const struct listings *listings)
{
    const struct listed *usual = list_find(each, &listings->partitions,
                                           text_equal_nocase(listed_value(&each->fields, "Default"), "YES"));
    const char *allowed = listed_value(&(usual ? usual : listings->partitions.items)->fields, "AllocNodes");
    struct strings hosts = {0};

    if (!allowed || text_equal_nocase(allowed, "ALL") || !hostlist_expand(allowed, &hosts, NULL) ||
        !hosts.count)
        return;
    import_add_setting(import, "MockLoginHost", hosts.items[0]);
    import_lose(import, NULL, "your login host: for AllocNodes it is %s, unless you change MockLoginHost",
                hosts.items[0]);
}

static const char *check_listings(const struct listings *listings)
{
    const char *cluster = listed_value(&listings->config, "ClusterName");
    const char *missing = !cluster                      ? "show config"
                          : !listings->nodes.count      ? "-a show nodes"
                          : !listings->partitions.count ? "-a show partitions"
                                                        : NULL;

    if (missing)
        return text_format("the output of 'scontrol %s' is missing", missing);
    if (listings->dumped_cluster && !text_equal_nocase(listings->dumped_cluster, cluster))
        return text_format("the dump is of the cluster %s, and the other listings are of %s",
                           listings->dumped_cluster, cluster);
    return NULL;
}

const char *slurm_import(struct import *import)
{
    struct listings listings = {0};
    const char *error = NULL;

    for (size_t index = 0; !error && index < import->files.count; index++)
        error = listings_read(&listings, import, &import->files.items[index]);
    error = error ? error : check_listings(&listings);
    import_title(import, "Nodes");
    error = error ? error : import_nodes(import, &listings);
    import_title(import, "Partitions");
    error = error ? error : import_partitions(import, &listings);
    if (!error && !value_if_off(&listings, "AccountingStorageType"))
        error = import_accounting(import, &listings);
    if (error)
        return error;
    import_title(import, "Settings");
    import_login_host(import, &listings);
    import_settings(import, &listings);
    import_lose(import, NULL,
                "reservations, and the jobs and usage of the day, so that every budget is unspent");
    import->scheduler = text_format(
        "Slurm %s", text_or(listed_value(&listings.config, "SLURM_VERSION"), "of an unknown release"));
    return NULL;
}
