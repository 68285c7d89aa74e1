#include "slurm/steps/variables.h"

#include <string.h>
#include <unistd.h>

#include "base/hostlist.h"
#include "base/users.h"
#include "runner/folder.h"
#include "runner/launch.h"
#include "runner/processes.h"
#include "slurm/submit/environment.h"
#include "slurm/submit/export.h"
#include "slurm/submit/propagation.h"

/* Nothing listens: srun and its tasks talk through pipes. */
enum { FIRST_SHOWN_PORT = 32768, SHOWN_PORTS = 28000, USUAL_LOG_LEVEL = 3 };

#define LOOPBACK "127.0.0.1"

static void set_given(struct strings *environment, const char *name, const char *value)
{
    if (value)
        env_set(environment, name, value);
}

/* Unlike a batch script, these commands are told only the memory that was asked for, and not its default. */
static void export_job(struct strings *environment, const struct site *site, const struct job *job,
                       const struct submission *submission, const char *suffix)
{
    slurm_export_options(environment, submission, suffix);
    slurm_export_allocation(environment, site, job, suffix);
    if (!submission_given(submission, "mem") && !submission_given(submission, "mem-per-cpu")) {
        env_unset(environment, text_format("SLURM_MEM_PER_CPU%s", suffix));
        env_unset(environment, text_format("SLURM_MEM_PER_NODE%s", suffix));
    }
}

static void export_new_job(struct strings *environment, const struct site *site,
                           const struct invocation *invocation, const struct jobs *jobs)
{

    slurm_export_launchers(environment);
    export_job(environment, site, jobs->items[0], &invocation->first->submission, "");
    if (jobs->count == 1)
        return;
    env_set_number(environment, "SLURM_HET_SIZE", (int64_t)jobs->count);
    env_set_number(environment, "SLURM_PACK_SIZE", (int64_t)jobs->count);
    for (size_t index = 0; index < jobs->count; index++) {
        const struct submission *submission = &invocation->components.items[index]->submission;
        export_job(environment, site, jobs->items[index], submission, text_format("_HET_GROUP_%zu", index));
        export_job(environment, site, jobs->items[index], submission, text_format("_PACK_GROUP_%zu", index));
    }
}

/* Under salloc the leader's shape is not passed off as that of a heterogeneous job. */
static void describe_whole_job(struct strings *environment, const struct jobs *jobs)
{
    static const char *const leaders[] = {
        "SLURM_JOBID",        "SLURM_JOB_ACCOUNT",   "SLURM_JOB_CPUS_PER_NODE", "SLURM_JOB_NAME",
        "SLURM_JOB_NODELIST", "SLURM_JOB_NUM_NODES", "SLURM_JOB_PARTITION",     "SLURM_JOB_QOS",
        "SLURM_NNODES",       "SLURM_NODELIST",      "SLURM_TASKS_PER_NODE"};
    static const char *const old_names[][2] = {{"SLURM_JOBID", "SLURM_JOB_ID"},
                                               {"SLURM_NNODES", "SLURM_JOB_NUM_NODES"},
                                               {"SLURM_NODELIST", "SLURM_JOB_NODELIST"}};
    int64_t tasks = 0;
    for (size_t index = 0; index < COUNT_OF(leaders); index++)
        env_unset(environment, leaders[index]);
    for (size_t group = 0; group < jobs->count; group++) {
        tasks += jobs->items[group]->request.tasks;
        for (size_t index = 0; index < COUNT_OF(old_names); index++) {
            const char *value =
                env_get(environment, text_format("%s_HET_GROUP_%zu", old_names[index][1], group));
            set_given(environment, text_format("%s_HET_GROUP_%zu", old_names[index][0], group), value);
            set_given(environment, text_format("%s_PACK_GROUP_%zu", old_names[index][0], group), value);
        }
    }
    if (tasks > 0) {
        env_set_number(environment, "SLURM_NTASKS", tasks);
        env_set_number(environment, "SLURM_NPROCS", tasks);
    }
}

struct strings variables_for_salloc(const struct session *session, const struct invocation *invocation,
                                    const struct jobs *jobs)
{
    struct strings environment = strings_from(environ);
    export_new_job(&environment, session->engine->site, invocation, jobs);
    if (jobs->count > 1)
        describe_whole_job(&environment, jobs);
    folder_export(session->home, session->engine->site, session->user, NULL, &environment);
    return environment;
}

static void export_shape(struct strings *environment, const struct step_run *run)
{
    struct strings names = {0};
    struct numbers counts = {0};
    int64_t tasks = 0;
    list_each(part, &run->parts) {
        list_each(share, &part->layout.allocation.shares) {
            list_add(&names, run->session->engine->site->nodes.items[share->node].name);
            list_add(&counts, share->tasks);
            tasks += share->tasks;
        }
    }
    env_set_number(environment, "SLURM_STEP_ID", run->number);
    env_set_number(environment, "SLURM_STEPID", run->number);
    env_set(environment, "SLURM_STEP_NODELIST", hostlist_fold(&names));
    env_set_number(environment, "SLURM_STEP_NUM_NODES", (int64_t)names.count);
    env_set_number(environment, "SLURM_STEP_NUM_TASKS", tasks);
    env_set(environment, "SLURM_STEP_TASKS_PER_NODE", slurm_counts_text(&counts));
    if (run->parts.count > 1) {
        env_set(environment, "SLURM_JOB_NODELIST", hostlist_fold(&names));
        env_set(environment, "SLURM_NODELIST", hostlist_fold(&names));
        env_set_number(environment, "SLURM_JOB_NUM_NODES", (int64_t)names.count);
    }
    if (run->invocation->first->preserve_env && !run->owns_job)
        return;
    env_set_number(environment, "SLURM_NNODES", (int64_t)names.count);
    env_set_number(environment, "SLURM_NTASKS", tasks);
    env_set_number(environment, "SLURM_NPROCS", tasks);
    env_set(environment, "SLURM_TASKS_PER_NODE", slurm_counts_text(&counts));
}

