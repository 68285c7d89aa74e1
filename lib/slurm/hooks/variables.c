/* The environment of a job's prologs and epilogs, which has nothing of its submitter's. */
#include "base/hostlist.h"
#include "base/users.h"
#include "cluster/folder.h"
#include "cluster/host_names.h"
#include "cluster/session.h"
#include "machine/preload.h"
#include "machine/processes.h"
#include "machine/programs.h"
#include "slurm/hooks/hooks.h"
#include "slurm/job/details.h"
#include "slurm/job/gres_variables.h"
#include "slurm/job/view.h"
#include "slurm/submit/environment.h"
#include "slurm/text/names.h"

enum { EXIT_CODE_SHIFT = 8 };

/* Those that they have as a batch script has them. */
#define OF_EVERY_HOOK                                                                              \
    "SLURM_CLUSTER_NAME SLURM_JOBID SLURM_JOB_ACCOUNT SLURM_JOB_CPUS_PER_NODE SLURM_JOB_END_TIME " \
    "SLURM_JOB_GID SLURM_JOB_ID SLURM_JOB_LICENSES SLURM_JOB_NODELIST SLURM_JOB_NUM_NODES "        \
    "SLURM_JOB_PARTITION SLURM_JOB_RESERVATION SLURM_JOB_START_TIME SLURM_JOB_UID SLURM_JOB_USER"
#define OF_NODES                                                                                   \
    "CUDA_VISIBLE_DEVICES GPU_DEVICE_ORDINAL ROCR_VISIBLE_DEVICES SLURMD_NODENAME SLURM_NODELIST " \
    "ZE_AFFINITY_MASK"
#define OF_CONTROLLER                                                                     \
    "SLURM_ARRAY_JOB_ID SLURM_ARRAY_TASK_COUNT SLURM_ARRAY_TASK_ID SLURM_ARRAY_TASK_MAX " \
    "SLURM_ARRAY_TASK_MIN SLURM_ARRAY_TASK_STEP SLURM_JOB_NAME"

static void set_given(struct strings *environment, const char *name, const char *value)
{
    if (!text_empty(value))
        env_set(environment, name, value);
}

static struct strings shared_with_script(const struct site *site, const struct job *job,
                                         const struct share *share)
{
    struct strings all = {0}, environment = {0};
    struct strings names =
        strings_split(share ? OF_EVERY_HOOK " " OF_NODES : OF_EVERY_HOOK " " OF_CONTROLLER, " ");

    slurm_export_allocation(&all, site, job, "");
    slurm_export_node(&all, site, job, share ? share : job->allocation.shares.items);
    list_each(name, &names)
        set_given(&environment, *name, env_get(&all, *name));
    return environment;
}

static void export_request(struct strings *environment, const struct site *site, const struct job *job)
{
    const struct request *request = &job->request;

    set_given(environment, "SLURM_JOB_COMMENT", request->comment);
    set_given(environment, "SLURM_JOB_CONSTRAINTS", request->constraint);
    set_given(environment, "SLURM_JOB_EXTRA", slurm_details_of(request).extra);
    env_set(environment, "SLURM_JOB_OVERSUBSCRIBE", slurm_oversubscribe_text(site, job));
    /* A requeue is counted before its epilogs run. */
    env_set_number(environment, "SLURM_JOB_RESTART_COUNT",
                   job->restarts + (job->requeue_mode != REQUEUE_NONE));
    set_given(environment, "SLURM_JOB_STDIN", slurm_stream_path(site, job, STREAM_INPUT, PATH_AS_GIVEN));
    if (request->output)
        set_given(environment, "SLURM_JOB_STDOUT",
                  slurm_stream_path(site, job, STREAM_OUTPUT, PATH_AS_GIVEN));
    set_given(environment, "SLURM_JOB_STDERR", slurm_stream_path(site, job, STREAM_ERROR, PATH_AS_GIVEN));
    env_set(environment, "SLURM_JOB_WORK_DIR", request->work_dir);
    if (!request->het_leader)
        return;
    env_set_number(environment, "SLURM_HET_JOB_ID", request->het_leader);
    env_set_number(environment, "SLURM_PACK_JOB_ID", request->het_leader);
}

