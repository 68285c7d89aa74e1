#include "slurm/job/view.h"

#include <string.h>

#include "base/files.h"
#include "base/list_search.h"
#include "engine/accounting/priority.h"
#include "engine/admission/partition_rules.h"
#include "engine/scheduler/nodes/demand.h"
#include "engine/scheduler/scheduler.h"
#include "slurm/job/details.h"
#include "slurm/job/step_gres.h"
#include "slurm/srun/details.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"

bool slurm_job_has_run(const struct job *job)
{
    return job->allocation.shares.count > 0;
}

bool slurm_job_awaits_turn(const struct job *job)
{
    return job->state == JOB_PENDING && (job->reason == REASON_PRIORITY || job->reason == REASON_RESOURCES);
}

int64_t slurm_submit_time(const struct job *job)
{
    return larger_of(job->submit_time, job->requeue_time);
}

int64_t slurm_eligible_time(const struct job *job, int64_t now)
{
    if (!slurm_job_has_run(job) && job->request.begin > (job->state == JOB_PENDING ? now : job->end_time))
        return job->request.begin;
    return job->reason == REASON_ARRAY_THROTTLE ? 0 : job->eligible_time;
}

int64_t slurm_accrue_time(const struct job *job, int64_t now)
{
    int64_t eligible = slurm_eligible_time(job, now);
    bool never_queued = job->request.kind == JOB_ALLOCATION && job->start_time == job->submit_time;

    if (job->accrual.is_limited || job->accrual.time)
        return job_accrue_time(job);
    return job->holds || eligible > now || never_queued ? 0 : eligible;
}

int64_t slurm_start_time(struct engine *engine, const struct job *job)
{
    if (job->state != JOB_PENDING)
        return slurm_job_has_run(job) ? job->start_time : job->end_time;
    if (job->request.begin > engine->now)
        return job->request.begin;
    const struct forecast *forecast = job->holds ? NULL : forecast_of(engine, job);
    return forecast ? forecast->start_time : 0;
}

int64_t slurm_end_time(struct engine *engine, const struct job *job)
{
    if (job->state == JOB_RUNNING || job->state == JOB_SUSPENDED)
        return job_limit_time(job, job->state == JOB_RUNNING ? engine->now : job->suspend_time);
    if (job->state != JOB_PENDING)
        return job->end_time;
    int64_t start = slurm_start_time(engine, job);
    return start ? sum_of(start, job_time_limit(job)) : 0;
}

const char *slurm_planned_nodes(struct engine *engine, const struct job *job)
{
    const struct forecast *forecast = forecast_of(engine, job);

    return forecast ? forecast->allocation.node_names : NULL;
}

const struct tres *slurm_job_tres(const struct job *job)
{
    return slurm_job_has_run(job) ? &job->allocation.tres : &job->wanted;
}

int64_t slurm_node_count(const struct site *site, const struct job *job)
{
    return slurm_job_has_run(job) ? job->allocation.tres.nodes : demand_expected_nodes(site, job).min;
}

int64_t slurm_task_count(const struct job *job)
{
    struct demand demand = demand_of(&job->request);

    if (demand.tasks_are_fixed || !slurm_job_has_run(job))
        return demand.tasks;
    return larger_of(demand.tasks, job->allocation.tres.nodes * larger_of(demand.tasks_per_node, 1));
}

/* A job that waits in several partitions shows its priority in the one that the scheduler came to last. */
int64_t slurm_priority(struct engine *engine, const struct job *job)
{
    int64_t tier = UNLIMITED, priority = 0;

    if (!job_holds_cpus(job) || job->holds)
        return 0;
    if (job->state != JOB_PENDING || job->request.partitions.count < 2)
        return engine_priority(engine, job);
    list_each(name, &job->request.partitions) {
        const struct partition *partition = site_partition(engine->site, *name);
        int64_t own_tier = partition ? partition->priority_tier : 0, own = priority_in(engine, job, *name);
        if (own_tier < tier || (own_tier == tier && own < priority)) {
            tier = own_tier;
            priority = own;
        }
    }
    return priority;
}

static const struct association *association_of(const struct site *site, const struct job *job)
{
    return job->request.account ? site_association(site, job->request.account, job->request.user) : NULL;
}

int64_t slurm_association_id(const struct site *site, const struct job *job)
{
    const struct association *association = association_of(site, job);

    return association ? association->id : 0;
}

const char *slurm_asked_qos(const struct site *site, const struct job *job)
{
    const struct association *association = association_of(site, job);
    const char *usual = text_or(association ? association->default_qos : NULL, "normal");

    return text_equal(job->request.qos, usual) ? NULL : job->request.qos;
}

