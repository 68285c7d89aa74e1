#include "sge/dialect.h"

#include <signal.h>

#include "sge/details.h"
#include "sge/names.h"
#include "sge/submit/launch.h"

static struct stop_plan plan_warning(const struct site *site, const struct job *job, int signal)
{
    const struct partition *queue = site_partition(site, job->allocation.partition);
    struct sge_details details = sge_details_of(&job->request);
    if (!queue || job->has_fixed_outcome || !details.notify || job->restarts < details.notify_from_restart)
        return (struct stop_plan){0};
    return (struct stop_plan){.first_signal = signal, .grace = queue->notify_time, .stays_stopped = true};
}

static struct stop_plan plan_stop(const struct site *site, const struct job *job, int64_t now)
{
    (void)now;
    return plan_warning(site, job, SIGUSR2);
}

static struct stop_plan plan_suspension(const struct site *site, const struct job *job)
{
    return plan_warning(site, job, SIGUSR1);
}

static enum requeue_mode judge(const struct site *site, const struct job *job, const struct outcome *outcome)
{
    (void)site;
    if (job->request.kind == JOB_ALLOCATION)
        return REQUEUE_NONE;
    if (outcome->launch_failure != LAUNCH_OK || outcome->exit_code == SGE_EXIT_ERROR)
        return REQUEUE_ERROR_STATE;
    return outcome->exit_code == SGE_EXIT_RESCHEDULE ? REQUEUE_PENDING : REQUEUE_NONE;
}

const struct dialect dialect_sge = {
    .name = "sge",
    .title = "Grid Engine",
    .default_site = "default-sge",
    .any_site = "any-sge",
    .single_dash_options = true,
    .job_variables = "JOB_ID JOB_NAME JOB_SCRIPT SGE_ACCOUNT SGE_BINARY_PATH SGE_CWD_PATH SGE_JOB_* SGE_O_* "
                     "SGE_STD*_PATH SGE_TASK_* NHOSTS NQUEUES NSLOTS PE PE_HOSTFILE QUEUE REQNAME REQUEST "
                     "RESTARTED ENVIRONMENT",
    .job_signs = "SGE_JOB_* SGE_O_* SGE_TASK_ID PE_HOSTFILE NSLOTS",
    .submit_commands = "qlogin qresub qrsh qsub",
    .describe_installation = sge_describe_installation,
    .hide_variables = sge_details_hide_variables,
    .mask_values = sge_details_mask_values,
    .note_folders = sge_note_folders,
    .prepare_launch = sge_prepare_launch,
    .describe_launch_error = sge_describe_launch_error,
    .plan_stop = plan_stop,
    .plan_suspension = plan_suspension,
    .judge = judge,
    .reports = &sge_reports,
    .outages = &sge_outages,
    .describe_error = sge_error_reason,
    .compose_mail = sge_compose_mail,
    .name_files = sge_name_files,
    .job_label = sge_job_label,
    .state_name = sge_state_name,
    .reason_name = sge_reason_name,
    .parse_job_label = sge_parse_job_label,
};

int sge_print_usage(FILE *out, const struct command *command, int status)
{
    fprintf(out, SGE_VERSION "\nusage: %s %s\n", command->name, command->synopsis);
    options_print_help(out, command_options(command), true);
    if (command->notes)
        fprintf(out, "\n%s\n", text_trim(command->notes));
    fprintf(out, "\nThis is mocksched %s standing in for %s. No real cluster is involved.\n",
            MOCKSCHED_VERSION, dialect_sge.title);
    return status;
}
