/* sbcast: its command line, and the nodes that it sends to. */
#ifndef SLURM_SBCAST_SBCAST_H
#define SLURM_SBCAST_SBCAST_H

#include "cluster/session.h"
#include "slurm/cli/console.h"
#include "slurm/sbcast/broadcast.h"
#include "slurm/text/ids.h"

struct sbcast {
    enum info_request info;
    struct broadcast broadcast; /* with the names as typed, and `excluded` NULL for the site's */
    enum choice sends_libraries;
    bool has_job, needs_no_job;
    struct job_ref job;
    const char *nodes;

    /* Only for --verbose to show */
    int verbosity;
    bool compresses;
    int64_t block_size, timeout, tree_width;
};

extern const struct option_row sbcast_option_table[];

/* Reads the variables, then `words` up to the first info. False after a complaint. */
bool sbcast_read(struct sbcast *sbcast, const struct strings *words);
/* The job that those words or the variables name, as Slurm's messages call it. */
const char *sbcast_job_named(const struct strings *words);
const char *sbcast_job_label(const struct job_ref *ref);

/* Gives the exit status. */
int sbcast_carry_out(struct session *session, struct sbcast *sbcast);

#endif
