#include "slurm/steps/progress.h"

#include <string.h>

#include "base/fail.h"
#include "runner/foreground.h"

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

void progress_report_launch(const struct step_run *run, const struct tasks *tasks)
{
    for (int64_t node_id = 0; is_verbose(run); node_id++) {
        struct numbers ranks = {0};
        list_each(task, tasks) {
            if (task->node_id == node_id)
                list_add(&ranks, task - tasks->items);
        }
        if (ranks.count == 0)
            return;
        const char *node = tasks->items[ranks.items[0]].node;
        invocation_inform(run->invocation, "launching StepId=%s on host %s, %zu tasks: %s", step_label(run),
                          node, ranks.count,
                          ranks.count > 1 ? text_format("[%s]", numbers_fold(&ranks)) : numbers_fold(&ranks));
        invocation_inform(run->invocation, "Node %s, %zu tasks started", node, ranks.count);
    }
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
                list_add(&ranks, other - tasks->items);
            }
        }
        if (task->outcome.signal)
            complain("%s: %s: %s", task->node, tasks_text(&ranks),
                     out_of_memory ? "Out Of Memory" : strsignal(task->outcome.signal));
        else if (task->outcome.exit_code)
            complain("%s: %s: Exited with exit code %d", task->node, tasks_text(&ranks),
                     task->outcome.exit_code);
        else if (is_verbose(run))
            invocation_inform(run->invocation, "%s: %s: Completed", task->node, tasks_text(&ranks));
    }
}

void progress_report_states(const struct step_run *run, const struct tasks *tasks)
{
    static const char *const states[] = {"running", "exited abnormally", "exited"};
    struct numbers ranks[COUNT_OF(states)] = {0};
    list_each(task, tasks) {
        struct numbers *group = &ranks[!task->ended ? 0 : task_exit_status(task) ? 1 : 2];
        list_add(group, task - tasks->items);
    }
    for (size_t state = 0; state < COUNT_OF(states); state++) {
        if (ranks[state].count > 0)
            invocation_inform(run->invocation, "StepId=%s %s: %s", step_label(run), tasks_text(&ranks[state]),
                              states[state]);
    }
}
