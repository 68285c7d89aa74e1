/* What a batch job's shepherd asks of the hooks. */
#include <unistd.h>

#include "base/files.h"
#include "slurm/hooks/hooks.h"
#include "slurm/job/view.h"

/* Without PrologFlags=Alloc, the other nodes have theirs when a step first comes to them. */
static bool run_prologs(const struct hook_context *context, const struct launch_context *launch,
                        struct report *report)
{
    struct jobs jobs = job_hooks_components(launch);
    struct wanted_nodes first = {0};

    list_add(&first.indexes, launch->job->allocation.shares.items[0].node);
    return job_hooks_run_controller_prologs(context, &jobs, report) &&
           job_hooks_run_prologs(context, &jobs, context->site->hooks.flags & PROLOG_ALLOC ? NULL : &first,
                                 report);
}

static void pass_on(const struct hooked_task *task, const struct launch_context *launch,
                    const struct spawn *script)
{
    struct buf errors = task->error_output;

    list_each(error, &task->errors)
        buf_format(&errors, "slurmstepd-%s: error: %s\n", slurm_first_node(launch->site, launch->job),
                   *error);
    file_write_descriptor(script->streams[STDOUT_FILENO], task->output.bytes, task->output.length);
    file_write_descriptor(script->streams[STDERR_FILENO], errors.bytes, errors.length);
}

static int run_script_prolog(const struct hook_context *context, const struct launch_context *launch,
                             struct spawn *script)
{
    struct hooked_task task = {.environment = &script->environment};

    task_hooks_run_prologs(context, &task, 1);
    pass_on(&task, launch, script);
    return task.exit_code;
}

static void run_script_epilog(const struct hook_context *context, const struct launch_context *launch,
                              struct spawn *script, bool is_stopping)
{
    struct hooked_task task = {.environment = &script->environment};

    task_hooks_run_epilogs(context, &task, is_stopping);
    pass_on(&task, launch, script);
}

const struct hook_operations slurm_hooks = {
    .run_prologs = run_prologs,
    .run_script_prolog = run_script_prolog,
    .run_script_epilog = run_script_epilog,
    .run_epilogs = job_hooks_run_epilogs,
    .settle = job_hooks_settle,
};
