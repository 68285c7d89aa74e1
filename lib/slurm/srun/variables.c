/* The environment of a step's tasks, and of salloc's command. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/hostlist.h"
#include "base/users.h"
#include "cluster/environment.h"
#include "cluster/mpi_variables.h"
#include "cluster/storage.h"
#include "machine/contact.h"
#include "machine/processes.h"
#include "machine/spool.h"
#include "slurm/job/gres_variables.h"
#include "slurm/srun/step.h"
#include "slurm/submit/environment.h"
#include "slurm/submit/setters.h"

/* Nothing listens: srun and its tasks talk through pipes. */
enum { FIRST_SHOWN_PORT = 32768, SHOWN_PORTS = 28000, USUAL_LOG_LEVEL = 3 };

#define LOOPBACK "127.0.0.1"

static void set_given(struct strings *environment, const char *name, const char *value)
{
    if (value)
        env_set(environment, name, value);
}

/* Unlike a batch script, these commands are told only the memory that was asked for, and not its default. */
static bool names_memory(const struct submission *submission)
{
    return submission_given(submission, "mem") || submission_given(submission, "mem-per-cpu") ||
           submission->has_site_memory;
}

static void unset_memory(struct strings *environment, const char *suffix)
{
    env_unset(environment, text_format("SLURM_MEM_PER_CPU%s", suffix));
    env_unset(environment, text_format("SLURM_MEM_PER_NODE%s", suffix));
}

static void export_het_size(struct strings *environment, const struct jobs *jobs)
{
    env_set_number(environment, "SLURM_HET_SIZE", (int64_t)jobs->count);
    env_set_number(environment, "SLURM_PACK_SIZE", (int64_t)jobs->count);
}

static void set_count(struct strings *environment, const char *name, int64_t count)
{
    if (count)
        env_set_number(environment, name, count);
}

/* ---- salloc ---- */

static void export_job(struct strings *environment, const struct site *site, const struct job *job,
                       const struct submission *submission, const char *suffix)
{
    slurm_export_options(environment, submission, suffix);
    slurm_export_allocation(environment, site, job, suffix);
    if (!names_memory(submission))
        unset_memory(environment, suffix);
}

static void export_component(struct strings *environment, const struct site *site, const struct job *job,
                             const struct submission *submission, const char *suffix)
{
    static const struct setting old_names[] = {{"SLURM_JOBID", "SLURM_JOB_ID"},
                                               {"SLURM_NNODES", "SLURM_JOB_NUM_NODES"},
                                               {"SLURM_NODELIST", "SLURM_JOB_NODELIST"}};
    export_job(environment, site, job, submission, suffix);
    for (size_t index = 0; index < COUNT_OF(old_names); index++)
        set_given(environment, text_format("%s%s", old_names[index].name, suffix),
                  env_get(environment, text_format("%s%s", old_names[index].value, suffix)));
    env_unset(environment, text_format("SLURM_NTASKS_PER_CORE%s", suffix));
}

/* Few variables have a plain name, and the counts of tasks for each node or core are the last component's. */
static void export_het_job(struct strings *environment, const struct site *site,
                           const struct invocation *invocation, const struct jobs *jobs)
{
    int64_t tasks = 0;
    bool counts_all_tasks = true;
    slurm_export_origin(environment, &invocation->first->submission);
    env_set(environment, "SLURM_CLUSTER_NAME", slurm_job_cluster(site, &jobs->items[0]->request));
    env_set_number(environment, "SLURM_JOB_ID", jobs->items[0]->id);
    export_het_size(environment, jobs);
    for (size_t index = 0; index < jobs->count; index++) {
        const struct submission *submission = &invocation->components.items[index]->submission;
        const struct job *job = jobs->items[index];
        export_component(environment, site, job, submission, text_format("_HET_GROUP_%zu", index));
        export_component(environment, site, job, submission, text_format("_PACK_GROUP_%zu", index));
        set_count(environment, "SLURM_NTASKS_PER_NODE", submission->request.tasks_per_node);
        set_count(environment, "SLURM_NTASKS_PER_CORE", submission->request.tasks_per_core);
        tasks += submission->request.tasks;
        counts_all_tasks &= submission->request.tasks > 0;
    }
    set_count(environment, "SLURM_NTASKS", counts_all_tasks ? tasks : 0);
    set_count(environment, "SLURM_NPROCS", counts_all_tasks ? tasks : 0);
}

struct strings variables_for_salloc(const struct session *session, const struct invocation *invocation,
                                    const struct jobs *jobs)
{
    struct strings environment = strings_from(environ);
    slurm_export_launchers(&environment);
    if (jobs->count > 1)
        export_het_job(&environment, session->engine->site, invocation, jobs);
    else
        export_job(&environment, session->engine->site, jobs->items[0], &invocation->first->submission, "");
    environment_add_cluster(session->home, session->engine->site, session->user, NULL, &environment);
    mpi_variables_for_job(&environment, session->engine->site);
    return environment;
}