static void export_cpu_binding(struct strings *environment, const struct component *component)
{
    const char *type = component->cpu_bind_type, *list = text_or(component->cpu_bind_list, "");
    const char *verbosity = component->cpu_bind_verbose ? "verbose" : "quiet";
    if (!type && component->submission.request.threads_per_core)
        type = "threads";
    if (!type)
        return;
    env_set(environment, "SLURM_CPU_BIND", text_format("%s,%s%s", verbosity, type, list));
    env_set(environment, "SLURM_CPU_BIND_TYPE", type);
    env_set(environment, "SLURM_CPU_BIND_LIST", list);
    env_set(environment, "SLURM_CPU_BIND_VERBOSE", verbosity);
}

static void export_srun(struct strings *environment, const struct step_run *run, const struct step_part *part)
{
    const struct component *component = part->component;
    const struct submission *submission = &component->submission;
    int64_t port = FIRST_SHOWN_PORT + (part->job->id + run->number) % SHOWN_PORTS;
    env_set(environment, "SLURM_LAUNCH_NODE_IPADDR", LOOPBACK);
    env_set(environment, "SLURM_SRUN_COMM_HOST", LOOPBACK);
    env_set_number(environment, "SLURM_SRUN_COMM_PORT", port);
    env_set_number(environment, "SLURM_STEP_LAUNCHER_PORT", port);
    env_set(environment, "SLURMD_DEBUG", "2");
    env_set(environment, "SLURM_UMASK", text_format("%04o", (unsigned)submission->request.umask));
    if (!submission->details.export_list || text_after_nocase(submission->details.export_list, "ALL"))
        env_set_number(environment, "SRUN_DEBUG",
                       USUAL_LOG_LEVEL + submission->verbosity - submission->quiet);
    set_given(environment, "SLURM_LABELIO", component->label ? "1" : NULL);
    set_given(environment, "SLURM_OVERCOMMIT", submission->request.overcommit ? "1" : NULL);
    set_given(environment, "SLURM_TRES_PER_TASK", submission->details.tres_per_task);
    set_given(environment, "SLURM_JOB_NAME",
              component_typed(component, "job-name") ? submission->request.name : NULL);
    if (submission->request.cpus_per_task)
        env_set_number(environment, "SLURM_CPUS_PER_TASK", submission->request.cpus_per_task);
    if (!run->owns_job || run->parts.count > 1)
        env_set(environment, "SLURM_DISTRIBUTION",
                text_lower(text_slice(part->layout.distribution, strcspn(part->layout.distribution, ","))));
    export_cpu_binding(environment, component);
}

struct strings variables_for_node(const struct step_run *run, const struct step_part *part,
                                  size_t share_index, int64_t node_id, const struct numbers *ranks)
{
    const struct site *site = run->session->engine->site;
    const struct job *leader = run->jobs.items[0];
    struct strings environment = {0};
    export_environment(&part->component->submission, &environment);
    propagation_pack(&environment, part->component->submission.propagate, site);
    if (component_typed(part->component, "export"))
        env_unset(&environment, "SLURM_EXPORT_ENV");
    if (run->owns_job) {
        export_new_job(&environment, site, run->invocation, &run->jobs);
        env_unset(&environment, "SLURM_OPEN_MODE");
        env_set(&environment, "SLURM_JOB_GROUP", user_group(leader->request.user));
    } else if (component_typed(part->component, "jobid")) {
        slurm_export_allocation(&environment, site, leader, "");
    }
    env_unset(&environment, "SLURM_GPUS_ON_NODE");
    slurm_export_node(&environment, site, part->job, &part->layout.allocation.shares.items[share_index]);
    export_shape(&environment, run);
    export_srun(&environment, run, part);

    struct buf numbers = {0};
    list_each(rank, ranks) {
        buf_separate(&numbers, ",");
        buf_add_number(&numbers, *rank);
    }
    env_set(&environment, "SLURM_GTIDS", buf_text(&numbers));
    env_set_number(&environment, "SLURM_NODEID", node_id);
    if (part->job->allocation.tres.gpus > 0) {
        env_unset(&environment, "CUDA_VISIBLE_DEVICES");
        env_unset(&environment, "SLURM_STEP_GPUS");
    }
    launch_export(run->session->home, site, leader->request.user, run->spool,
                  processes_mark(leader->attempt, run->number), &environment);
    return environment;
}

struct strings variables_for_task(const struct strings *node_variables, int64_t rank, int64_t local_rank,
                                  int64_t gpu_mask)
{
    struct strings environment = {0};
    list_each(entry, node_variables)
        list_add(&environment, *entry);
    env_set_number(&environment, "SLURM_PROCID", rank);
    env_set_number(&environment, "SLURM_LOCALID", local_rank);
    if (gpu_mask) {
        env_set(&environment, "CUDA_VISIBLE_DEVICES", slurm_gpu_indexes(gpu_mask));
        env_set(&environment, "SLURM_STEP_GPUS", slurm_gpu_indexes(gpu_mask));
    }
    return environment;
}
