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
    struct strings predecessors, array_predecessors, successors, array_successors;
    struct sge_messages messages;
};

struct job_views {
    LIST_OF(struct job_view);
};

/* qstat -j, for the active jobs that match an id, name or pattern in `list`. Returns the exit status. */
int job_views_show(FILE *out, struct engine *engine, const char *list, bool as_xml, bool with_binding);

/* ---- job_text.c and job_xml.c ---- */

void job_view_print(FILE *out, const struct job_view *view, const struct sge_messages *cluster_messages,
                    bool with_binding);
void job_views_print_xml(FILE *out, struct engine *engine, const struct job_views *views);
/* For qsub -verify. It reads only the site's resources, and a zeroed site will do. */
void sge_print_unsubmitted(FILE *out, const struct site *site, const struct request *request,
                           const struct payload *payload);

/* ---- scheduling.c ---- */

struct job_note {
    struct sge_message message;
    struct strings ids;
    bool is_first; /* of its job's messages, which the XML tags differently */
};

struct job_notes {
    LIST_OF(struct job_note);
};

/* Jobs with the same text share a note. */
void job_notes_add(struct job_notes *notes, int64_t id, const struct sge_messages *messages);
/* The "scheduling info" lines of both lists. */
void scheduling_print(FILE *out, const struct sge_messages *first, const struct sge_messages *second);
/* These notes, and the messages about queues. */
void scheduling_write_xml(struct xml *xml, struct engine *engine, const struct job_notes *notes);

/* qstat -j with no job: every pending job under each kind of reason that it has. */
void scheduling_print_all(FILE *out, struct engine *engine, bool as_xml);

#endif
