#include "machine/shortage.h"

#include <errno.h>
#include <sys/resource.h>

#include "base/units.h"
#include "machine/inheritance.h"

/* A job that took the last process could start none of its own, and nor could its user. */
enum { PROCESSES_TO_START = 2, PROCESSES_TO_GROW = 2, PROCESSES_PER_TASK = 2, SPARE_PROCESSES = 8 };
enum { DESCRIPTORS_PER_WATCH = 2, SPARE_DESCRIPTORS = 24 };

enum shortage shortage_of_error(int error_number)
{
    switch (error_number) {
    case EAGAIN:
        return SHORT_OF_PROCESSES;
    case EMFILE:
    case ENFILE:
        return SHORT_OF_DESCRIPTORS;
    case ENOMEM:
        return SHORT_OF_MEMORY;
    default:
        return SHORT_OF_NOTHING;
    }
}

enum shortage shortage_in_spool(int error_number)
{
    return error_number == ENOSPC || error_number == EDQUOT ? SHORT_OF_SPACE
                                                            : shortage_of_error(error_number);
}

struct job_needs shortage_needs(const struct jobs *jobs)
{
    struct job_needs needs = {0};
    list_each(job, jobs) {
        int64_t tasks = 0, limit = (*job)->request.process_limit;
        list_each(share, &(*job)->allocation.shares)
            tasks += larger_of(share->tasks, 1);
        needs.processes = larger_of(needs.processes, PROCESSES_TO_GROW + tasks * PROCESSES_PER_TASK);
        if (limit && (!needs.process_limit || limit < needs.process_limit))
            needs.process_limit = limit;
    }
    return needs;
}

static void bound(struct room_for_jobs *room, int64_t jobs, enum shortage shortage)
{
    if (jobs < room->jobs)
        *room = (struct room_for_jobs){jobs, shortage};
}

struct room_for_jobs shortage_room(int64_t wanted, int64_t running, int64_t watches,
                                   const struct job_needs *needs)
{
    struct room_for_jobs room = {wanted};
    int64_t least = running ? 0 : 1, kept = SPARE_PROCESSES + running * needs->processes;
    if (wanted <= least)
        return room;
    int64_t per_job = PROCESSES_TO_START + needs->processes;
    int64_t limit = smaller_of(inheritance_soft_limit(RLIMIT_NPROC),
                               needs->process_limit ? needs->process_limit : UNLIMITED);
    int64_t processes = os_spare_processes(limit, sum_of(kept, product_of(wanted, per_job))) - kept;
    int64_t descriptors = inheritance_soft_limit(RLIMIT_NOFILE) - SPARE_DESCRIPTORS;
    bound(&room, larger_of(processes / per_job, least), SHORT_OF_PROCESSES);
    bound(&room, larger_of(descriptors / DESCRIPTORS_PER_WATCH - watches, least), SHORT_OF_DESCRIPTORS);
    return room;
}
