#include "slurm/job/step_gres.h"

#include "base/list_search.h"

static bool is_gpu(const struct gres_request *gres)
{
    return text_equal(gres->name, "gpu");
}

/* Shards lose their type once they are granted, so no step can ask for them by it. */
bool step_gres_is_held(const struct hardware *hardware, const struct share *held,
                       const struct gres_request *wanted)
{
    if (is_gpu(wanted) && held->gpu_mask & gres_devices(hardware, "gpu", wanted->type))
        return true;
    return gres_total(hardware, wanted->name, wanted->type) &&
           gres_is_among(&held->other, wanted->name, wanted->type);
}

bool step_gres_gpus_are_unconsumed(const struct job *job)
{
    return !job->allocation.tres.gpus &&
           list_any(share, &job->allocation.shares, device_uses_mask(&share->devices, "gpu"));
}

/* ---- GPUs ---- */

int64_t step_gres_gpus(const struct step_gres *step, int64_t mask)
{
    int64_t wanted = 0;

    list_each(gres, &step->asked->gres)
        if (is_gpu(gres))
            wanted |= gres->type ? gres_devices(step->hardware, "gpu", gres->type) : mask;
    return list_any(gres, &step->asked->gres, is_gpu(gres)) ? mask & wanted : mask;
}

static int64_t count_for(const struct gres_request *gres, int64_t tasks)
{
    return gres->basis == GRES_PER_TASK ? product_of(gres->count, tasks) : gres->count;
}

static void pick_more(int64_t *picked, int64_t among, int64_t most, int64_t count)
{
    *picked |= gpus_take(among & ~*picked, 0, smaller_of(most, count - gpus_count(*picked)));
}

/* Each type gets its own count. What has no type follows the order in which the job named its types. */
int64_t step_gres_pick_gpus(const struct step_gres *step, int64_t idle, int64_t count, int64_t tasks)
{
    int64_t picked = 0;

    idle = step_gres_gpus(step, idle);
    list_each(gres, &step->asked->gres)
        if (is_gpu(gres) && gres->type)
            pick_more(&picked, idle & gres_devices(step->hardware, "gpu", gres->type), count_for(gres, tasks),
                      count);
    list_each(gres, &step->job->request.gres)
        if (is_gpu(gres) && gres->type && !step->job->allocation.whole_nodes)
            pick_more(&picked, idle & gres_devices(step->hardware, "gpu", gres->type), count, count);
    pick_more(&picked, idle, count, count);
    return picked;
}

/* ---- The rest ---- */

static int64_t count_left(const struct step_gres *step, const struct share *left,
                          const struct gres_request *gres)
{
    if (!step_gres_is_held(step->hardware, left, gres))
        return 0;
    if (!gres_is_consumed(step->hardware, gres->name))
        return UNLIMITED;
    if (is_gpu(gres))
        return gpus_count(left->gpu_mask & gres_devices(step->hardware, "gpu", gres->type));
    return amounts_get(&left->other, gres_tres_name(gres->name, gres->type));
}

int64_t step_gres_most_tasks(const struct step_gres *step, const struct share *left)
{
    int64_t most = UNLIMITED;

    list_each(gres, &step->asked->gres) {
        if (is_gpu(gres) && (!gres->type || gres->basis != GRES_PER_NODE))
            continue;
        int64_t count = count_left(step, left, gres);
        if (gres->basis == GRES_PER_TASK)
            most = smaller_of(most, count / gres->count);
        else if (gres->basis == GRES_PER_NODE && count < gres->count)
            return 0;
    }
    return most;
}

static void take_devices(const struct step_gres *step, const struct share *left,
                         const struct gres_request *gres, int64_t count, struct share *share)
{
    int64_t open = gres->type ? gres_devices(step->hardware, gres->name, gres->type) : INT64_MAX;

    list_each(use, &left->devices) {
        if (!text_equal(use->name, gres->name) || !(open >> use->device & 1) || !use->count || !count)
            continue;
        list_add(&share->devices, (struct device_use){use->name, use->device, smaller_of(use->count, count)});
        count -= smaller_of(use->count, count);
    }
}

/* A request that names no type takes of each in turn. */
static void take_types(const struct step_gres *step, const struct share *left,
                       const struct gres_request *asked, int64_t count, struct share *share)
{
    list_each(gres, &step->hardware->gres) {
        if (!gres->type || !gres_is_of_kind(gres, asked->name, asked->type) ||
            !gres_is_among(&left->other, gres->name, gres->type))
            continue;
        const char *name = gres_tres_name(gres->name, gres->type);
        int64_t taken = smaller_of(count, amounts_get(&left->other, name) - amounts_get(&share->other, name));
        if (taken || gres->no_consume)
            amounts_add(&share->other, name, taken);
        count -= taken;
    }
}

bool step_gres_take(const struct step_gres *step, const struct share *left, struct share *share)
{
    list_each(gres, &step->asked->gres) {
        bool is_consumed = gres_is_consumed(step->hardware, gres->name);
        int64_t count = is_consumed ? count_for(gres, share->tasks) : 0;
        if (is_gpu(gres) && is_consumed)
            continue;
        if (count_left(step, left, gres) < count)
            return false;
        amounts_add(&share->other, gres_tres_name(gres->name, NULL), count);
        take_types(step, left, gres, count, share);
        take_devices(step, left, gres, count, share);
    }
    return true;
}

void step_gres_subtract(struct share *left, const struct share *taken)
{
    const struct amounts other = left->other;
    const struct device_uses devices = left->devices;

    left->gpu_mask &= ~taken->gpu_mask;
    left->other = (struct amounts){0};
    left->devices = (struct device_uses){0};
    list_each(amount, &other)
        amounts_add(&left->other, amount->name,
                    larger_of(amount->count - amounts_get(&taken->other, amount->name), 0));
    list_each(use, &devices)
        list_add(&left->devices,
                 (struct device_use){
                     use->name, use->device,
                     larger_of(use->count - device_uses_get(&taken->devices, use->name, use->device), 0)});
}

void step_gres_count(const struct hardware *hardware, const struct share *share, struct tres *tres)
{
    tres->gpus += gpus_count(share->gpu_mask);
    gres_count_gpu_types(hardware, share->gpu_mask, &tres->other);
    list_each(amount, &share->other)
        amounts_add(&tres->other, amount->name, amount->count);
}
