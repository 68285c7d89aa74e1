#include "site/implied.h"

#include <inttypes.h>
#include <string.h>

#include "base/list_search.h"
#include "site/account_rows.h"
#include "site/lines.h"
#include "site/nodes.h"
#include "site/settings.h"

/* ---- Accounting ---- */

static bool is_slurms(const struct written_line *line)
{
    if (!line->kind)
        return !line->is_builtin && !text_after(line->words.items[0].name, "Mock");
    return line->kind == &node_line || line->kind == &node_set_line || line->kind == &partition_line;
}

static bool names_controller(const struct written_line *line)
{
    return !line->kind && text_is_among(line->words.items[0].name, "SlurmctldHost ControlMachine");
}

static bool is_real_slurm_conf(const struct site_source *source)
{
    return list_any(line, source, !line->is_override && names_controller(line)) &&
           !list_any(line, source, !line->is_override && !is_slurms(line));
}

static bool is_about_accounts(const struct written_line *line)
{
    return line->kind == &qos_line || line->kind == &association_line || line->kind == &user_line;
}

bool gives_limit(const struct written_line *line, const struct setting *word)
{
    const struct line_kind *kind = line->kind == &qos_line ? &qos_line : &association_line;
    const struct key_row *row = is_about_accounts(line) ? key_find(kind->keys, word->name) : NULL;

    return row && (row->type == &key_limit || row->type == &key_limit_of_one) &&
           !key_says_unlimited(word->value);
}

const struct written_line *first_limit_line(const struct site_source *source)
{
    return list_find(line, source, list_any(word, &line->words, gives_limit(line, word)));
}

bool site_lists_users(const struct site_source *source)
{
    return list_any(line, source, is_about_accounts(line) && settings_get(&line->words, "User"));
}

static bool restricts_qos(const struct written_line *line)
{
    return is_about_accounts(line) && line->kind != &qos_line && settings_get(&line->words, "QOS");
}

static void imply_enforcement(struct site *site, struct site_source *source)
{
    bool has_limits = first_limit_line(source), has_qos_lists = list_any(line, source, restricts_qos(line));

    if (source_setting(source, "AccountingStorageEnforce") || (!has_limits && !has_qos_lists))
        return;
    source->implies_enforcement = true;
    site_set_setting(site, "AccountingStorageEnforce",
                     text_format("associations,limits%s", has_qos_lists ? ",qos" : ""));
    if (!site_lists_users(source) && !source_setting(source, "MockAnyUser"))
        site_set_setting(site, "MockAnyUser", "yes");
}

void imply_settings(struct site *site, struct site_source *source)
{
    bool is_real = is_real_slurm_conf(source);

    source->implies_no_gathering = is_real && !source_setting(source, "JobAcctGatherType");
    if (source->implies_no_gathering)
        site_set_setting(site, "JobAcctGatherType", NO_GATHERING);
    source->implies_no_accounting = is_real && !source_setting(source, "AccountingStorageType");
    if (source->implies_no_accounting)
        site_set_setting(site, "AccountingStorageType", NO_ACCOUNTING);
    if (is_real && !source_setting(source, "AccountingStorageEnforce"))
        site_set_setting(site, "AccountingStorageEnforce", "none");
    if (site->keeps_accounts)
        imply_enforcement(site, source);
}

/* ---- Dynamic nodes ---- */

enum { NODES_OF_A_KIND = 2 };

#define SUPPLIED_HARDWARE "CPUs=4 RealMemory=8000"

/* Two for each feature that a node set selects by, or two plain ones. They are c1, c2 and so on, or g1 and g2
 * where the feature speaks of GPUs. */
struct strings implied_nodes(const struct site *site)
{
    struct strings features = {0}, lines = {0};
    int64_t room = 0, plain = 0, with_gpus = 0;

    key_read_count(text_or(settings_get(&site->settings, "MaxNodeCount"), ""), &room);
    list_each(set, &site->node_sets)
        if (set->feature)
            strings_add_once(&features, set->feature);
    if (features.count == 0)
        list_add(&features, "");
    int64_t each = larger_of(smaller_of(NODES_OF_A_KIND, room / (int64_t)features.count), 1);
    for (size_t index = 0; index < features.count && plain + with_gpus < room; index++) {
        const char *feature = features.items[index];
        bool has_gpu = strcasestr(feature, "gpu") && strings_contain(&site->gres_types, "gpu");
        int64_t first = (has_gpu ? with_gpus : plain) + 1, last = first + each - 1;
        struct buf line = {0};
        *(has_gpu ? &with_gpus : &plain) = last;
        buf_format(&line, "NodeName=%c%s " SUPPLIED_HARDWARE "%s", has_gpu ? 'g' : 'c',
                   each == 1 ? text_of_number(first) : text_format("[%" PRId64 "-%" PRId64 "]", first, last),
                   has_gpu ? " Gres=gpu:1" : "");
        if (*feature)
            line_add(&line, "Features", feature);
        list_add(&lines, buf_text(&line));
    }
    return lines;
}
