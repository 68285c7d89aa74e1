/* The programs round a step: srun's own prolog and epilog, and the prologs of nodes that are new to its job.
 */
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "cluster/folder.h"
#include "machine/processes.h"
#include "machine/programs.h"
#include "slurm/srun/holder.h"
#include "slurm/srun/tasks.h"

enum { STOP_PATIENCE = 3000 }; /* milliseconds */

struct hook_context step_hook_context(const struct step_run *run)
{
    return (struct hook_context){.site = run->session->engine->site,
                                 .home = run->session->home,
                                 .spool = run->spool,
                                 .mark = processes_mark(run->jobs.items[0]->attempt, run->number),
                                 .orders = run->orders};
}

/* The option stands in for the site's. NULL if there is none. */
static const char *own_program(const struct step_run *run, enum hook_kind kind)
{
    const char *chosen =
        kind == HOOK_STEP_PROLOG ? run->invocation->first->prolog : run->invocation->first->epilog;
    struct strings programs = hooks_programs(&run->session->engine->site->hooks, kind);

    if (!chosen)
        return programs.count ? programs.items[0] : NULL;
    return *chosen && !text_equal_nocase(chosen, "none") ? chosen : NULL;
}

bool step_run_own_hook(const struct step_run *run, enum hook_kind kind)
{
    const char *program = own_program(run, kind);
    bool is_prolog = kind == HOOK_STEP_PROLOG;

    if (!program)
        return true;
    if (access(program, R_OK | X_OK) < 0) {
        invocation_inform(run->invocation, "Access denied for %s: %s", program, strerror(errno));
        return true;
    }
    struct hook_context context = step_hook_context(run);
    struct hook_run hook = {.arguments = run->invocation->first->command,
                            .environment = variables_for_hook(run, is_prolog ? "prolog_srun" : "epilog_srun"),
                            .streams = HOOK_IN_FOREGROUND};
    list_add(&hook.programs, strchr(program, '/') ? program : path_join(".", program));
    os_adopt_orphans();
    hooks_run(&context, &(struct hook_runs){&hook, 1, 1},
              (struct hook_patience){UNLIMITED, is_prolog ? 0 : context.site->kill_wait});
    if (!is_prolog)
        processes_kill_descendants();
    int status = hook.error_number ? EXIT_NOT_FOUND : hook.outcome.exit_code;
    if (status && is_prolog)
        complain("srun prolog failed rc = %d. Aborting step.", status);
    else if (status)
        complain("srun epilog failed status=%d", status);
    return !hook_has_failed(&hook);
}

bool step_run_node_prologs(const struct step_run *run, struct report *report)
{
    struct hook_context context = step_hook_context(run);
    struct wanted_nodes nodes = {
        .names = run->parts.count == 1 ? run->parts.items[0].layout.allocation.node_names : NULL};

    if (!hooks_have(&context.site->hooks, HOOK_PROLOG))
        return true;
    list_each(part, &run->parts)
        list_each(share, &part->layout.allocation.shares)
            list_add(&nodes.indexes, share->node);
    os_adopt_orphans();
    return job_hooks_run_prologs(&context, &run->jobs, &nodes, report);
}

void step_fail_for_prolog(const struct step_run *run, const struct report *report)
{
    struct session *session = run->session;
    const struct job *leader = run->jobs.items[0];
    const char *notice = holder_prolog_notice(session->engine->site, report);

    list_each(node, &report->failed_nodes)
        complain("Task launch for StepId=%s failed on node %s: Job prolog failed",
                 step_label(run->parts.items), session->engine->site->nodes.items[*node].name);
    complain("Application launch failed: Job prolog failed");
    invocation_inform(run->invocation, "Job step aborted");
    if (run->scope == SCOPE_OWN_JOB)
        invocation_inform(run->invocation, "%s", notice);
    else if (leader->request.kind == JOB_ALLOCATION)
        holder_notify(session->home, leader, notice);
    if (!folder_has_cluster(session->home))
        return;
    session_write(session);
    struct job *job = store_load_job(session->store, leader->key);
    if (job->restarts == leader->restarts)
        job_hooks_settle(session->engine, job, report);
    session_commit(session);
    /* So that the script or shell that started it does not go on as if its job did. */
    poll(&(struct pollfd){run->orders, POLLIN}, 1, STOP_PATIENCE);
}
