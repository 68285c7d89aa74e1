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

void hint_if_frozen(const struct session *session, int64_t id)
{
    static bool has_told;
    if (has_told || session->engine->cluster.clock.speed > 0 || !are_wanted())
        return;
    struct jobs rows = store_find_family(session->store, id);
    has_told = list_any(job, &rows, await_needs_advance(session->engine, *job));
    if (has_told)
        fputs("mocksched: the clock is frozen, so this waits until you run `mocksched advance` in another "
              "terminal\n",
              stderr);
}
