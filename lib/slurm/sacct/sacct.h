/* sacct, sstat and seff. */
#ifndef SLURM_SACCT_SACCT_H
#define SLURM_SACCT_SACCT_H

#include "slurm/cli/query.h"
#include "slurm/sacct/records.h"

enum { SACCT_NAME_WIDTH = 19 }; /* under --helpformat */

/* The first member of the options of sacct and sstat. */
struct table_options {
    struct query query;
    struct strings formats;
    struct columns columns;
    struct record_view view;
};

struct sacct_options {
    struct table_options table;
    struct record_selection selection;
    bool brief, long_form, truncates, scripts, environments, completion_log;
};

struct sstat_options {
    struct table_options table;
    struct job_refs jobs;
    bool all_steps, process_ids;
};

extern const struct option_row sacct_option_table[];

/* These print in an open snapshot. False after a complaint. */
bool sacct_print(FILE *out, struct session *session, struct sacct_options *options);
bool sstat_choose_columns(struct sstat_options *options);
void sstat_print(FILE *out, struct session *session, struct sstat_options *options);
#define SEFF_NO_JOB "Job not found."
enum { SEFF_STATUS_NO_JOB = 2 };
/* Gives the exit status. */
int seff_print(FILE *out, struct session *session, const struct job_refs *refs, bool shows_data);

/* Adds to a struct job_refs. */
option_setter table_add_jobs;
/* Appends a --format list, in which "ALL" is every column. False after a complaint. */
bool table_choose_columns(struct columns *columns, const struct column *table, const char *list);

#endif
