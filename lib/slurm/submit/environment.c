#include "slurm/submit/environment.h"

#include "base/users.h"
#include "cluster/mpi_variables.h"
#include "slurm/job/gres_variables.h"

/* Where variables go, and what is appended to their names. */
struct exporter {
    struct strings *environment;
    const char *suffix;
};

/* NULL sets nothing. */
static void put(const struct exporter *to, const char *name, const char *value)
{
    if (value)
        env_set(to->environment, *to->suffix ? text_format("%s%s", name, to->suffix) : name, value);
}

/* Zero sets nothing. */
static void put_count(const struct exporter *to, const char *name, int64_t count)
{
    if (count)
        put(to, name, text_of_number(count));
}

static void put_task_count(const struct exporter *to, int64_t tasks)
{
    put_count(to, "SLURM_NTASKS", tasks);
    put_count(to, "SLURM_NPROCS", tasks);
}

const char *slurm_counts_text(const struct numbers *counts)
{
    struct buf text = {0};
    for (size_t first = 0, next = 0; first < counts->count; first = next) {
        while (next < counts->count && counts->items[next] == counts->items[first])
            next++;
        buf_separate(&text, ",");
        buf_add_number(&text, counts->items[first]);
        if (next - first > 1)
            buf_format(&text, "(x%zu)", next - first);
    }
    return buf_text(&text);
}

/* ---- What echoes the options ---- */

void slurm_export_origin(struct strings *environment, const struct submission *submission)
{
    const struct exporter to = {environment, ""};
    put(&to, "SLURM_SUBMIT_DIR", submission->request.submit_dir);
    put(&to, "SLURM_SUBMIT_HOST", submission->details.submit_host);
}

void slurm_export_options(struct strings *environment, const struct submission *submission,
                          const char *suffix)
{
    static const char *const open_modes[] = {[OPEN_MODE_APPEND] = "a", [OPEN_MODE_TRUNCATE] = "t"};
    const struct request *request = &submission->request;
    const struct slurm_details *details = &submission->details;
    const struct exporter to = {environment, suffix};

    if (!*suffix)
        slurm_export_origin(environment, submission);
    put(&to, "SLURM_JOB_NAME", request->name);
    put(&to, "SLURM_JOB_DEPENDENCY", submission->dependency);
    put(&to, "SLURM_OPEN_MODE", open_modes[details->open_mode]);
    put(&to, "SLURM_ACCTG_FREQ", details->accounting_frequency);
    put(&to, "SLURM_CPU_FREQ_REQ", details->cpu_frequency);
    put(&to, "SLURM_MEM_BIND", details->memory_bind);
    if (details->memory_bind)
        put(&to, "SLURM_MEM_BIND_VERBOSE", text_after(details->memory_bind, "verbose") ? "verbose" : "quiet");
    put(&to, "SLURM_PROFILE", details->profile);
    put(&to, "SLURM_CONTAINER", details->container);
    put(&to, "SLURM_CONTAINER_ID", details->container_id);

    /* sbatch works out no count for a component of a heterogeneous job. */
    bool is_told = !request->het_size || request->kind != JOB_BATCH || submission_given(submission, "ntasks");
    put_task_count(&to, details->tasks_given && is_told ? request->tasks : 0);
    put_count(&to, "SLURM_CPUS_PER_TASK", request->cpus_per_task);
    put_count(&to, "SLURM_NTASKS_PER_NODE", request->tasks_per_node);
    put_count(&to, "SLURM_NTASKS_PER_CORE",
              request->takes_task_default == CHOICE_YES ? 0 : request->tasks_per_core);
    put_count(&to, "SLURM_NTASKS_PER_SOCKET", request->tasks_per_socket);
    put_count(&to, "SLURM_NTASKS_PER_GPU", request->tasks_per_gpu);
    put_count(&to, "SLURM_THREADS_PER_CORE", request->threads_per_core);
    put_count(&to, "SLURM_OVERCOMMIT", request->overcommit);
    put(&to, "SLURM_HINT", submission->hint);
    put(&to, "SLURM_DISTRIBUTION", details->plane_size ? "plane" : details->distribution);
    put_count(&to, "SLURM_DIST_PLANESIZE", details->plane_size);
    if (text_equal_nocase(details->distribution, "arbitrary"))
        put(&to, "SLURM_ARBITRARY_NODELIST", request->required_nodes);

    put(&to, "SLURM_GPUS", submission->gpus);
    put(&to, "SLURM_GPUS_PER_NODE", submission->gpus_per_node);
    put(&to, "SLURM_GPUS_PER_SOCKET", submission->gpus_per_socket);
    put(&to, "SLURM_GPU_FREQ", submission->gpu_frequency);
    put_count(&to, "SLURM_CPUS_PER_GPU", request->cpus_per_gpu);
    put_count(&to, "SLURM_MEM_PER_GPU", request->memory_basis == MEMORY_PER_GPU ? request->memory : 0);
    put(&to, "SLURM_TRES_BIND", submission->details.tres_bind);
    put(&to, "SLURM_TRES_PER_TASK", submission->details.tres_per_task);
}

