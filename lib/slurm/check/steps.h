/* The srun lines of a script, judged by srun's own code against the job that the script would get. */
#ifndef SLURM_CHECK_STEPS_H
#define SLURM_CHECK_STEPS_H

#include "report/check/body.h"
#include "slurm/submit/batch.h"

/* ---- steps.c ---- */

/* After each component of the batch has been taken to the site. */
void check_steps(struct script_check *check, const struct batch *batch, const struct shell_script *script);

/* ---- step_line.c: from a script's words to those that srun is tried with ---- */

/* What the text does not tell, of a step or of its job. A step is then tried without its options for that. */
enum unknown {
    UNKNOWN_CPUS = 1,
    UNKNOWN_MEMORY = 2,
    UNKNOWN_GPUS = 4,
    UNKNOWN_NODE_COUNT = 8, /* the job's */
    UNKNOWN_NODES = 16,     /* which of the job's the step takes */
    UNKNOWN_HARDWARE = 32,
    UNKNOWN_JOB = 64, /* so that only its options can be judged */
};

/* The words between two colons. An option that stands for a variable of unknown value has no value either. */
struct step_segment {
    LIST_OF(struct option_use);
    const char *program; /* or NULL */
};

struct step_line {
    LIST_OF(struct step_segment);
    struct strings environment;
    const char *error; /* of syntax, in getopt's words */
    unsigned unknowns;
    bool is_literal; /* nothing that bears on its size is unknown */
};

/* `changes` are all of the script's, and `environment` is the job's. */
struct step_line step_line_read(const struct option_row *table, const struct shell_command *command,
                                const struct shell_call *call, const struct shell_changes *changes,
                                const struct strings *environment);
/* The most nodes that it asks for in so many words, or 0. */
int64_t step_line_nodes(const struct step_line *line);

struct step_trial {
    struct strings words, environment;
};

/* With the most modest value for each that is unknown; a count of nodes or tasks is taken to be `count`. */
struct step_trial step_line_trial(const struct step_line *line, const struct option_row *table,
                                  unsigned unknowns, int64_t count);

#endif
