#include "slurm/text/tres.h"

#include <string.h>

#include "engine/scheduler/nodes/demand.h"
#include "engine/scheduler/nodes/occupancy.h"
#include "slurm/text/names.h"

const char *slurm_memory_text(int64_t megabytes, const struct size_style *style)
{
    return size_text((double)megabytes, UNIT_MEGA, style);
}

struct tres_entries slurm_tres_entries(const struct site *site, const struct tres *tres)
{
    static const char *const built_in[] = {"cpu",     "mem",     "energy", "node",
                                           "billing", "fs/disk", "vmem",   "pages"};
    const int64_t counts[COUNT_OF(built_in)] = {tres->cpus, tres->memory, 0, tres->nodes, tres->billing};
    enum { FIRST_SITE_ID = 1001 };
    struct tres_entries entries = {0};
    int64_t id = FIRST_SITE_ID;

    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        list_add(&entries, (struct tres_entry){built_in[i], (int64_t)i + 1, counts[i]});
    list_each(name, &site->tracked_tres) {
        if (!strchr(*name, '/') || text_equal_nocase(*name, "fs/disk"))
            continue;
        int64_t count = text_equal_nocase(*name, "gres/gpu") ? tres->gpus : amounts_get(&tres->other, *name);
        list_add(&entries, (struct tres_entry){*name, id++, count});
    }
    return entries;
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const struct tres_entry *)one)->name, ((const struct tres_entry *)other)->name);
}

static const char *entries_text(const struct tres_entries *entries, const struct size_style *style)
{
    struct buf text = {0};

    list_each(entry, entries) {
        if (!entry->count)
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
                amounts_add(&tres.other, text_format("gres/%s", gres->name), gres->count);
            if (gres->type)
                amounts_add(&tres.other, text_format("gres/%s:%s", gres->name, gres->type), gres->count);
        }
    }
    tres.billing = partition ? tres_billing(site, partition, &tres) : tres.cpus;
    return tres;
}

static void add_gres(struct buf *text, const struct gres *gres, const char *type, int64_t count)
{
    buf_separate(text, ",");
    buf_add(text, gres->name);
    if (type)
        buf_format(text, ":%s", type);
    buf_format(text, ":%lld", (long long)count);
}

const char *slurm_node_gres_text(const struct hardware *hardware)
{
    struct buf text = {0};

    list_each(gres, &hardware->gres)
        add_gres(&text, gres, gres->type, gres->count);
    return text.length ? buf_text(&text) : NULL;
}

struct numbers gpu_indexes(int64_t mask, int64_t first, int64_t count)
{
    enum { MASK_BITS = 64 };
    struct numbers indexes = {0};

    for (int64_t index = first; index < first + count && index < MASK_BITS; index++)
        if ((uint64_t)mask >> index & 1)
            list_add(&indexes, index);
    return indexes;
}

const char *slurm_node_gres_used_text(const struct hardware *hardware, const struct node_load *load)
{
    struct buf text = {0};
    int64_t first_gpu = 0;

    list_each(gres, &hardware->gres) {
        if (!text_equal(gres->name, "gpu")) {
            add_gres(&text, gres, gres->type, amounts_get(&load->other, text_format("gres/%s", gres->name)));
            continue;
        }
        struct numbers used = gpu_indexes(load->gpu_mask, first_gpu, gres->count);
        struct ranges indexes = ranges_from(&used);
        add_gres(&text, gres, text_or(gres->type, "(null)"), (int64_t)used.count);
        buf_format(&text, "(IDX:%s)", used.count ? slurm_ranges_text(&indexes) : "N/A");
        first_gpu += gres->count;
    }
    return text.length ? buf_text(&text) : NULL;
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