bool slurm_job_may_requeue(const struct site *site, const struct job *job)
{
    return job->request.requeue == CHOICE_UNSET ? site->requeue_by_default
                                                : job->request.requeue == CHOICE_YES;
}

bool slurm_is_on_nodes(const struct site *site, const struct strings *nodes,
                       const struct allocation *allocation)
{
    return list_any(share, &allocation->shares, strings_contain(nodes, site->nodes.items[share->node].name));
}

const char *slurm_first_node(const struct site *site, const struct job *job)
{
    return slurm_job_has_run(job) ? site->nodes.items[job->allocation.shares.items[0].node].name : NULL;
}

const char *slurm_batch_host(const struct site *site, const struct job *job)
{
    return job->request.kind != JOB_BATCH && slurm_job_has_run(job) ? site->login_host
                                                                    : slurm_first_node(site, job);
}

const char *slurm_failed_node(const struct site *site, const struct job *job)
{
    if (job->state != JOB_NODE_FAIL)
        return NULL;
    list_each(share, &job->allocation.shares)
        if (site->nodes.items[share->node].down)
            return site->nodes.items[share->node].name;
    return slurm_first_node(site, job);
}

bool slurm_script_was_lost(const struct job *job)
{
    return job->state == JOB_NODE_FAIL || job->outcome.launch_failure == LAUNCH_NO_PROCESS ||
           job->outcome.launch_failure == LAUNCH_PROLOG_FAILED;
}

const char *slurm_het_id_set(const struct job *job)
{
    long long leader = job->request.het_leader;

    return leader ? text_format("%lld-%lld", leader, leader + job->request.het_size - 1) : NULL;
}

struct strings slurm_profile_kinds(const struct job *job)
{
    static const char *const known[] = {"All", "None", "Energy", "Lustre", "Network", "Task"};
    struct strings asked = strings_split(slurm_details_of(&job->request).profile, ","), kinds = {0};

    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strings_contain_nocase(&asked, known[i]))
            list_add(&kinds, known[i]);
    if (kinds.count == 0)
        list_add(&kinds, "NotSet");
    return kinds;
}

const char *slurm_stream_path(const struct site *site, const struct job *job, enum stream stream,
                              enum path_view view)
{
    if (job->request.kind != JOB_BATCH || (stream == STREAM_ERROR && !job->request.error))
        return NULL;
    const char *path = slurm_stream_pattern(job, stream);
    const char *host = view == PATH_WITHOUT_STEPS ? NULL : slurm_batch_host(site, job);
    struct path_owner owner = {.job = job,
                               .step = BATCH_STEP,
                               .node_name = text_or(host, "(null)"),
                               .lacks_step = !host && view != PATH_WITHOUT_USER,
                               .lacks_user = view == PATH_WITHOUT_USER};
    return path_join(job->request.work_dir,
                     view == PATH_AS_GIVEN ? path : slurm_expand_pattern(path, &owner));
}

bool slurm_job_has_processes(const struct job *job)
{
    return job_holds_resources(job) && !job->has_reached_epilog;
}

static enum job_state script_state(const struct job *job)
{
    if (slurm_job_has_processes(job))
        return job->completing ? JOB_CANCELLED : job->state;
    if (job->state == JOB_OUT_OF_MEMORY)
        return JOB_OUT_OF_MEMORY;
    if (job->outcome.signal || slurm_script_was_lost(job))
        return JOB_CANCELLED;
    return job->outcome.exit_code ? JOB_FAILED : JOB_COMPLETED;
}

struct allocation slurm_first_share(const struct site *site, const struct job *job)
{
    const struct share *share = &job->allocation.shares.items[0];
    struct allocation first = {.partition = job->allocation.partition,
                               .node_names = text_copy(slurm_first_node(site, job)),
                               .tres = {.cpus = share->cpus, .memory = share->memory, .nodes = 1}};

    step_gres_count(site->nodes.items[share->node].hardware, share, &first.tres);
    list_add(&first.shares, *share);
    return first;
}

static struct step script_step(const struct site *site, const struct job *job)
{
    return (struct step){
        .job_id = job->id,
        .restarts = job->restarts,
        .number = STEP_BATCH,
        .name = "batch",
        .state = script_state(job),
        .start_time = job->start_time,
        .end_time = slurm_job_has_processes(job) ? 0 : job->end_time,
        .time_limit = UNLIMITED,
        .tasks = 1,
        .allocation = slurm_first_share(site, job),
        .outcome = job->outcome,
    };
}

