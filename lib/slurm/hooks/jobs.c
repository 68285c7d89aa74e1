/* The hooks that the controller and the nodes run for a job, and what follows when one fails. */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/list_search.h"
#include "slurm/hooks/hooks.h"
#include "slurm/job/view.h"

/* In the spool: the names of the nodes whose prologs have succeeded. Whoever runs any has a lock on it. */
#define PREPARED_NODES "prologs"

enum { NO_NODE = -1, DAEMON_UMASK = 022, MAX_PREPARED_SIZE = 16 << 20 };

struct plan {
    struct hook_runs runs;
    struct numbers nodes; /* one for each run, or NO_NODE for the controller */
};

static void add_run(struct plan *plan, const struct hook_context *context, struct strings programs,
                    struct strings environment, int64_t node)
{
    list_add(&plan->runs,
             (struct hook_run){.programs = programs, .environment = environment, .work_dir = context->spool});
    list_add(&plan->nodes, node);
}

/* The controller runs its programs side by side, and does without one that it cannot execute. */
static void plan_controller(struct plan *plan, const struct hook_context *context, const struct jobs *jobs,
                            const struct steps *steps)
{
    struct strings programs =
        hooks_programs(&context->site->hooks, steps ? HOOK_CONTROLLER_EPILOG : HOOK_CONTROLLER_PROLOG);

    list_each(job, jobs)
        list_each(program, &programs)
            if (access(*program, X_OK) == 0)
                add_run(plan, context, strings_split(*program, ""),
                        hook_variables(context, jobs, *job, NULL, steps), NO_NODE);
}

/* As hooks_run(). Adds the nodes on which one failed to the report. */
static bool carry_out(struct plan *plan, const struct hook_context *context, enum hook_kind kind,
                      struct report *report)
{
    mode_t usual = umask(DAEMON_UMASK);
    bool is_whole = hooks_run(context, &plan->runs,
                              (struct hook_patience){hooks_timeout(&context->site->hooks, kind), 0});

    umask(usual);
    for (size_t index = 0; is_whole && index < plan->runs.count; index++)
        if (hook_has_failed(&plan->runs.items[index]) && plan->nodes.items[index] != NO_NODE)
            list_add(&report->failed_nodes, plan->nodes.items[index]);
    return is_whole;
}

struct jobs job_hooks_components(const struct launch_context *launch)
{
    struct jobs jobs = launch->components;

    if (jobs.count == 0)
        list_add(&jobs, job_copy(launch->job));
    return jobs;
}

bool job_hooks_run_controller_prologs(const struct hook_context *context, const struct jobs *jobs,
                                      struct report *report)
{
    struct plan plan = {0};

    plan_controller(&plan, context, jobs, NULL);
    if (plan.runs.count && !carry_out(&plan, context, HOOK_CONTROLLER_PROLOG, report))
        return false;
    if (list_any(run, &plan.runs, hook_has_failed(run)))
        report->outcome.launch_failure = LAUNCH_CONTROLLER_PROLOG_FAILED;
    return !report->outcome.launch_failure;
}

static struct plan plan_prologs(const struct hook_context *context, const struct jobs *jobs,
                                const struct wanted_nodes *nodes)
{
    struct strings programs = hooks_programs(&context->site->hooks, HOOK_PROLOG);
    struct plan plan = {0};
    struct buf content = {0};

    file_read(path_join(context->spool, PREPARED_NODES), MAX_PREPARED_SIZE, &content);
    struct strings prepared = strings_split(buf_text(&content), "\n");
    strings_sort(&prepared);
    list_each(job, jobs)
        list_each(share, &(*job)->allocation.shares)
            if ((!nodes || list_any(node, &nodes->indexes, *node == share->node)) &&
                !strings_sorted_contain(&prepared, context->site->nodes.items[share->node].name))
                add_run(&plan, context, programs, hook_variables(context, jobs, *job, share, NULL),
                        share->node);
    list_each(run, &plan.runs) {
        if (!nodes || !nodes->names)
            break;
        env_set(&run->environment, "SLURM_JOB_NODELIST", nodes->names);
        env_set(&run->environment, "SLURM_NODELIST", nodes->names);
    }
    return plan;
}

