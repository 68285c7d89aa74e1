#include "slurm/text/gres.h"

#include <inttypes.h>

#include "base/list_search.h"

/* ---- Kinds: each name and type once ---- */

static void add_kind(struct gres_list *kinds, struct gres gres)
{
    struct gres *known =
        list_find(kind, kinds, text_equal(kind->name, gres.name) && text_equal(kind->type, gres.type));

    if (known)
        known->count = sum_of(known->count, gres.count);
    else
        list_add(kinds, gres);
}

/* Parts of GPUs take the types of those. */
static void add_kinds_named(struct gres_list *kinds, const struct hardware *hardware, const char *name)
{
    bool is_shared = gres_is_shared(hardware, name);
    int64_t gpu = 0;

    if (list_any(kind, kinds, text_equal(kind->name, name)))
        return;
    list_each(gres, &hardware->gres) {
        if (!is_shared && text_equal(gres->name, name))
            add_kind(kinds, *gres);
        for (int64_t i = 0; is_shared && text_equal(gres->name, "gpu") && i < gres->count; i++) {
            int64_t count = gres_on_gpu(hardware, name, gpu++);
            if (count || !gres_is_shared_by_type(hardware, name))
                add_kind(kinds, (struct gres){name, gres->type, count});
        }
    }
}

/* In the order of GresTypes. */
static struct gres_list kinds_of_node(const struct site *site, const struct hardware *hardware)
{
    struct gres_list kinds = {0};

    if (hardware->gres.count > 1)
        list_each(name, &site->gres_types)
            add_kinds_named(&kinds, hardware, *name);
    list_each(gres, &hardware->gres)
        add_kinds_named(&kinds, hardware, gres->name);
    return kinds;
}

static const char *devices_text(int64_t mask)
{
    struct numbers indexes = {0};

    for (int64_t index = 0; index < MAX_DEVICES; index++)
        if (mask >> index & 1)
            list_add(&indexes, index);
    return numbers_fold(&indexes);
}

/* "3/4,0/4": what is held of each of the `shown` GPUs, counting only those in `gpus`. Adds it up in `total`.
 */
static const char *parts_text(const struct hardware *hardware, const char *name, int64_t gpus, int64_t shown,
                              const struct device_uses *uses, int64_t *total)
{
    struct buf text = {0};

    for (int64_t gpu = 0; gpu < hardware->gpus; gpu++) {
        int64_t held = gpus >> gpu & 1 ? device_uses_get(uses, name, gpu) : 0;
        if (!(shown >> gpu & 1))
            continue;
        *total += held;
        buf_separate(&text, ",");
        buf_format(&text, "%" PRId64 "/%" PRId64, held, gres_on_gpu(hardware, name, gpu));
    }
    return buf_text(&text);
}

/* Of a kind that has no type, those that have none. */
static int64_t devices_of(const struct hardware *hardware, const char *name, const char *type)
{
    int64_t mask = gres_devices(hardware, name, type);

    list_each(gres, &hardware->gres)
        if (!type && gres->type && text_equal(gres->name, name))
            mask &= ~gres_devices(hardware, name, gres->type);
    return mask;
}

static int64_t devices_held(const struct hardware *hardware, const struct gres *kind, int64_t gpu_mask,
                            const struct device_uses *uses)
{
    int64_t held = device_uses_mask(uses, kind->name) | (text_equal(kind->name, "gpu") ? gpu_mask : 0);
    return held & devices_of(hardware, kind->name, kind->type);
}

/* ---- Nodes ---- */

static const char *configured_text(const struct hardware *hardware, const struct gres *kind)
{
    const struct gres_setup *setup =
        gres_setup_of(hardware, gres_is_shared(hardware, kind->name) ? "gpu" : kind->name, kind->type);

    return text_format("%s%s:%s%s", gres_label(kind->name, kind->type), kind->no_consume ? ":no_consume" : "",
                       gres_count_text(kind->count),
                       setup && setup->sockets.count ? text_format("(S:%s)", numbers_fold(&setup->sockets))
                                                     : "");
}

const char *slurm_gres_text(const struct site *site, const struct hardware *hardware)
{
    struct gres_list kinds = kinds_of_node(site, hardware);

    return list_join(kind, &kinds, ",", configured_text(hardware, kind));
}

/* The controller tells devices apart only if it has cause to. */
static bool shows_indexes(const struct hardware *hardware, const struct gres *kind)
{
    return gres_has_devices(hardware, kind->name) && !kind->no_consume &&
           (kind->type || gres_flags_of(hardware, kind->name) & GRES_LOCATED ||
            (text_equal(kind->name, "gpu") &&
             list_any(gres, &hardware->gres, gres_name_is_shared(gres->name))));
}

