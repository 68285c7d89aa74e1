/* The prologs that srun or salloc runs for the job that it has made. */
#include <inttypes.h>

#include "machine/contact.h"
#include "slurm/hooks/hooks.h"
#include "slurm/srun/holder.h"

const char *holder_prolog_notice(const struct site *site, const struct report *report)
{
    return report->failed_nodes.count ? text_format("Prolog failure on node %s",
                                                    site->nodes.items[report->failed_nodes.items[0]].name)
                                      : "PrologSlurmctld failed, job killed";
}

/* `report` tells of no failure if the prologs were cut short. */
static void give_up_after_prologs(struct holder *holder, const struct report *report)
{
    struct session *session = holder->session;
    if (folder_has_cluster(session->home)) {
        session_write(session);
        struct job *job = store_load_job(session->store, holder->jobs.items[0]->key);
        if (report->outcome.launch_failure)
            job_hooks_settle(session->engine, job, report);
        else
            engine_cancel(session->engine, job, session->user);
        session_commit(session);
    }
    holder_release(holder, report->outcome, false);
}

bool holder_run_prologs(struct holder *holder, struct invocation *invocation)
{
    const struct site *site = holder->session->engine->site;
    struct hook_context context = {site, holder->session->home, holder->spool, holder->attempt,
                                   holder->orders};
    const struct job *leader = holder->jobs.items[0];
    bool is_salloc = invocation->first->submission.submitter == SUBMITTER_SALLOC;
    struct report report = {0};
    if (!site->hooks.are_run || job_is_simulated(leader))
        return true;
    bool goes_on = job_hooks_run_controller_prologs(&context, &holder->jobs, &report);
    if (goes_on && site->hooks.flags & PROLOG_ALLOC && hooks_have(&site->hooks, HOOK_PROLOG)) {
        if (is_salloc && !(site->hooks.flags & PROLOG_NO_HOLD))
            invocation_inform(invocation, "Waiting for resource configuration");
        goes_on = job_hooks_run_prologs(&context, &holder->jobs, NULL, &report);
    }
    if (goes_on)
        return true;
    if (report.outcome.launch_failure)
        invocation_inform(invocation, "%s", holder_prolog_notice(site, &report));
    if (is_salloc) {
        invocation_inform(invocation, "Job allocation %" PRId64 " has been revoked.", leader->id);
        invocation_fail(invocation, "Job allocation %" PRId64 " has been revoked", leader->id);
    } else {
        invocation_fail(invocation, "Nodes %s are still not ready", leader->allocation.node_names);
        invocation_fail(invocation, "Something is wrong with the boot of the nodes.");
    }
    give_up_after_prologs(holder, &report);
    return false;
}