/* ---- What the cluster granted ---- */

static bool has_gres_per_task(const struct request *request)
{
    list_each(gres, &request->gres)
        if (gres->basis == GRES_PER_TASK)
            return true;
    return false;
}

int64_t slurm_usable_cpus(const struct site *site, const struct job *job, const struct share *share)
{
    int64_t threads = site->nodes.items[share->node].hardware->threads_per_core,
            used = job->request.threads_per_core;
    return used && used < threads ? divide_up(share->cpus, threads) * used : share->cpus;
}

void slurm_export_allocation(struct strings *environment, const struct site *site, const struct job *job,
                             const char *suffix)
{
    const struct request *request = &job->request;
    const struct exporter to = {environment, suffix};

    put_count(&to, "SLURM_JOB_ID", job->id);
    put(&to, "SLURM_JOB_NAME", request->name);
    put(&to, "SLURM_JOB_PARTITION", job->allocation.partition);
    put(&to, "SLURM_JOB_ACCOUNT", request->account);
    put(&to, "SLURM_JOB_QOS", request->qos);
    put(&to, "SLURM_JOB_RESERVATION", request->reservation);
    put_count(&to, "SLURM_MEM_PER_NODE", request->memory_basis == MEMORY_PER_NODE ? request->memory : 0);
    put_count(&to, "SLURM_MEM_PER_CPU", request->memory_basis == MEMORY_PER_CPU ? request->memory : 0);
    struct numbers cpus = {0}, tasks = {0};
    int64_t all_tasks = 0;
    list_each(share, &job->allocation.shares) {
        list_add(&cpus, slurm_usable_cpus(site, job, share));
        list_add(&tasks, share->tasks);
        all_tasks += share->tasks;
    }
    put(&to, "SLURM_JOB_NODELIST", job->allocation.node_names);
    put_count(&to, "SLURM_JOB_NUM_NODES", (int64_t)cpus.count);
    put(&to, "SLURM_JOB_CPUS_PER_NODE", slurm_counts_text(&cpus));
    put(&to, "SLURM_TASKS_PER_NODE", slurm_counts_text(&tasks));
    if (!*suffix || text_equal(suffix, "_HET_GROUP_0"))
        mpi_variables_for_slots(environment, site, all_tasks);
    /* SLURM_NTASKS is set only if some option speaks of tasks. */
    bool has_count = (request->tasks || request->tasks_per_node) && !slurm_details_of(request).has_site_tasks;
    if ((has_count || request->tasks_per_gpu || has_gres_per_task(request)) &&
        !(request->het_size && request->kind == JOB_BATCH))
        put_task_count(&to, all_tasks);
    if (*suffix)
        return;
    put(&to, "SLURM_CLUSTER_NAME", slurm_job_cluster(site, &job->request));
    put_count(&to, "SLURM_JOBID", job->id);
    put(&to, "SLURM_NODELIST", job->allocation.node_names);
    put_count(&to, "SLURM_NNODES", (int64_t)job->allocation.shares.count);
}

