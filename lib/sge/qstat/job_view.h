/* Everything that qstat -j says of one job or array. */
#ifndef SGE_QSTAT_JOB_VIEW_H
#define SGE_QSTAT_JOB_VIEW_H

#include "sge/details.h"
#include "sge/obstacles.h"
#include "sge/qstat/xml.h"

struct job_view {
    const struct site *site;
    const struct job *job; /* a pending row if there is one, since qalter changes those */
    struct jobs rows;      /* the active ones */
    struct sge_details details;
    struct settings variables;
    const char *script; /* only of a job that was not submitted */
    struct numbers predecessors, array_predecessors, successors, array_successors;
    struct sge_messages messages;
};

struct job_views {
    LIST_OF(struct job_view);
};

/* The active jobs that match an id, name or pattern in `names`, by id. */
struct job_views job_views_find(struct engine *engine, const struct strings *names);

/* A task's number; 1 outside an array. */
int64_t job_view_task(const struct job *row);
/* The letters of -m, and the same as Grid Engine's bits. */
const char *job_view_mail_letters(const struct job_view *view);
int64_t job_view_mail_bits(const struct job_view *view);

/* ---- scheduling.c ---- */

struct job_note {
    struct sge_message message;
    struct numbers ids;
    bool is_first; /* of its job's messages, which the XML tags differently */
};

struct job_notes {
    LIST_OF(struct job_note);
};

/* Jobs with the same text share a note. */
void job_notes_add(struct job_notes *notes, int64_t id, const struct sge_messages *messages);
/* These notes, and the messages about queues. */
void scheduling_write_xml(struct xml *xml, struct engine *engine, const struct job_notes *notes);

/* qstat -j with no job: every pending job under each kind of reason that it has. */
void scheduling_print_all(FILE *out, struct engine *engine, bool as_xml);

#endif