bool job_hooks_run_prologs(const struct hook_context *context, const struct jobs *jobs,
                           const struct wanted_nodes *nodes, struct report *report)
{
    const char *path = path_join(context->spool, PREPARED_NODES);

    if (!hooks_have(&context->site->hooks, HOOK_PROLOG) || plan_prologs(context, jobs, nodes).runs.count == 0)
        return true;
    /* Steps that start together must run a node's prolog once, and all wait for it. */
    int lock = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    flock(lock, LOCK_EX);
    struct plan plan = plan_prologs(context, jobs, nodes);
    bool is_prepared = carry_out(&plan, context, HOOK_PROLOG, report) && report->failed_nodes.count == 0;
    if (is_prepared && plan.nodes.count)
        file_append(
            path,
            text_format("%s\n", list_join(node, &plan.nodes, "\n", context->site->nodes.items[*node].name)),
            0600);
    if (lock >= 0)
        close(lock);
    if (report->failed_nodes.count)
        report->outcome = (struct outcome){.launch_failure = LAUNCH_PROLOG_FAILED,
                                           .signal = nodes ? 0 : PROLOG_FAILURE_SIGNAL};
    return is_prepared;
}

void job_hooks_run_epilogs(const struct hook_context *context, const struct launch_context *launch,
                           struct report *report)
{
    struct jobs components = job_hooks_components(launch), *jobs = &components;
    const struct job *leader = launch->job;
    struct strings programs = hooks_programs(&context->site->hooks, HOOK_EPILOG);
    /* The nodes have never heard of a batch job that the controller's prolog stopped. */
    bool has_reached_nodes = leader->request.kind != JOB_BATCH ||
                             leader->outcome.launch_failure != LAUNCH_CONTROLLER_PROLOG_FAILED;
    struct plan plan = {0};

    plan_controller(&plan, context, jobs, &launch->steps);
    list_each(job, jobs)
        list_each(share, &(*job)->allocation.shares)
            if (programs.count && has_reached_nodes && !context->site->nodes.items[share->node].down)
                add_run(&plan, context, programs, hook_variables(context, jobs, *job, share, &launch->steps),
                        share->node);
    carry_out(&plan, context, HOOK_EPILOG, report);
}

/* ---- Failures ---- */

static void requeue_after_prolog(struct engine *engine, struct job *job)
{
    const struct site *site = engine->site;
    struct strings parameters = strings_split(settings_get(&site->settings, "SchedulerParameters"), ", ");
    bool is_last_try = job->restarts + 1 >= site->max_batch_requeue;
    bool holds = is_last_try || !strings_contain_nocase(&parameters, "nohold_on_prolog_fail");

    engine_stop(engine, job, JOB_REQUEUED, holds ? REQUEUE_LAUNCH_HELD : REQUEUE_PENDING);
    if (is_last_try && job->requeue_mode == REQUEUE_LAUNCH_HELD)
        engine_set_holds(engine, job, job->holds | HOLD_REQUEUED);
}

void job_hooks_settle(struct engine *engine, struct job *job, const struct report *report)
{
    enum launch_failure failure = report->outcome.launch_failure;
    bool is_nodes = failure == LAUNCH_PROLOG_FAILED;

    if (report->failed_nodes.count)
        engine_drain(engine, &report->failed_nodes, is_nodes ? "Prolog error" : "Epilog error");
    if ((!is_nodes && failure != LAUNCH_CONTROLLER_PROLOG_FAILED) || job->completing)
        return;
    bool is_forced = is_nodes && engine->site->hooks.flags & PROLOG_FORCE_REQUEUE;
    if (job->request.kind != JOB_BATCH || (!slurm_job_may_requeue(engine->site, job) && !is_forced))
        engine_cancel(engine, job, "root");
    else if (is_nodes)
        requeue_after_prolog(engine, job);
    else
        engine_stop(engine, job, JOB_REQUEUED, REQUEUE_PENDING);
}