static void export_for_node(struct strings *environment, const struct site *site, const struct job *job,
                            const struct share *share)
{
    struct slurm_details details = slurm_details_of(&job->request);

    env_set(environment, "SLURM_CONF", "/etc/slurm/slurm.conf");
    env_set_number(environment, "SLURM_JOB_CORE_SPEC_COUNT",
                   larger_of(larger_of(details.core_spec, details.thread_spec), 0));
    env_set(environment, "SLURM_JOB_CORE_SPEC_TYPE", details.thread_spec > 0 ? "threads" : "cores");
    gres_variables_for_script(environment, site, share);
    if (details.tasks_given)
        env_set_number(environment, "SLURM_JOB_NTASKS", job->request.tasks);
    env_set_number(environment, "SLURM_UID", user_id(job->request.user));
}

static void export_for_controller(struct strings *environment, const struct site *site,
                                  const struct jobs *components, const struct job *job)
{
    struct strings nodes = {0};

    env_set(environment, "SLURM_JOB_GROUP", user_group(job->request.user));
    if (!job->request.het_leader)
        return;
    list_each(component, components)
        list_each(share, &(*component)->allocation.shares)
            strings_add_once(&nodes, site->nodes.items[share->node].name);
    env_set(environment, "SLURM_HET_JOB_NODELIST", hostlist_fold(&nodes));
    env_set(environment, "SLURM_PACK_JOB_NODELIST", hostlist_fold(&nodes));
    env_set_number(environment, "SLURM_HET_JOB_OFFSET", job->request.het_offset);
    env_set_number(environment, "SLURM_PACK_JOB_OFFSET", job->request.het_offset);
}

static int wait_status(const struct outcome *outcome)
{
    return outcome->signal ? outcome->signal : outcome->exit_code << EXIT_CODE_SHIFT;
}

/* The nodes are told of a job's end when that is decided, so a job that was stopped has no status yet. */
static void export_ending(struct strings *environment, const struct job *job, const struct steps *steps)
{
    struct outcome outcome = job->state == JOB_FAILED ? job->outcome : (struct outcome){0};
    struct outcome derived = job->request.het_offset ? (struct outcome){0} : slurm_derived_outcome(steps);

    env_set_number(environment, "SLURM_JOB_DERIVED_EC", wait_status(&derived));
    env_set_number(environment, "SLURM_JOB_END_TIME", job->end_time);
    env_set_number(environment, "SLURM_JOB_EXIT_CODE", wait_status(&outcome));
    env_set(environment, "SLURM_JOB_EXIT_CODE2", slurm_exit_text(&outcome));
}

/* Slurm gives them no PATH, but here its commands lie elsewhere. They have the scheduler's own privileges. */
static void export_cluster(struct strings *environment, const struct hook_context *context, const char *host)
{
    env_set(environment, "PATH", text_format("%s/%s:" STANDARD_PATH, context->home, FOLDER_BIN));
    env_set(environment, HOME_VARIABLE, context->home);
    env_set(environment, USER_VARIABLE, context->site->administrators.items[0]);
    env_set(environment, MARK_VARIABLE, context->mark);
    env_set(environment, NODE_VARIABLE, host);
    env_set(environment, HOST_VARIABLE, host_names_of_node(context->site, host));
    if (context->site->names_nodes)
        preload_add(environment);
}

struct strings hook_variables(const struct hook_context *context, const struct jobs *components,
                              const struct job *job, const struct share *share, const struct steps *steps)
{
    const struct site *site = context->site;
    struct strings environment = shared_with_script(site, job, share);

    export_request(&environment, site, job);
    if (share)
        export_for_node(&environment, site, job, share);
    else
        export_for_controller(&environment, site, components, job);
    if (steps)
        export_ending(&environment, job, steps);
    env_set(&environment, "SLURM_SCRIPT_CONTEXT",
            text_format("%s_%s", steps ? "epilog" : "prolog", share ? "slurmd" : "slurmctld"));
    export_cluster(&environment, context, share ? site->nodes.items[share->node].name : site->login_host);
    return environment;
}