/* ---- srun ---- */

static bool exports_all(const struct submission *submission)
{
    return !submission->details.export_list || text_after_nocase(submission->details.export_list, "ALL");
}

static void export_own_job(struct strings *environment, const struct step_run *run,
                           const struct step_part *part)
{
    const struct site *site = run->session->engine->site;
    const struct submission *submission = &part->component->submission;
    if (exports_all(submission))
        slurm_export_launchers(environment);
    env_set(environment, "SLURM_JOB_GROUP", user_group(part->job->request.user));
    if (run->jobs.count == 1)
        set_given(environment, "SLURM_JOB_DEPENDENCY", submission->dependency);
    else
        export_het_size(environment, &run->jobs);
    slurm_export_origin(environment, submission);
    slurm_export_allocation(environment, site, part->job, "");
    if (run->jobs.count > 1 || !names_memory(submission))
        unset_memory(environment, "");
}

/* srun --jobid has none of the job's variables to pass on, and makes up a few. */
static void export_found_job(struct strings *environment, const struct step_run *run,
                             const struct step_part *part)
{
    struct strings job = {0};
    slurm_export_allocation(&job, run->session->engine->site, part->job, "");
    const struct setting defaults[] = {
        {"SLURM_JOB_NAME", part->component->step_name},
        {"SLURM_JOB_NODELIST", part->layout.allocation.node_names},
        {"SLURM_NODELIST", part->job->allocation.node_names},
        {"SLURM_MEM_PER_NODE", run->parts.count == 1 ? env_get(&job, "SLURM_MEM_PER_NODE") : NULL},
    };
    for (size_t index = 0; index < COUNT_OF(defaults); index++)
        if (!env_get(environment, defaults[index].name))
            set_given(environment, defaults[index].name, defaults[index].value);
    env_set_number(environment, "SLURM_JOB_ID", part->job->id);
    env_set_number(environment, "SLURM_JOBID", part->job->id);
    env_set(environment, "SLURM_JOB_CPUS_PER_NODE", env_get(&job, "SLURM_JOB_CPUS_PER_NODE"));
    env_set(environment, "SLURM_JOB_PARTITION", part->job->allocation.partition);
}

/* A node of the step, or of its jobs. Slurm lists them by name, whichever part they belong to. */
struct listed_node {
    const char *name;
    int64_t count;
};

static int compare_nodes(const void *one, const void *other)
{
    return hostlist_compare(((const struct listed_node *)one)->name,
                            ((const struct listed_node *)other)->name);
}

/* The CPUs of each of the jobs' nodes, or the tasks of each of the step's. Adds their names. */
static struct numbers count_by_node(const struct step_run *run, bool of_jobs, struct strings *names)
{
    const struct site *site = run->session->engine->site;
    struct numbers counts = {0};
    struct {
        LIST_OF(struct listed_node);
    } nodes = {0};
    list_each(part, &run->parts)
        list_each(share, of_jobs ? &part->job->allocation.shares : &part->layout.allocation.shares)
            list_add(&nodes, (struct listed_node){site->nodes.items[share->node].name,
                                                  of_jobs ? slurm_usable_cpus(site, part->job, share)
                                                          : share->tasks});
    if (run->parts.count > 1)
        list_sort(&nodes, compare_nodes);
    list_each(node, &nodes) {
        list_add(names, node->name);
        list_add(&counts, node->count);
    }
    return counts;
}

/* In a heterogeneous job the plain names come to describe the components that the step is in. */
static void export_het_groups(struct strings *environment, const struct step_run *run)
{
    const struct job *last = run->parts.items[run->parts.count - 1].job;
    struct numbers cpus = count_by_node(run, true, &(struct strings){0});
    env_set_number(environment, "SLURM_JOB_ID", run->jobs.items[0]->id);
    env_set_number(environment, "SLURM_JOBID", run->jobs.items[0]->id);
    env_set(environment, "SLURM_JOB_CPUS_PER_NODE", slurm_counts_text(&cpus));
    env_set(environment, "SLURM_JOB_NAME", last->request.name);
    env_set(environment, "SLURM_JOB_PARTITION", last->allocation.partition);
    if (run->parts.count > 1)
        return;
    env_set(environment, "SLURM_JOB_NODELIST", last->allocation.node_names);
    env_set(environment, "SLURM_NODELIST", last->allocation.node_names);
    env_set_number(environment, "SLURM_JOB_NUM_NODES", (int64_t)last->allocation.shares.count);
}

