/* `mocksched why`: in plain words, why a job waits or how it ended. */
#ifndef REPORT_WHY_WHY_H
#define REPORT_WHY_WHY_H

#include "cluster/session.h"
#include "engine/scheduler/blockers.h"
#include "report/job_file.h"

struct explanation {
    struct engine *engine;
    const struct report_hooks *hooks;
    const struct job *job;
    struct strings causes; /* whole sentences */
    const char *advice;    /* what to change, or NULL */
    struct inspection found;
    struct job_file error, output;
};

void why_print(struct session *session, const struct jobs *jobs);
void why_print_json(struct session *session, const struct jobs *jobs);

/* ---- For a pending job, and for any other ---- */

#define say(explanation, ...) list_add(&(explanation)->causes, text_format(__VA_ARGS__))

/* The job as its last run ended, or NULL if it was never requeued. */
const struct job *why_last_run(const struct explanation *why);

void why_explain_wait(struct explanation *why);
void why_explain_run(struct explanation *why);
void why_explain_preemption(struct explanation *why);

/* ---- For one that failed: its error file, and if that says nothing, its output ---- */

void why_read_files(const struct session *session, struct explanation *why);
void why_print_files(const struct explanation *why);

#endif
