/* seff: what one job used, beside what it was given. */
#include <inttypes.h>

#include "base/users.h"
#include "slurm/sacct/sacct.h"

enum { MICROSECONDS = 1000000, STATUS_UNSPLIT_ARRAY = 3 };

struct figures {
    enum slurm_state state;
    int exit_code;
    int64_t cpus, nodes;
    int64_t cpu_seconds, wall_seconds;
    int64_t used_kb, given_kb;
    bool is_memory_per_node;
};

/* The CPU time of all steps, and the memory of the step whose tasks together had the most. */
static void add_steps(struct figures *figures, struct record record, const struct record_selection *selection)
{
    int64_t microseconds = 0;

    list_each(step, record.steps) {
        const struct usage *usage = &step->outcome.usage;
        record.step = step;
        if (!record_is_selected(selection, &record))
            continue;
        microseconds += usage->user_microseconds + usage->system_microseconds;
        figures->used_kb = larger_of(figures->used_kb, usage_of_tasks(step, USE_RSS, step->tasks) / KIBI);
    }
    figures->cpu_seconds = (microseconds + MICROSECONDS / 2) / MICROSECONDS;
}

static struct figures figures_of(const struct record_view *view, const struct job *job,
                                 const struct record_selection *selection)
{
    struct steps steps = record_steps(view, job);
    struct record record = {view, job, &steps, NULL};
    struct tres given = record_allocated(&record);
    struct figures figures = {.state = slurm_recorded_state(job),
                              .exit_code = record_whole_outcome(&record).exit_code,
                              .cpus = larger_of(given.cpus, 1),
                              .nodes = larger_of(given.nodes, 1),
                              .wall_seconds = record_elapsed(&record),
                              .given_kb = product_of(given.memory, KIBI),
                              .is_memory_per_node = job->request.memory_basis != MEMORY_PER_CPU};

    add_steps(&figures, record, selection);
    return figures;
}

static const char *memory_text(double kilobytes)
{
    const char *unit = "KMGTPE";

    if (kilobytes <= 0)
        return "0.00 MB";
    for (; kilobytes >= KIBI && unit[1]; unit++)
        kilobytes /= KIBI;
    return text_format("%.2f %cB", kilobytes, *unit);
}

static double percent(int64_t part, int64_t whole)
{
    return whole ? (double)part / (double)whole * 100 : 0;
}

static void print_efficiency(FILE *out, const struct figures *figures)
{
    /* What Slurm's number for "none" comes out as, for a job that was never given memory. */
    static const char no_memory[] = "16.00 B";
    int64_t core_seconds = product_of(figures->wall_seconds, figures->cpus);
    double given = (double)figures->given_kb;
    double each = given / (double)(figures->is_memory_per_node ? figures->nodes : figures->cpus);

    fprintf(out, "CPU Utilized: %s\n", duration_clock(figures->cpu_seconds));
    fprintf(out, "CPU Efficiency: %.2f%% of %s core-walltime\n", percent(figures->cpu_seconds, core_seconds),
            duration_clock(core_seconds));
    fprintf(out, "Job Wall-clock time: %s\n", duration_clock(figures->wall_seconds));
    fprintf(out, "Memory Utilized: %s\n", memory_text((double)figures->used_kb));
    fprintf(out, "Memory Efficiency: %.2f%% of %s (%s/%s)\n", percent(figures->used_kb, figures->given_kb),
            figures->given_kb ? memory_text(given) : no_memory,
            figures->given_kb ? memory_text(each) : no_memory, figures->is_memory_per_node ? "node" : "core");
    if (figures->state == STATE_RUNNING)
        fputs("WARNING: Efficiency statistics can only be obtained after the job has ended as seff tool is "
              "based on the accounting database data.\n",
              out);
}

/* The heading names a count of tasks that is not there. */
static void print_data(FILE *out, const struct site *site, const struct job *job,
                       const struct figures *figures)
{
    fputs("Slurm data: JobID ArrayJobID User Group State Clustername Ncpus Nnodes Ntasks Reqmem PerNode Cput "
          "Walltime Mem ExitStatus\n",
          out);
    fprintf(out, "Slurm data: %" PRId64 " %s %s %s %s %s", job->id, job->array_id ? slurm_job_label(job) : "",
            job->request.user, user_group(job->request.user), slurm_state_name(figures->state),
            site->cluster_name);
    fprintf(out, " %" PRId64 " %" PRId64 " %" PRId64 " %d %" PRId64 " %" PRId64 " %" PRId64 " %d\n\n",
            figures->cpus, figures->nodes, product_of(job->wanted.memory, KIBI), figures->is_memory_per_node,
            figures->cpu_seconds, figures->wall_seconds, figures->used_kb, figures->exit_code);
}

static void print_job(FILE *out, const struct site *site, const struct job *job,
                      const struct figures *figures)
{
    fprintf(out, "Job ID: %" PRId64 "\n", job->id);
    if (job->array_id)
        fprintf(out, "Array Job ID: %s\n", slurm_job_label(job));
    fprintf(out, "Cluster: %s\nUser/Group: %s/%s\nState: %s", site->cluster_name, job->request.user,
            user_group(job->request.user), slurm_state_name(figures->state));
    if (figures->state != STATE_PENDING && figures->state != STATE_RUNNING)
        fprintf(out, " (exit code %d)", figures->exit_code);
    if (figures->cpus == 1)
        fputs("\nCores: 1\n", out);
    else
        fprintf(out, "\nNodes: %" PRId64 "\nCores per node: %" PRId64 "\n", figures->nodes,
                figures->cpus / figures->nodes);
    if (figures->state == STATE_PENDING)
        fputs("Efficiency not available for jobs in the PENDING state.\n", out);
    else
        print_efficiency(out, figures);
}

int seff_print(FILE *out, struct session *session, const struct job_refs *refs, bool shows_data)
{
    struct record_selection selection = {.jobs = *refs, .all_users = true};
    struct record_view view = {.engine = session->engine, .now = session_accounting_time(session)};
    const struct job *job = NULL;

    record_selection_resolve(&selection, session);
    /* Of several, the lowest id counts: for an array, that of its last task. */
    struct jobs jobs = record_select_jobs(session, &selection, view.now);
    list_each(found, &jobs)
        if (!job || (*found)->id < job->id)
            job = *found;
    if (!job) {
        console_fail(SEFF_NO_JOB);
        return SEFF_STATUS_NO_JOB;
    }
    if (job->tasks.count) {
        console_fail("Badly formatted array jobid %" PRId64 " with task_id = -2", job->array_id);
        return STATUS_UNSPLIT_ARRAY;
    }
    struct figures figures = figures_of(&view, job, &selection);
    if (shows_data)
        print_data(out, session->engine->site, job, &figures);
    print_job(out, session->engine->site, job, &figures);
    return 0;
}
