/* The scheduler's messages about several jobs at once. */
#ifndef SGE_QSTAT_SCHEDULING_H
#define SGE_QSTAT_SCHEDULING_H

#include "sge/obstacles.h"
#include "sge/qstat/xml.h"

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