/* It only holds a place on each node, and so completes however the job ends, unless the nodes lose it. */
static struct step extern_step(const struct job *job)
{
    bool is_active = slurm_job_has_processes(job);

    return (struct step){
        .job_id = job->id,
        .restarts = job->restarts,
        .number = STEP_EXTERN,
        .name = "extern",
        .state = is_active                    ? job->state == JOB_SUSPENDED ? JOB_SUSPENDED : JOB_RUNNING
                 : slurm_script_was_lost(job) ? JOB_CANCELLED
                                              : JOB_COMPLETED,
        .start_time = job->start_time,
        .end_time = is_active ? 0 : job->end_time,
        .time_limit = UNLIMITED,
        .tasks = (int64_t)job->allocation.shares.count,
        .allocation = job->allocation,
    };
}

struct steps slurm_job_steps(struct engine *engine, const struct job *job)
{
    struct steps steps = {0};

    if (!slurm_job_has_run(job) || job->outcome.launch_failure == LAUNCH_CONTROLLER_PROLOG_FAILED)
        return steps;
    if (job->request.kind == JOB_BATCH && job->request.het_offset == 0)
        list_add(&steps, script_step(engine->site, job));
    if (engine->site->hooks.flags & PROLOG_CONTAIN)
        list_add(&steps, extern_step(job));
    struct steps stored = job->steps_started ? store_find_steps(engine->store, job) : (struct steps){0};
    list_each(step, &stored) {
        if (slurm_step_is_active(step) && job->state == JOB_SUSPENDED)
            step->state = JOB_SUSPENDED;
        if (slurm_step_is_active(step) && !job_holds_resources(job)) {
            step->state = JOB_CANCELLED;
            step->end_time = job->end_time;
        }
        if (step->number == INTERACTIVE_STEP_NUMBER)
            step->number = STEP_INTERACTIVE;
        size_t place = step->number == STEP_INTERACTIVE ? 0 : steps.count;
        list_insert(&steps, place, *step);
    }
    return steps;
}

void slurm_steps_as_controller_lists(struct steps *steps)
{
    struct step *found = list_find(step, steps, step->number == STEP_EXTERN);

    for (; found && found > steps->items; found--) {
        struct step before = found[-1];
        found[-1] = *found;
        *found = before;
    }
}

bool slurm_step_spans_job(const struct step *step)
{
    return step->number == STEP_BATCH || step->number == STEP_EXTERN;
}

bool slurm_step_is_named(const struct step *step)
{
    return step->number < 0;
}

const char *slurm_mail_user(const struct site *site, const struct job *job)
{
    const char *domain = settings_get(&site->settings, "MailDomain"), *user = job->request.user;

    return text_or(job->request.mail_user, domain ? text_format("%s@%s", user, domain) : user);
}

bool slurm_step_is_active(const struct step *step)
{
    return step->end_time == 0;
}

int64_t slurm_step_run_time(const struct job *job, const struct step *step, int64_t now)
{
    if (slurm_step_spans_job(step))
        return job_run_time(job, now);
    int64_t until = step->state == JOB_SUSPENDED ? job->suspend_time : now;
    return larger_of(0, (slurm_step_is_active(step) ? until : step->end_time) - step->start_time);
}

const char *slurm_step_id(const struct step *step)
{
    const char *number =
        step_id_text(step->number == INTERACTIVE_STEP_NUMBER ? STEP_INTERACTIVE : step->number);
    return step->component ? text_format("%s+%lld", number, (long long)step->component - 1) : number;
}

const char *slurm_step_label(const struct job *job, const struct step *step)
{
    return text_format("%s.%s", slurm_job_label(job), slurm_step_id(step));
}

const char *slurm_step_distribution(const struct step *step)
{
    return slurm_step_is_named(step) ? "Unknown" : text_or(step_details_of(step).distribution, "Block");
}

int64_t slurm_shown_time_limit(const struct site *site, const struct job *job)
{
    const struct strings *names = &job->request.partitions;

    if (job->start_time || job->request.time_limit || names->count <= 1)
        return job_time_limit(job);
    const struct partition *judged =
        site_partition(site, names->items[site->enforce_part_limits ? names->count - 1 : 0]);
    return judged ? judged->max_time : UNLIMITED;
}

int64_t slurm_shown_gpu_memory(const struct site *site, const struct job *job)
{
    const char *colon = strrchr(text_or(slurm_details_of(&job->request).memory_per_tres, ""), ':');
    int64_t asked = 0;

    if (job->request.memory_basis != MEMORY_PER_GPU && colon && text_to_number(colon + 1, &asked))
        return asked;
    return partition_shown_gpu_memory(site, job);
}
