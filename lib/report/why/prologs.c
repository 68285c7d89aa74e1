#include "report/why/prologs.h"

#include "base/list_search.h"

void why_explain_prologs(struct explanation *why)
{
    const struct job *job = why->job;
    struct job_filter filter = {.with_superseded = true};

    if (job->state != JOB_PENDING || !job->restarts || !why->engine->site->hooks.are_run)
        return;
    list_add(&filter.ids, job->id);
    struct jobs attempts = store_find_jobs(why->engine->store, &filter);
    struct job **last =
        list_find(each, &attempts, (*each)->id == job->id && (*each)->restarts == job->restarts - 1);
    if (last && (*last)->outcome.launch_failure == LAUNCH_PROLOG_FAILED)
        say(why, "The site's Prolog failed on its last run, on %s; a node where it fails is drained.",
            (*last)->allocation.node_names);
    else if (last && (*last)->outcome.launch_failure == LAUNCH_CONTROLLER_PROLOG_FAILED)
        say(why, "The site's PrologSlurmctld failed on its last run.");
}
