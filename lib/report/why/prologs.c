#include "report/why/prologs.h"

void why_explain_prologs(struct explanation *why)
{
    if (why->job->state != JOB_PENDING || !why->engine->site->hooks.are_run)
        return;
    const struct job *last = why_last_run(why);
    if (last && last->outcome.launch_failure == LAUNCH_PROLOG_FAILED)
        say(why, "The site's Prolog failed on its last run, on %s; a node where it fails is drained.",
            last->allocation.node_names);
    else if (last && last->outcome.launch_failure == LAUNCH_CONTROLLER_PROLOG_FAILED)
        say(why, "The site's PrologSlurmctld failed on its last run.");
}
