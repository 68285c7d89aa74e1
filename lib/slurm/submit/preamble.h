/* The directives of a batch script: #SBATCH lines, and those of other schedulers that sbatch translates. */
#ifndef SLURM_SUBMIT_PREAMBLE_H
#define SLURM_SUBMIT_PREAMBLE_H

#include "slurm/submit/submission.h"

/* Directives form one list of words, so a value may stand on the line after its option. */
struct directives {
    struct strings words;
    struct numbers lines; /* of each word */
};

/* For each component; "hetjob" begins the next. */
struct preamble {
    LIST_OF(struct directives);
};

/* Whether Slurm takes these bytes for a script. Problems go to `submission`, as in the functions below. */
bool preamble_check_script(struct submission *submission, const struct buf *script);
/* The lines that begin with `marker`. `file` is for messages. #SBATCH lines count until the first command.
 * Others are also looked for among the commands, and make one component. */
bool preamble_read(struct submission *submission, const char *file, const char *script, const char *marker,
                   struct preamble *preamble);
/* Scans the option, or bundle, at `*next` with its value and moves past it. `*line` is where it stands. An
 * operand comes back as such. */
struct arguments directives_next(const struct directives *directives, const struct option_row *table,
                                 size_t *next, int *line);

/* Applies a script's #BSUB lines or, if it has none, its #PBS lines. */
bool foreign_apply(struct submission *submission, const char *file, const char *script);

#endif
