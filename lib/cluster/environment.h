/* The variables by which a shell or a job finds its cluster, and no other. */
#ifndef CLUSTER_ENVIRONMENT_H
#define CLUSTER_ENVIRONMENT_H

#include "cluster/session.h"

/* Adds MOCKSCHED_HOME, the preloaded library, the site's variables and its module functions, and sees that
 * bin/ is on PATH. `spool` is a job's own folder, or NULL outside a job. */
void environment_add_cluster(const char *home, const struct site *site, const char *user, const char *spool,
                             struct strings *environment);
/* The same, with what every job and task gets besides, whatever its export options. */
void environment_add_job(const char *home, const struct site *site, const char *user, const char *spool,
                         const char *mark, const char *node, struct strings *environment);
/* For a batch job: the cluster's commands as bash functions. */
void environment_add_functions(const struct dialect *dialect, const struct launch_context *context,
                               struct strings *environment);

/* This process's with that PATH, for the session's cluster instead of any job or cluster that it is running
 * in. */
struct strings environment_for_command(struct session *session, const char *search_path);
/* Prints the lines that do as much for a shell. */
void environment_print_script(struct session *session);

#endif
