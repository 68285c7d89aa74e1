/* How many more jobs this machine can run. */
#ifndef RUNNER_SHORTAGE_H
#define RUNNER_SHORTAGE_H

#include "store/store.h"

/* The lack that an errno speaks of, if it is one that may pass. */
enum shortage shortage_of_error(int error_number);

struct room_for_jobs {
    int64_t jobs;           /* at most as many as were asked about */
    enum shortage shortage; /* that keeps it below that */
};

/* For the runner, with `running` jobs started and `watches` shepherds to watch. `process_limit` is the
 * submitter's, or 0. With none running there is always room to try one. */
struct room_for_jobs shortage_room(int64_t wanted, int64_t running, int64_t watches, int64_t process_limit);

#endif
