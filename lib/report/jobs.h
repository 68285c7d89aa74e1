/* Jobs in the same terms for both dialects. */
#ifndef REPORT_JOBS_H
#define REPORT_JOBS_H

#include "base/json.h"
#include "cluster/session.h"

/* The rows that these labels name, or all. False after saying which label is unknown. */
bool jobs_select(struct session *session, const struct strings *labels, struct jobs *jobs);
/* Replaces each label of several tasks by those of its tasks, or by the array's id if it has no others. */
struct strings jobs_single_labels(struct session *session, const struct strings *labels);

/* As the scheduler names it, while the scheduler still shows the job; else COMPLETED, FAILED and so on. */
const char *jobs_state_name(const struct session *session, const struct job *job);
/* The members of a job's object. */
void jobs_write_json(struct json *json, const struct session *session, const struct job *job);
void jobs_print_json(const struct session *session, const struct jobs *jobs);
void jobs_print(const struct session *session, const struct jobs *jobs);
void jobs_print_without_files(const struct session *session, const struct jobs *jobs);
/* As they were named when it started. */
void jobs_name_files(const struct session *session, const struct job *job, const char **output,
                     const char **error);

#endif
