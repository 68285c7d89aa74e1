/* How Grid Engine starts a job: its files, its environment, and its words for what went wrong. */
#ifndef SGE_SUBMIT_LAUNCH_H
#define SGE_SUBMIT_LAUNCH_H

#include "cluster/dialect.h"

struct sge_streams {
    const char *input, *output, *error;
};

/* From the job's working folder, with pseudo-variables filled in. A path that is an existing folder gets the
 * default name. */
struct sge_streams sge_job_streams(const struct site *site, const struct job *job, const char *host);
void sge_note_folders(const struct site *site, struct job *job);
void sge_name_files(const struct site *site, const struct job *job, const char **output, const char **error);

/* That the queue (may be NULL) hands a script to, unless -S names another. NULL if it goes by the #! line. */
const char *sge_shell_for_scripts(const struct partition *queue);
void sge_prepare_launch(const struct launch_context *context, struct launch *launch);
const char *sge_describe_launch_error(const struct launch_context *context, const struct launch_error *error,
                                      struct outcome *outcome);

/* An "error reason" of qstat -j: the cause behind its time and the shepherd's ids. */
const char *sge_error_reason(const struct job *job, int64_t time);

/* The mail that -m asks for. */
bool sge_compose_mail(const struct engine *engine, const struct job *job, enum job_event event,
                      struct mail *mail);

/* ---- process_limits.c ---- */

/* All of these take a job that has, or had, its slots. */
struct process_limits sge_process_limits(const struct site *site, const struct job *job);
int sge_process_nice(const struct site *site, const struct job *job);
/* Whether a finished attempt was killed for reaching its h_cpu. */
bool sge_ran_out_of_cpu(const struct site *site, const struct job *job);

/* In bytes: h_vmem for each slot that the job has, or asks for. */
double sge_reserved_memory(const struct site *site, const struct job *job);

#endif
