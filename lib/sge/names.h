/* How Grid Engine writes states, ids, task ranges and times. */
#ifndef SGE_NAMES_H
#define SGE_NAMES_H

#include "sge/details.h"

/* "qw", "hqw", "Eqw", "r", "Rr", "s", "dr"...; "z" for a job that has ended. */
const char *sge_state_name(const struct job *job);
/* Whether an earlier attempt was given up for this one. One that ended in the error state does not count. */
bool sge_is_rescheduled(const struct job *job);
/* Whether it runs or has been tried before: Grid Engine then keeps a record of the task. */
bool sge_has_started(const struct job *job);
/* By anyone, or by a dependency. */
bool sge_is_held(const struct job *job);
/* Whether it is pending with an open dependency of that kind. */
bool sge_awaits(const struct job *job, enum dependency_kind kind);
/* Why a job waits, in a few words; "" if it does not. */
const char *sge_reason_name(const struct job *job);
/* "12", "12.3", or "12.5-9:2" for unsplit tasks. */
const char *sge_job_label(const struct job *job);
/* "12" (`task` gets NO_TASK) or "12.3". */
bool sge_parse_job_label(const char *text, int64_t *id, int64_t *task);

/* A row's first task; 1 outside an array. */
int64_t sge_task_number(const struct job *row);
/* As -t was given: "5-10:2". */
const char *sge_task_span(const struct range *tasks);
/* As qstat lists them: "7", "5,9", "5-9:2", "1-3:1,8". */
const char *sge_task_ranges(const struct ranges *tasks);
/* A parallel job's slots: "2", "2-8" or "2-9999999". */
const char *sge_slot_range(const struct request *request);
/* The host that runs a started job's script. */
const char *sge_master_host(const struct site *site, const struct job *job);
/* "all.q@node01" */
const char *sge_queue_instance(const struct site *site, const struct share *share);
/* "h_rt=60,h_vmem=2G": as typed, but times in seconds. NULL if there are none. */
const char *sge_resource_list(const struct site *site, const struct settings *resources);
struct settings sge_sorted_resources(const struct settings *resources);
const char *sge_sorted_resource_list(const struct site *site, const struct settings *resources);
const char *sge_resource_value(const struct site *site, const struct setting *asked);
/* The complaint about a value that does not parse. */
const char *sge_wrong_kind_of_value(const struct resource *resource);

/* In local time. */
const char *sge_time(int64_t time);      /* 12/25/2026 20:42:03 */
const char *sge_time_long(int64_t time); /* Fri Dec 25 20:42:03 2026 */
const char *sge_time_xml(int64_t time);  /* 2026-12-25T20:42:03 */

/* The `failed` code of a finished attempt, as in accounting, and its text ("" for 0). */
int sge_failure_code(const struct site *site, const struct job *job);
const char *sge_failure_text(int64_t code);
/* It could not be started, lost its host, or was taken off it: it has no times or exit status. */
bool sge_has_no_result(const struct job *job);
/* Its exit_status: 128 plus the signal if one killed it. */
int sge_exit_status(const struct job *job);

#endif