void slurm_export_node(struct strings *environment, const struct site *site, const struct job *job,
                       const struct share *share)
{
    /* The controller writes a year for "no limit". */
    const int64_t longest = (int64_t)365 * DAY;
    const struct slurm_details details = slurm_details_of(&job->request);
    const struct exporter to = {environment, ""};
    const char *node = site->nodes.items[share->node].name;
    int64_t limit = job_time_limit(job);

    put(&to, "SLURMD_NODENAME", node);
    put(&to, "SLURM_TOPOLOGY_ADDR", node);
    put(&to, "SLURM_TOPOLOGY_ADDR_PATTERN", "node");
    put_count(&to, "SLURM_CPUS_ON_NODE", slurm_usable_cpus(site, job, share));
    put(&to, "SLURM_JOB_USER", job->request.user);
    env_set_number(environment, "SLURM_JOB_UID", user_id(job->request.user));
    env_set_number(environment, "SLURM_JOB_GID", user_group_id(job->request.user));
    put_count(&to, "SLURM_JOB_START_TIME", job->start_time);
    put_count(&to, "SLURM_JOB_END_TIME", sum_of(job->start_time, limit == UNLIMITED ? longest : limit));
    put(&to, "SLURM_JOB_LICENSES", text_empty(details.licenses) ? NULL : details.licenses);
    put(&to, "SLURM_OOM_KILL_STEP", details.oom_kill_step ? "1" : "0");
    env_set_default(environment, "SLURM_PRIO_PROCESS", "0");
    put_count(&to, "SLURM_RESTART_COUNT", job->restarts);
    env_set_default(environment, "TMPDIR", "/tmp");
    if (job->array_id) {
        const struct ranges *tasks = &job->request.array;
        env_set_number(environment, "SLURM_ARRAY_JOB_ID", job->array_id);
        env_set_number(environment, "SLURM_ARRAY_TASK_ID", job->task);
        env_set_number(environment, "SLURM_ARRAY_TASK_COUNT", ranges_size(tasks));
        env_set_number(environment, "SLURM_ARRAY_TASK_MIN", ranges_first(tasks));
        env_set_number(environment, "SLURM_ARRAY_TASK_MAX", ranges_last(tasks));
        env_set_number(environment, "SLURM_ARRAY_TASK_STEP", larger_of(details.array_step, 1));
    }
    gres_variables_for_node(environment, site, share);
}

/* ---- Batch scripts ---- */

void slurm_export_launchers(struct strings *environment)
{
    env_set_default(environment, "HYDRA_BOOTSTRAP", "slurm");
    env_set_default(environment, "HYDRA_LAUNCHER_EXTRA_ARGS", "--external-launcher");
    env_set_default(environment, "I_MPI_HYDRA_BOOTSTRAP", "slurm");
    env_set_default(environment, "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS", "--external-launcher");
    env_set_default(environment, "OMPI_MCA_plm_slurm_args", "--external-launcher");
    env_set_default(environment, "PRTE_MCA_plm_slurm_args", "--external-launcher");
}

void slurm_export_batch(struct strings *environment, const struct site *site, const struct job *job,
                        const struct jobs *components)
{
    const struct share *share = &job->allocation.shares.items[0];
    const struct exporter to = {environment, ""};

    slurm_export_allocation(environment, site, job, "");
    slurm_export_node(environment, site, job, share);
    put(&to, "HOSTNAME", site->nodes.items[share->node].name);
    /* The CPUs that a task has only through DefCpuPerGPU go unmentioned. */
    bool has_wide_tasks =
        job->request.cpus_per_task > 1 && !components->count &&
        !slurm_details_of(&job->request).has_site_cpus &&
        (slurm_details_of(&job->request).cpus_per_task_given || !has_gres_per_task(&job->request));
    /* Most variables inherited from an outer job stay as they are, but this one is corrected. */
    if (has_wide_tasks || env_get(environment, "SLURM_CPUS_PER_TASK"))
        put_count(&to, "SLURM_CPUS_PER_TASK", larger_of(job->request.cpus_per_task, 1));
    gres_variables_for_script(environment, site, share);
    put(&to, "ENVIRONMENT", "BATCH");
    put(&to, "SLURM_GTIDS", "0");
    put(&to, "SLURM_LOCALID", "0");
    put(&to, "SLURM_NODEID", "0");
    put(&to, "SLURM_PROCID", "0");
    slurm_export_launchers(environment);
    if (!components->count)
        return;
    put(&to, "SLURM_NTASKS", env_get(environment, "SLURM_NTASKS_HET_GROUP_0"));
    put(&to, "SLURM_NPROCS", env_get(environment, "SLURM_NTASKS_HET_GROUP_0"));
    put_count(&to, "SLURM_HET_SIZE", (int64_t)components->count);
    put_count(&to, "SLURM_PACK_SIZE", (int64_t)components->count);
    for (size_t i = 0; i < components->count; i++) {
        slurm_export_allocation(environment, site, components->items[i], text_format("_HET_GROUP_%zu", i));
        slurm_export_allocation(environment, site, components->items[i], text_format("_PACK_GROUP_%zu", i));
    }
}
