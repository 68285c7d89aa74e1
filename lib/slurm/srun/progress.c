/* What srun says about its tasks. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "machine/programs.h"
#include "slurm/srun/tasks.h"
#include "slurm/submit/environment.h"

int task_exit_status(const struct task *task)
{
    return task->outcome.signal ? EXIT_SIGNAL_BASE + task->outcome.signal : task->outcome.exit_code;
}

static const char *tasks_text(const struct numbers *ranks)
{
    return text_format("task%s %s", ranks->count > 1 ? "s" : "", numbers_fold(ranks));
}

static bool is_verbose(const struct step_run *run)
{
    return run->invocation->first->submission.verbosity > 0;
}

/* 8, 8, 4 as "8(x2),4(x1)". */
static const char *cpu_counts_text(const struct site *site, const struct job *job)
{
    struct numbers cpus = {0};
    list_each(share, &job->allocation.shares)
        list_add(&cpus, slurm_usable_cpus(site, job, share));
    struct strings runs = strings_split(slurm_counts_text(&cpus), ",");
    list_each(run, &runs)
        *run = strchr(*run, '(') ? *run : text_format("%s(x1)", *run);
    return strings_join(&runs, ",");
}

void progress_report_jobs(const struct step_run *run)
{
    if (!is_verbose(run))
        return;
    list_each(part, &run->parts)
        if (run->scope == SCOPE_OWN_JOB)
            invocation_inform(run->invocation, "Nodes %s are ready for job",
                              part->job->allocation.node_names);
    list_each(part, &run->parts)
        invocation_inform(run->invocation, "jobid %" PRId64 ": nodes(%zu):`%s', cpu counts: %s",
                          part->job->id, part->job->allocation.shares.count, part->job->allocation.node_names,
                          cpu_counts_text(run->session->engine->site, part->job));
}

static const char *binding_text(const struct component *component)
{
    const struct submission *submission = &component->submission;
    struct strings words = {0};
    if (component->cpu_bind_verbose)
        list_add(&words, "verbose");
    if (component->cpu_bind_type)
        list_add(&words, text_replace(component->cpu_bind_type, ":", ""));
    else if (submission->request.threads_per_core)
        list_add(&words, submission->hint ? "threads,one_thread" : "threads");
    return words.count ? strings_join(&words, ",") : "(null type)";
}

void progress_report_bindings(const struct step_run *run)
{
    list_each(part, &run->parts)
        if (is_verbose(run))
            invocation_inform(run->invocation, "CpuBindType=%s", binding_text(part->component));
}

/* Messages number the tasks of each part from 0. */
static struct numbers ranks_on_node(const struct tasks *tasks, int64_t node_id, const struct task **first)
{
    struct numbers ranks = {0};
    list_each(task, tasks) {
        if (task->node_id != node_id)
            continue;
        *first = ranks.count ? *first : task;
        list_add(&ranks, task->part_rank);
    }
    return ranks;
}

void progress_report_launch(const struct step_run *run, const struct tasks *tasks)
{
    const struct task *first;
    struct numbers ranks;
    if (!is_verbose(run))
        return;
    for (int64_t node_id = 0; (ranks = ranks_on_node(tasks, node_id, &first)).count; node_id++)
        invocation_inform(run->invocation, "launching StepId=%s on host %s, %zu tasks: %s",
                          step_label(first->part), first->node, ranks.count,
                          ranks.count > 1 ? text_format("[%s]", numbers_fold(&ranks)) : numbers_fold(&ranks));
    invocation_inform(run->invocation, "topology/default: init: topology Default plugin loaded");
    for (int64_t node_id = 0; (ranks = ranks_on_node(tasks, node_id, &first)).count; node_id++)
        invocation_inform(run->invocation, "Node %s, %zu tasks started", first->node, ranks.count);
}

static void report_end(const struct step_run *run, struct tasks *tasks, const struct task *task,
                       const struct numbers *ranks, bool out_of_memory)
{
    int status = task->outcome.signal ? task->outcome.signal : task->outcome.exit_code << 8;
    bool is_repeat = status && status == tasks->last_reported_status &&
                     strtol(text_or(getenv("SLURM_SRUN_REDUCE_TASK_EXIT_MSG"), ""), NULL, 10);
    tasks->last_reported_status = status;
    if (is_verbose(run))
        invocation_inform(
            run->invocation, "Received task exit notification for %zu task%s of StepId=%s (status=0x%04x).",
            ranks->count, ranks->count > 1 ? "s" : "", step_label(task->part), (unsigned)status);
    if (is_repeat)
        return;
    if (task->outcome.signal)
        complain("%s: %s: %s", task->node, tasks_text(ranks),
                 out_of_memory ? "Out Of Memory" : strsignal(task->outcome.signal));
    else if (task->outcome.exit_code)
        complain("%s: %s: Exited with exit code %d", task->node, tasks_text(ranks), task->outcome.exit_code);
    else if (is_verbose(run))
        invocation_inform(run->invocation, "%s: %s: Completed", task->node, tasks_text(ranks));
}

void progress_report_ends(const struct step_run *run, struct tasks *tasks, bool out_of_memory)
{
    list_each(task, tasks) {
        if (!task->ended || task->reported)
            continue;
        struct numbers ranks = {0};
        for (struct task *other = task; other < tasks->items + tasks->count; other++) {
            if (other->ended && !other->reported && other->node_id == task->node_id &&
                other->outcome.signal == task->outcome.signal &&
                other->outcome.exit_code == task->outcome.exit_code) {
                other->reported = true;
                list_add(&ranks, other->part_rank);
            }
        }
        report_end(run, tasks, task, &ranks, out_of_memory);
    }
}

void progress_report_states(const struct step_run *run, const struct tasks *tasks)
{
    static const char *const states[] = {"running", "exited abnormally", "exited"};
    list_each(part, &run->parts)
        for (size_t state = 0; state < COUNT_OF(states); state++) {
            struct numbers ranks = {0};
            list_each(task, tasks)
                if (task->part == part && state == (!task->ended ? 0 : task_exit_status(task) ? 1 : 2))
                    list_add(&ranks, task->part_rank);
            if (ranks.count > 0)
                invocation_inform(run->invocation, "StepId=%s %s: %s", step_label(part), tasks_text(&ranks),
                                  states[state]);
        }
}
