#include "slurm/dialect.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "base/files.h"
#include "slurm/hooks/hooks.h"
#include "slurm/job/details.h"
#include "slurm/job/paths.h"
#include "slurm/job/view.h"
#include "slurm/lua/plugins.h"
#include "slurm/srun/details.h"
#include "slurm/submit/environment.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"
#include "slurm/text/times.h"

/* Slurm files its own code for "could not connect the streams" as if it were a signal. */
enum { STREAM_FAILURE_SIGNAL = 53 };

#define FALLBACK_FOLDER "/tmp"

static const char *stream_path(const struct site *site, const struct job *job, enum stream stream)
{
    const char *host = job->allocation.shares.count ? slurm_first_node(site, job) : "%N";
    struct path_owner owner = {.job = job, .step = BATCH_STEP, .node_name = host};
    return path_join(job->request.work_dir, slurm_expand_pattern(slurm_stream_pattern(job, stream), &owner));
}

static void name_files(const struct site *site, const struct job *job, const char **output,
                       const char **error)
{
    *output = stream_path(site, job, STREAM_OUTPUT);
    *error = job->request.error ? stream_path(site, job, STREAM_ERROR) : *output;
}

static void prepare_launch(const struct launch_context *context, struct launch *launch)
{
    const struct request *request = &context->job->request;
    enum open_mode mode = slurm_details_of(request).open_mode;

    launch->node = slurm_first_node(context->site, context->job);
    launch->script_path = launch->program = path_join(context->spool, "slurm_script");
    list_add(&launch->argv, launch->program);
    list_each(argument, &request->arguments)
        list_add(&launch->argv, *argument);
    list_each(variable, &context->payload->environment)
        list_add(&launch->environment, *variable);
    slurm_export_batch(&launch->environment, context->site, context->job, &context->components);
    launch->limits =
        propagation_take_limits(&launch->environment, context->job->allocation.shares.items[0].memory);
    launch->nice = propagation_nice(&launch->environment, context->site);
    launch->pid_variable = "SLURM_TASK_PID";

    launch->work_dir = request->work_dir;
    launch->fallback_dir = FALLBACK_FOLDER;
    launch->input = stream_path(context->site, context->job, STREAM_INPUT);
    name_files(context->site, context->job, &launch->output, &launch->error);
    launch->append = mode == OPEN_MODE_DEFAULT ? context->site->append_by_default : mode == OPEN_MODE_APPEND;
    launch->make_output_folders = true;
    launch->umask = request->umask;
}

static const char *node_error(const struct site *site, const struct job *job, const char *text)
{
    return text_format("slurmstepd-%s: error: %s", slurm_first_node(site, job), text);
}

static const char *interpreter_of(const char *script)
{
    const char *start = script + strlen("#!");
    return text_slice(start, strcspn(start, "\n"));
}

static const char *describe_launch_error(const struct launch_context *context,
                                         const struct launch_error *error, struct outcome *outcome)
{
    const char *cause = strerror(error->error_number);
    const char *text;
    if (error->failure == LAUNCH_NO_WORK_DIR) {
        text = text_format("couldn't chdir to `%s': %s: going to " FALLBACK_FOLDER " instead", error->path,
                           cause);
    } else if (error->failure == LAUNCH_NO_PROGRAM) {
        outcome->exit_code = error->error_number;
        text = error->error_number == ENOENT ? text_format("execve(): bad interpreter(%s): %s",
                                                           interpreter_of(context->payload->script), cause)
                                             : text_format("execve(): %s: %s", error->path, cause);
    } else {
        outcome->signal = STREAM_FAILURE_SIGNAL;
        return NULL;
    }
    return node_error(context->site, context->job, text);
}

const char *slurm_stop_cause(const struct job *job)
{
    switch (job->state) {
    case JOB_TIMEOUT:
    case JOB_DEADLINE:
        return " DUE TO TIME LIMIT";
    case JOB_PREEMPTED:
        return " DUE TO PREEMPTION";
    case JOB_NODE_FAIL:
        return " DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS";
    case JOB_REQUEUED:
        return " DUE TO JOB REQUEUE";
    default:
        return "";
    }
}

static struct stop_plan plan_stop(const struct site *site, const struct job *job, int64_t now)
{
    if (job->has_fixed_outcome)
        return (struct stop_plan){0};
    if (job->state == JOB_OUT_OF_MEMORY) {
        const char *text = text_format("Detected 1 oom_kill event in StepId=%" PRId64
                                       ".batch. Some of the step tasks have been OOM Killed.",
                                       job->id);
        return (struct stop_plan){.message = node_error(site, job, text)};
    }
    const char *text =
        text_format("*** JOB %" PRId64 " ON %s CANCELLED AT %s%s ***", job->id, slurm_first_node(site, job),
                    slurm_time_standard(now), slurm_stop_cause(job));
    return (struct stop_plan){SIGTERM, site->kill_wait, node_error(site, job, text)};
}

static enum requeue_mode judge(const struct site *site, const struct job *job, const struct outcome *outcome)
{
    if (outcome->launch_failure == LAUNCH_NO_PROCESS)
        return REQUEUE_LAUNCH_HELD;
    if (outcome->signal || !slurm_job_may_requeue(site, job))
        return REQUEUE_NONE;
    if (exit_codes_contain(&site->requeue_exits, outcome->exit_code))
        return REQUEUE_PENDING;
    return exit_codes_contain(&site->requeue_hold_exits, outcome->exit_code) ? REQUEUE_EXIT_HELD
                                                                             : REQUEUE_NONE;
}

static void mask_step_values(struct step *step, const struct exported_values *values)
{
    struct step_details details = step_details_of(step);
    exported_values_mask(values, &details.network);
    exported_values_mask_words(values, &details.output_files);
    exported_values_mask_words(values, &details.error_files);
    step_details_store(step, &details);
}

const struct dialect dialect_slurm = {
    .name = "slurm",
    .title = "Slurm",
    .default_site = "default",
    .any_site = "any",
    .step_command = "srun",
    .job_variables = "SLURM_JOB_ID SLURM_* SLURMD_* SRUN_DEBUG PMI_* PMIX_* ENVIRONMENT",
    .job_signs = "SLURM_JOB_ID SLURM_JOBID",
    .preferences = "SLURM_TIME_FORMAT SLURM_EXIT_ERROR SLURM_EXIT_IMMEDIATE SLURM_JSON SLURM_YAML",
    .submit_commands = "salloc sbatch srun",
    .reports = &slurm_reports,
    .hooks = &slurm_hooks,
    .outages = &slurm_outages,
    .screen_request = job_submit_screen_request,
    .hide_variables = slurm_details_hide_variables,
    .mask_values = slurm_details_mask_values,
    .mask_step_values = mask_step_values,
    .prepare_launch = prepare_launch,
    .describe_launch_error = describe_launch_error,
    .plan_stop = plan_stop,
    .judge = judge,
    .compose_mail = slurm_compose_mail,
    .compose_array_mail = slurm_compose_array_mail,
    .name_files = name_files,
    .job_label = slurm_usual_job_label,
    .state_name = slurm_job_state_name,
    .reason_name = slurm_reason_name,
    .parse_job_label = slurm_parse_job_label,
};
