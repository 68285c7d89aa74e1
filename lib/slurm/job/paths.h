/* File name patterns such as slurm-%j.out. */
#ifndef SLURM_JOB_PATHS_H
#define SLURM_JOB_PATHS_H

#include "store/job.h"

enum stream { STREAM_INPUT, STREAM_OUTPUT, STREAM_ERROR };

#define BATCH_STEP (-1)

/* Whose file it is. */
struct path_owner {
    const struct job *job;
    int64_t step; /* or BATCH_STEP */
    int64_t task, node_index;
    const char *node_name;
    bool lacks_step, lacks_user; /* a listing that does not know one writes "(null)" */
};

/* Replaces each % field, as is done when the file is opened. A relative pattern stays relative. */
const char *slurm_expand_pattern(const char *pattern, const struct path_owner *owner);
/* Whether it names a file for each task or node (%t, %n or %N). */
bool slurm_pattern_is_per_task(const char *pattern);

/* A batch job's pattern with the defaults filled in: /dev/null, slurm-%j.out, and the output's for errors. */
const char *slurm_stream_pattern(const struct job *job, enum stream stream);
/* The absolute path that `scontrol show job` gives. */
const char *slurm_shown_path(const struct job *job, enum stream stream);

#endif
