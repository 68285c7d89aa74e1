/* The options of the commands that submit and alter jobs. Their setters take a struct sge_draft. */
#ifndef SGE_SUBMIT_OPTIONS_H
#define SGE_SUBMIT_OPTIONS_H

#include "base/options.h"
#include "sge/submit/draft.h"

/* A row's tag: what the scanner does besides running its setter. */
enum option_role {
    ROLE_PLAIN,
    ROLE_ONCE,    /* a repeat earns a warning */
    ROLE_FOREIGN, /* another command's: it is parsed, and refused afterwards */
    ROLE_HARD,
    ROLE_SOFT,
    ROLE_INCLUDE,
    ROLE_CLEAR,
    ROLE_QUEUES,       /* sets aside the queues that weaker sources asked for */
    ROLE_PARALLEL_ENV, /* two values, and once only */
    ROLE_BINDING,      /* one value or two */
};

extern const struct option_row sge_qsub_options[];
extern const struct option_row sge_qalter_options[];
extern const struct option_row sge_qhold_options[];
extern const struct option_row sge_qrls_options[];
extern const struct option_row sge_qresub_options[];
/* qsub's, less those for batch jobs alone. */
const struct option_row *sge_qrsh_options(void);

/* What "-NAME option must have ..." goes on with. */
const char *sge_option_wants(const struct option_row *row);

/* ---- setters.c ---- */

option_setter sge_set_yes, sge_set_no, sge_set_rerun;
option_setter sge_set_text, sge_set_name, sge_set_current_folder;
option_setter sge_set_unsigned, sge_set_reservation, sge_set_priority, sge_set_concurrency, sge_set_date;
option_setter sge_set_validation, sge_set_checkpoint, sge_set_binding, sge_set_parallel_env, sge_set_tasks;
option_setter sge_add_paths, sge_add_addresses, sge_add_mail_events, sge_add_resources, sge_add_queues;
option_setter sge_add_predecessors, sge_add_variables;
option_setter sge_add_context, sge_drop_context, sge_set_context;
option_setter sge_set_held, sge_alter_holds, sge_add_holds, sge_remove_holds;

#endif
