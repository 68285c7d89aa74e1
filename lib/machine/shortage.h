/* How many more jobs this machine can run. */
#ifndef MACHINE_SHORTAGE_H
#define MACHINE_SHORTAGE_H

#include "store/job.h"
#include "store/store.h"

/* The lack that an errno speaks of, if it is one that may pass. */
enum shortage shortage_of_error(int error_number);

/* The same where a full disk is the cluster's own. */
enum shortage shortage_in_spool(int error_number);

/* The greediest of some jobs'. */
struct job_needs {
    int64_t process_limit; /* the submitter's; 0 for none */
    int64_t processes;     /* that it is likely to start */
};

struct job_needs shortage_needs(const struct jobs *jobs);

struct room_for_jobs {
    int64_t jobs;           /* at most as many as were asked about */
    enum shortage shortage; /* that keeps it below that */
};

/* For the runner, with `running` jobs started and `watches` shepherds to watch. With none running there is
 * always room to try one. */
struct room_for_jobs shortage_room(int64_t wanted, int64_t running, int64_t watches,
                                   const struct job_needs *needs);

#endif