static void export_shape(struct strings *environment, const struct step_run *run)
{
    struct strings names = {0};
    struct numbers counts = count_by_node(run, false, &names);
    int64_t tasks = 0;
    list_each(count, &counts)
        tasks += *count;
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
    if (run->invocation->first->preserve_env && run->scope != SCOPE_OWN_JOB)
        return;
    env_set_number(environment, "SLURM_NNODES", (int64_t)names.count);
    env_set_number(environment, "SLURM_NTASKS", tasks);
    env_set_number(environment, "SLURM_NPROCS", tasks);
    env_set(environment, "SLURM_TASKS_PER_NODE", slurm_counts_text(&counts));
}

static void export_gpu_options(struct strings *environment, const struct submission *submission,
                               const char *suffix)
{
    const struct request *request = &submission->request;
    const struct setting variables[] = {
        {"SLURM_GPUS", submission->gpus},
        {"SLURM_GPUS_PER_NODE", submission->gpus_per_node},
        {"SLURM_GPUS_PER_SOCKET", submission->gpus_per_socket},
        {"SLURM_GPU_FREQ", submission->gpu_frequency},
        {"SLURM_CPUS_PER_GPU", request->cpus_per_gpu ? text_of_number(request->cpus_per_gpu) : NULL},
        {"SLURM_MEM_PER_GPU",
         request->memory_basis == MEMORY_PER_GPU ? text_of_number(request->memory) : NULL},
        {"SLURM_TRES_BIND", submission->details.tres_bind},
        {"SLURM_TRES_PER_TASK", submission->details.tres_per_task},
    };
    for (size_t index = 0; index < COUNT_OF(variables); index++)
        set_given(environment, text_format("%s%s", variables[index].name, suffix), variables[index].value);
}

/* srun sets these in its own environment, so the tasks of one part get those of the others too. */
static void export_options(struct strings *environment, const struct step_run *run)
{
    list_each(part, &run->parts) {
        const struct submission *submission = &part->component->submission;
        export_gpu_options(environment, submission, run->parts.count > 1 ? submission->variable_suffix : "");
        set_count(environment, "SLURM_CPUS_PER_TASK", submission->request.cpus_per_task);
        set_count(environment, "SLURM_NTASKS_PER_NODE", submission->request.tasks_per_node);
        set_count(environment, "SLURM_NTASKS_PER_TRES", submission->request.tasks_per_gpu);
        set_count(environment, "SLURM_THREADS_PER_CORE", submission->request.threads_per_core);
        set_count(environment, "SLURM_NTASKS_PER_CORE", submission->request.tasks_per_core);
        set_count(environment, "SLURM_NTASKS_PER_SOCKET", submission->request.tasks_per_socket);
        set_count(environment, "SLURM_OOM_KILL_STEP", submission->details.oom_kill_step);
        set_given(environment, "SLURM_NETWORK", submission->details.network);
        set_given(environment, "SLURM_CPU_FREQ_REQ", submission->details.cpu_frequency);
    }
}

int64_t variables_umask(const struct step_part *part)
{
    const char *inherited = getenv("SLURM_UMASK");
    return inherited ? strtol(inherited, NULL, 8) & 0777 : part->component->submission.request.umask;
}

/* `name` is SLURM_CPU_BIND or SLURM_MEM_BIND. */
static void export_binding(struct strings *environment, const char *name, bool is_verbose, const char *type,
                           const char *list)
{
    const char *verbosity = is_verbose ? "verbose" : "quiet";
    env_set(environment, name, text_format("%s,%s%s", verbosity, type, list));
    env_set(environment, text_format("%s_TYPE", name), type);
    env_set(environment, text_format("%s_LIST", name), list);
    env_set(environment, text_format("%s_VERBOSE", name), verbosity);
}

static void export_bindings(struct strings *environment, const struct component *component)
{
    struct strings words = binding_words(text_or(component->submission.details.memory_bind, ""));
    const char *kind = "";
    bool is_verbose = false;
    if (component->cpu_bind_type || component->submission.request.threads_per_core)
        export_binding(environment, "SLURM_CPU_BIND", component->cpu_bind_verbose,
                       text_or(component->cpu_bind_type, "threads"), text_or(component->cpu_bind_list, ""));
    list_each(word, &words) {
        is_verbose |= text_is_among(*word, "v verbose");
        kind = text_is_among(*word, "v verbose q quiet sort nosort p prefer") ? kind : *word;
    }
    size_t length = strcspn(kind, ":") + (strchr(kind, ':') != NULL);
    if (*kind)
        export_binding(environment, "SLURM_MEM_BIND", is_verbose, text_slice(kind, length), kind + length);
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
    env_set(environment, "SLURM_UMASK", text_format("%04o", (unsigned)variables_umask(part)));
    if (exports_all(submission))
        env_set_number(environment, "SRUN_DEBUG",
                       USUAL_LOG_LEVEL + submission->verbosity - submission->quiet);
    if (submission->gpu_bind || submission_given(submission, "tres-bind"))
        set_given(environment, "SLURMD_TRES_BIND", submission->details.tres_bind);
    set_given(environment, "SLURMD_TRES_FREQ", submission->details.tres_frequency);
    set_given(environment, "SLURM_LABELIO", component->label ? "1" : NULL);
    set_given(environment, "SLURM_OVERCOMMIT", submission->request.overcommit ? "1" : NULL);
    if (component_typed(component, "job-name") && run->parts.count == 1)
        env_set(environment, "SLURM_JOB_NAME", submission->request.name);
    set_given(environment, "SLURM_DISTRIBUTION", part->request.distribution);
    set_count(environment, "SLURM_DIST_PLANESIZE", part->request.plane_size);
    export_bindings(environment, component);
}

