#include "slurm/import/import.h"

#include <string.h>

#include "site/file.h"
#include "site/settings.h"
#include "slurm/import/parts.h"

void import_write(struct import *import, const struct import_line *line)
{
    if (line->text.length)
        buf_format(&import->text, "%s\n", buf_text(&line->text));
}

/* ---- Cluster-wide settings ---- */

/* Facts about the running controller are in capitals, as SLURM_VERSION is. */
static bool is_setting(const char *name)
{
    return !strchr(name, '_') && !text_after_nocase(name, "Mock");
}

/* As slurm.conf has it: "30 sec" is 30, and "slurm(64030)" is slurm. */
static const char *written_value(const char *name, const char *value)
{
    size_t digits = strspn(value, "0123456789");

    if (digits && value[digits] == ' ')
        return text_slice(value, digits);
    return text_ends_with(text_lower(name), "user") ? text_slice(value, strcspn(value, "(")) : value;
}

/* Some settings have a numbered line for each value, as in Prolog[0]. The first stands. */
static struct settings written_settings(const struct settings *config)
{
    struct settings written = {0};

    list_each(setting, config) {
        const char *name = text_slice(setting->name, strcspn(setting->name, "["));
        if (is_setting(name) && !settings_get(&written, name))
            list_add(&written, (struct setting){name, written_value(name, setting->value)});
    }
    return written;
}

static const char *import_settings(struct import *import)
{
    struct settings written = written_settings(&import->listings->config);
    struct site trial = blank_site;

    list_each(setting, &written) {
        struct import_line line = {setting_keys, &trial, NULL, &import->losses};
        import_line_add_all(&line, &(struct settings){setting, 1, 1}, "");
        import_write(import, &line);
    }
    if (trial.enforce.limits && import->listings->qos.count == 0)
        losses_add(&import->losses, NULL, "QoS and their limits: import 'sacctmgr -P show qos' too");
    return NULL;
}

/* ---- The whole file ---- */

static const char *missing_listing(const struct listings *listings)
{
    if (!listed_value(&listings->config, "ClusterName"))
        return "config";
    if (listings->nodes.count == 0)
        return "nodes";
    return listings->partitions.count == 0 ? "partitions" : NULL;
}

static const struct part {
    const char *title;
    const char *(*write)(struct import *import);
} parts[] = {
    {"Nodes", import_nodes},       {"Partitions", import_partitions}, {"QoS", import_qos},
    {"Accounts", import_accounts}, {"Settings", import_settings},
};

static const char *with_head(const struct listings *listings, const struct strings *losses, const char *body)
{
    struct buf text = {0};

    buf_format(&text, "# Imported from Slurm %s. Not carried over:\n",
               text_or(listed_value(&listings->config, "SLURM_VERSION"), "of an unknown release"));
    list_each(loss, losses)
        buf_format(&text, "# - %s\n", *loss);
    buf_format(&text, "MockSimulate=yes\n%s", body);
    return buf_text(&text);
}

const char *import_site(const struct listings *listings, struct strings *losses, const char **error)
{
    struct import import = {.listings = listings};
    const char *missing = missing_listing(listings);

    *error = missing ? text_format("the output of 'scontrol show %s' is missing", missing) : NULL;
    for (const struct part *part = parts; !*error && part < parts + COUNT_OF(parts); part++) {
        buf_format(&import.text, "\n# %s\n", part->title);
        *error = part->write(&import);
    }
    if (*error)
        return NULL;
    losses_add(&import.losses, NULL, "reservations, and the jobs and usage of the day");
    list_each(stray, &listings->strays)
        losses_add(&import.losses, NULL, text_format("lines of no listing, from %s", *stray));
    *losses = losses_lines(&import.losses);
    const char *text = with_head(listings, losses, buf_text(&import.text));
    const char *mistake = site_mistake(text);
    *error = mistake ? text_format("these listings make no valid site: %s", mistake) : NULL;
    return mistake ? NULL : text;
}
