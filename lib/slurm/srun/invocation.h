/* The command line of srun or salloc: one component, or several with colons between. */
#ifndef SLURM_SRUN_INVOCATION_H
#define SLURM_SRUN_INVOCATION_H

#include "cluster/session.h"
#include "slurm/submit/submission.h"

struct component {
    struct submission submission;
    struct strings command;
    int64_t group;     /* its place in the command line, or what --het-group says */
    int64_t immediate; /* seconds to wait at most; 0 for as long as it takes */

    /* salloc's */
    bool bell, no_shell;
    int kill_signal;

    /* srun's */
    const char *job_id, *het_groups, *mpi, *step_name;
    const char *cpu_bind_type, *cpu_bind_list;
    const char *prolog, *epilog, *task_prolog, *task_epilog;
    int64_t relative, wait, kill_on_bad_exit;
    bool exact, whole, overlap, label, unbuffered, multi_prog, preserve_env, pty;
    bool cpu_bind_verbose, disable_status, quit_on_interrupt;
};

struct invocation {
    FILE *out;
    const struct command *command;
    const struct strings *words;
    struct {
        LIST_OF(struct component *); /* by group; one that names several groups is there once for each */
    } components;
    struct component *first;
    struct component *last_typed;
    struct cli_filter *filter; /* the site's, or NULL */
    int status;                /* to exit with, once a function has returned false */
};

/* Reads the environment and the options. False when the command must end, after --help too. */
bool invocation_read(FILE *out, struct invocation *invocation, const struct command *command,
                     enum submitter submitter, const struct strings *words);
/* Tells the site's cli_filter.lua of the job, and of the step unless that is negative. */
void invocation_announce(struct invocation *invocation, int64_t id, int64_t step);
/* Finishes each component's request, as submission_check() does. */
bool invocation_check(struct invocation *invocation);
bool invocation_check_site(struct invocation *invocation, const struct site *site);

/* Prints "NAME: text" unless --quiet was given. */
void invocation_inform(const struct invocation *invocation, const char *format, ...) PRINTF_LIKE(2);
/* Prints an error, sets the status (SLURM_EXIT_ERROR may choose it) and gives false. */
bool invocation_fail(struct invocation *invocation, const char *format, ...) PRINTF_LIKE(2);
/* Prints the components' notices, and takes the status of one that failed. Gives false. */
bool invocation_report(struct invocation *invocation);

/* Whether the option was on the command line, rather than in a variable or absent. */
bool component_typed(const struct component *component, const char *option);
/* Whether its count of nodes is not simply the job's variable: typed, or cut down to its tasks. */
bool component_chose_nodes(const struct component *component);
/* --het-group's "0,2" or "[0-1]". */
bool component_parse_groups(const char *text, struct ranges *groups);
/* For setters: a whole number of at least `least`. `title` names the option in Slurm's message. */
bool component_read_number(void *target, const char *title, const char *value, int64_t least,
                           int64_t *number);

option_setter component_set_immediate;
option_setter component_set_x11;

#define COMPONENT_AT(member) offsetof(struct component, member)

/* With those that it shares with sbatch. */
const struct option_row *srun_option_table(void);
/* Options that exclude each other, and a missing command. Also gives each request its default name. */
bool srun_check_options(struct invocation *invocation);

/* The two commands' work, once their options are checked. Each returns the exit status. */
int srun_carry_out(struct session *session, struct invocation *invocation);
int salloc_carry_out(struct session *session, struct invocation *invocation);

#endif