/* Tasks see whole cores. With --cpus-per-gpu a step may be put down for more CPUs than its job has, or see
 * more than it is put down for. */
static struct share visible_share(const struct site *site, const struct step_part *part, size_t share_index)
{
    struct share share = part->layout.allocation.shares.items[share_index];
    int64_t threads = site->selection.consumables.unit != UNIT_CPU
                          ? site->nodes.items[share.node].hardware->threads_per_core
                          : 1;
    share.cpus = product_of(divide_up(share.cpus, larger_of(threads, 1)), larger_of(threads, 1));
    if (part->layout.allocation.shares.count == 1)
        share.cpus = larger_of(share.cpus, part->request.cpus_for_gpus);
    list_each(held, &part->job->allocation.shares)
        if (held->node == share.node)
            share.cpus = smaller_of(share.cpus, held->cpus);
    return share;
}

/* It is told of the job's GPUs as a batch script is, and hands no distribution on to its own steps. */
static void export_interactive(struct strings *environment, const struct site *site,
                               const struct share *share)
{
    gres_variables_for_script(environment, site, share);
    if (!getenv("SLURM_DISTRIBUTION"))
        env_unset(environment, "SLURM_DISTRIBUTION");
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
    if (run->scope == SCOPE_OWN_JOB)
        export_own_job(&environment, run, part);
    else
        export_found_job(&environment, run, part);
    if (run->jobs.count > 1)
        export_het_groups(&environment, run);
    struct share share = visible_share(site, part, share_index);
    gres_variables_clear(&environment, site, part->job, share.node);
    slurm_export_node(&environment, site, part->job, &share);
    env_set_number(&environment, "SLURM_CPUS_ON_NODE", share.cpus);
    export_options(&environment, run);
    export_shape(&environment, run);
    export_srun(&environment, run, part);

    struct buf numbers = {0};
    list_each(rank, ranks) {
        buf_separate(&numbers, ",");
        buf_add_number(&numbers, *rank);
    }
    env_set(&environment, "SLURM_GTIDS", buf_text(&numbers));
    env_set_number(&environment, "SLURM_NODEID", node_id);
    if (step_is_interactive(run))
        export_interactive(&environment, site, &share);
    environment_add_job(run->session->home, site, leader->request.user, run->spool,
                        processes_mark(leader->attempt, run->number), site->nodes.items[share.node].name,
                        &environment);
    if (site->temporary_variables.count)
        storage_offer_temporary(site, spool_share_scratch(run->spool, leader), &environment);
    return environment;
}

struct strings variables_for_hook(const struct step_run *run, const char *context)
{
    const struct step_part *part = run->parts.items;
    const char *user = part->job->request.user;
    struct strings environment = strings_from(environ), all = {0};
    if (run->scope == SCOPE_OWN_JOB)
        export_own_job(&environment, run, part);
    else
        export_found_job(&environment, run, part);
    export_options(&environment, run);
    export_shape(&all, run);
    list_each(variable, &all)
        if (!text_after(*variable, "SLURM_STEP_") || text_after(*variable, "SLURM_STEP_ID="))
            env_set(&environment, text_slice(*variable, strcspn(*variable, "=")), strchr(*variable, '=') + 1);
    env_set(&environment, "SLURM_JOB_USER", user);
    env_set_number(&environment, "SLURM_JOB_UID", user_id(user));
    env_set_number(&environment, "SLURM_JOB_GID", user_group_id(user));
    env_set(&environment, "SLURM_SCRIPT_CONTEXT", context);
    env_set(&environment, HOME_VARIABLE, run->session->home);
    env_set(&environment, MARK_VARIABLE, processes_mark(run->jobs.items[0]->attempt, run->number));
    return environment;
}

struct strings variables_for_task(const struct strings *node_variables, int64_t rank, int64_t local_rank)
{
    struct strings environment = {0};
    list_each(entry, node_variables)
        list_add(&environment, *entry);
    env_set_number(&environment, "SLURM_PROCID", rank);
    env_set_number(&environment, "SLURM_LOCALID", local_rank);
    return environment;
}
