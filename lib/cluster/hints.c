#include "cluster/hints.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/list_search.h"
#include "cluster/waiting.h"

#define NO_HINTS_VARIABLE "MOCKSCHED_NO_HINTS"

static bool are_wanted(void)
{
    return isatty(STDERR_FILENO) && text_empty(getenv(NO_HINTS_VARIABLE));
}

void hint_if_simulated(const struct session *session, const struct request *request)
{
    if ((request->simulation.enabled || session->engine->cluster.simulate) && are_wanted())
        fputs("mocksched: this job is only simulated, so it will write no output file\n", stderr);
}

static bool is_endless(const struct job *job)
{
    return job->state == JOB_RUNNING && job_is_simulated(job) &&
           job->request.simulation.duration == UNLIMITED && job_time_limit(job) == UNLIMITED && !job->due;
}

void hint_if_stalled(const struct session *session, int64_t id)
{
    static bool has_told;
    const struct cluster *cluster = &session->engine->cluster;
    bool moves_on = cluster->clock.speed > 0 && (cluster->next_event != UNLIMITED || cluster->real_running);
    if (has_told || moves_on || !are_wanted())
        return;
    struct jobs rows = store_find_family(session->store, id);
    const char *hint = NULL;
    if (list_any(job, &rows, is_endless(*job)))
        hint = "this simulated job has no time limit, so it never ends; give it one, or a length in "
               "MOCKSCHED_SIMULATE";
    else if (list_any(job, &rows, await_needs_advance(session->engine, *job)))
        hint = "the clock is frozen, so this waits until you run `mocksched advance` in another terminal";
    has_told = hint;
    if (hint)
        fprintf(stderr, "mocksched: %s\n", hint);
}
