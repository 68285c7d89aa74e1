#include "slurm/text/tres.h"

#include <string.h>

#include "base/list_search.h"
#include "engine/scheduler/nodes/demand.h"
#include "engine/scheduler/nodes/occupancy.h"

const char *slurm_memory_text(int64_t megabytes, const struct size_style *style)
{
    return size_text((double)megabytes, UNIT_MEGA, style);
}

static const char *const gpu_measures[] = {"gres/gpumem", "gres/gpuutil"};

/* What the site adds, in lower case and by name. */
static struct strings site_tres_names(const struct site *site)
{
    struct strings names = {0};

    list_each(name, &site->tracked_tres)
        if (strchr(*name, '/') && !text_equal_nocase(*name, "fs/disk"))
            list_add(&names, text_lower(*name));
    if (strings_contain(&names, "gres/gpu"))
        for (size_t i = 0; i < COUNT_OF(gpu_measures); i++)
            list_add(&names, gpu_measures[i]);
    strings_sort_unique(&names);
    return names;
}

struct tres_entries slurm_accounted_tres(const struct site *site, const struct tres *tres)
{
    static const char *const built_in[] = {"cpu",     "mem",     "energy", "node",
                                           "billing", "fs/disk", "vmem",   "pages"};
    const int64_t counts[COUNT_OF(built_in)] = {tres->cpus, tres->memory, 0, tres->nodes, tres->billing};
    enum { FIRST_SITE_ID = 1001 };
    struct tres_entries entries = {0};
    struct strings names = site_tres_names(site);

    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        list_add(&entries, (struct tres_entry){built_in[i], (int64_t)i + 1, counts[i]});
    list_each(name, &names) {
        const struct amount *held = list_find(each, &tres->other, text_equal(each->name, *name));
        int64_t count = tres->gpus && text_equal(*name, "gres/gpu") ? tres->gpus : held ? held->count : 0;
        list_add(&entries, (struct tres_entry){*name, FIRST_SITE_ID + (name - names.items), count,
                                               held && !count && text_after(*name, "gres/")});
    }
    return entries;
}

struct tres_entries slurm_tres_entries(const struct site *site, const struct tres *tres)
{
    struct tres_entries entries = slurm_accounted_tres(site, tres);

    for (size_t i = entries.count; i-- > 0;)
        if (table_find(measure, gpu_measures, *measure == entries.items[i].name))
            list_remove(&entries, i);
    return entries;
}

/* As whole texts, so "gres/gpu:t4=1" comes before "gres/gpu=1". */
static int compare_names(const void *left, const void *right)
{
    const char *one = ((const struct tres_entry *)left)->name,
               *other = ((const struct tres_entry *)right)->name;

    while (*one && *one == *other)
        one++, other++;
    return order_of(*one ? *one : '=', *other ? *other : '=');
}

static const char *entries_text(const struct tres_entries *entries, const struct size_style *style)
{
    struct buf text = {0};

    list_each(entry, entries) {
        if (!entry->count && !entry->is_unconsumed)
            continue;
        buf_separate(&text, ",");
        buf_format(&text, "%s=", entry->name);
        if (text_equal(entry->name, "mem"))
            buf_add(&text, slurm_memory_text(entry->count, style));
        else
            buf_add_number(&text, entry->count);
    }
    return buf_text(&text);
}

const char *slurm_tres_text(const struct site *site, const struct tres *tres, const struct size_style *style)
{
    struct tres_entries entries = slurm_tres_entries(site, tres);

    return entries_text(&entries, style);
}

const char *slurm_tres_sorted_text(const struct site *site, const struct tres *tres,
                                   const struct size_style *style)
{
    struct tres_entries entries = slurm_tres_entries(site, tres);

    list_sort(&entries, compare_names);
    return entries_text(&entries, style);
}

struct tres slurm_nodes_tres(const struct site *site, const struct numbers *nodes,
                             const struct partition *partition)
{
    struct tres tres = {.nodes = (int64_t)nodes->count};

    list_each(index, nodes) {
        const struct hardware *hardware = site->nodes.items[*index].hardware;
        tres.cpus += hardware->cpus - hardware->kept.cpus;
        tres.memory += hardware->memory;
        tres.gpus += hardware->gpus;
        list_each(gres, &hardware->gres) {
            if (!text_equal(gres->name, "gpu"))
                amounts_add(&tres.other, gres_tres_name(gres->name, NULL), gres->count);
            /* Here Slurm does not lower a type, so it overlooks one with a capital. */
            if (gres->type)
                amounts_add(&tres.other, text_format("%s:%s", gres_tres_name(gres->name, NULL), gres->type),
                            gres->count);
        }
    }
    tres.billing = partition ? tres_billing(site, partition, &tres) : tres.cpus;
    return tres;
}

struct tres slurm_partition_tres(const struct site *site, const struct partition *partition)
{
    struct tres tres = slurm_nodes_tres(site, &partition->nodes, partition);

    list_each(license, &site->licenses)
        amounts_add(&tres.other, text_lower(text_format("license/%s", license->name)), license->count);
    return tres;
}

struct tres slurm_node_use(const struct hardware *hardware, const struct node_load *load)
{
    struct tres used = {.cpus = load->cpus, .memory = load->memory, .gpus = load->gpus};

    list_each(amount, &load->other)
        if (amount->count)
            list_add(&used.other, *amount);
    gres_count_gpu_types(hardware, load->gpu_mask, &used.other);
    return used;
}

struct tres slurm_node_offer(const struct site *site, int64_t index, struct strings *partitions)
{
    const struct numbers only = {&index, 1};
    struct tres tres = slurm_nodes_tres(site, &only, NULL);

    tres.nodes = tres.billing = 0;
    list_each(partition, &site->partitions)
        list_each(member, &partition->nodes)
            if (*member == index) {
                list_add(partitions, partition->name);
                tres.billing = larger_of(tres.billing, slurm_nodes_tres(site, &only, partition).billing);
            }
    if (!partitions->count)
        tres.billing = tres.cpus;
    return tres;
}