static const char *used_text(const struct hardware *hardware, const struct gres *kind,
                             const struct node_load *load)
{
    const char *label = gres_label(kind->name, text_or(kind->type, "(null)"));
    int64_t count = 0;

    if (gres_is_shared(hardware, kind->name)) {
        const char *parts = parts_text(hardware, kind->name, INT64_MAX,
                                       devices_of(hardware, "gpu", kind->type), &load->devices, &count);
        return text_format("%s:%" PRId64 "(%s)", label, count, parts);
    }
    int64_t held = devices_held(hardware, kind, load->gpu_mask, &load->devices);
    if (shows_indexes(hardware, kind))
        return text_format("%s:%" PRId64 "(IDX:%s)", label, gpus_count(held),
                           held ? devices_text(held) : "N/A");
    count = held && !kind->no_consume ? gpus_count(held)
                                      : amounts_get(&load->other, gres_tres_name(kind->name, kind->type));
    return text_format("%s:%" PRId64, gres_label(kind->name, kind->type), count);
}

const char *slurm_gres_used_text(const struct site *site, const struct hardware *hardware,
                                 const struct node_load *load)
{
    struct gres_list kinds = kinds_of_node(site, hardware);

    return list_join(kind, &kinds, ",", used_text(hardware, kind, load));
}

/* ---- Jobs ---- */

static int64_t count_held(const struct hardware *hardware, const struct gres *kind, const struct share *share)
{
    if (text_equal(kind->name, "gpu"))
        return gpus_count(share->gpu_mask & devices_of(hardware, "gpu", kind->type));
    if (!kind->type || !gres_is_shared(hardware, kind->name))
        return amounts_get(&share->other, gres_tres_name(kind->name, kind->type));
    int64_t count = 0;
    parts_text(hardware, kind->name, devices_of(hardware, "gpu", kind->type), INT64_MAX, &share->devices,
               &count);
    return count;
}

/* In the order that it asked, with every type of the node for a request that names none. */
static struct gres_list kinds_of_share(const struct site *site, const struct job *job,
                                       const struct share *share)
{
    const struct hardware *hardware = site->nodes.items[share->node].hardware;
    struct gres_list offered = kinds_of_node(site, hardware), kinds = {0};

    list_each(kind, &offered)
        if (gres_is_shared(hardware, kind->name) && !gres_is_shared_by_type(hardware, kind->name))
            kind->type = NULL;
    list_each(asked, &job->request.gres)
        list_each(kind, &offered)
            if (!job->allocation.whole_nodes &&
                gres_is_of_kind(kind, asked->name,
                                gres_name_is_shared(asked->name) && !kind->type ? NULL : asked->type))
                add_kind(&kinds, *kind);
    list_each(kind, &offered)
        if (count_held(hardware, kind, share) || gres_is_among(&share->other, kind->name, kind->type))
            add_kind(&kinds, *kind);
    list_each(kind, &kinds)
        kind->count = count_held(hardware, kind, share);
    return kinds;
}

const char *slurm_share_gres_text(const struct site *site, const struct job *job, const struct share *share)
{
    const struct hardware *hardware = site->nodes.items[share->node].hardware;
    struct gres_list kinds = kinds_of_share(site, job, share);
    struct strings texts = {0};

    if (!job_holds_resources(job))
        return NULL;
    list_each(kind, &kinds) {
        const char *label = gres_label(kind->name, kind->type);
        if (gres_is_shared(hardware, kind->name))
            list_add(&texts,
                     text_format("%s:%" PRId64 "(%s)", label, kind->count,
                                 parts_text(hardware, kind->name, gres_devices(hardware, "gpu", kind->type),
                                            INT64_MAX, &share->devices, &(int64_t){0})));
        else if (gres_has_devices(hardware, kind->name))
            list_add(&texts, text_format("%s:%" PRId64 "(IDX:%s)", label, kind->count,
                                         devices_text(devices_held(hardware, kind, share->gpu_mask,
                                                                   &share->devices))));
        else if (gres_is_among(&share->other, kind->name, kind->type))
            list_add(&texts, text_format("%s(CNT:%" PRId64 ")", label, kind->count));
    }
    return texts.count ? strings_join(&texts, ",") : NULL;
}

const char *slurm_job_gres_text(const struct site *site, const struct job *job)
{
    struct gres_list all = {0};

    list_each(share, &job->allocation.shares) {
        struct gres_list kinds = kinds_of_share(site, job, share);
        list_each(kind, &kinds)
            add_kind(&all, *kind);
    }
    return list_join(kind, &all, ",",
                     text_format("%s:%" PRId64, gres_label(kind->name, kind->type), kind->count));
}
