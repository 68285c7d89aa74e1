/* The options of the commands that submit and alter jobs. Their setters take a struct sge_draft. */
#ifndef SGE_SUBMIT_OPTIONS_H
#define SGE_SUBMIT_OPTIONS_H

#include "base/options.h"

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

#endif
