/* The directives of a batch script, as words. */
#ifndef SLURM_SUBMIT_PREAMBLE_H
#define SLURM_SUBMIT_PREAMBLE_H

#include "slurm/submit/submission.h"

/* Directives form one list of words, so a value may stand on the line after its option. */
struct directives {
    struct strings words;
    struct numbers lines; /* of each word */
};

struct preamble {
    struct {
        LIST_OF(struct directives);
    } components; /* at least one; "hetjob" begins the next */
    int end_line; /* of the first command, or 0 */
};

/* Whether Slurm takes these bytes for a script. Problems go to `submission`, as in the functions below. */
bool preamble_check_script(struct submission *submission, const struct buf *script);

/* The #SBATCH lines before the first command. `file` is for messages. */
bool preamble_read(struct submission *submission, const char *file, const char *script,
                   struct preamble *preamble);
/* The lines that begin with `marker`, such as "#PBS", which Slurm also looks for among the first commands. */
bool preamble_read_foreign(struct submission *submission, const char *file, const char *script,
                           const char *marker, struct directives *directives);

/* Scans the option, or bundle, at `*next` with its value and moves past it. `*line` is where it stands. An
 * operand comes back as such. */
struct arguments directives_next(const struct directives *directives, const struct option_row *table,
                                 size_t *next, int *line);

/* Applies a script's #BSUB lines or, if it has none, its #PBS lines. */
bool foreign_apply(struct submission *submission, const char *file, const char *script);

#endif
