/* A site's job_submit.lua and cli_filter.lua. */
#ifndef SLURM_LUA_PLUGINS_H
#define SLURM_LUA_PLUGINS_H

#include "slurm/lua/description.h"

#define JOB_SUBMIT_SCRIPT "job_submit.lua"
#define CLI_FILTER_SCRIPT "cli_filter.lua"

/* What is wrong with either, with its file and line: it does not load, or lacks a function. Else NULL. */
const char *slurm_lua_site_problem(const struct site *site);

/* ---- job_submit.c ---- */

struct script_answer {
    const char *refusal;     /* Slurm's words for the code that it returned; NULL if it takes the job */
    struct strings messages; /* for the user, a line each */
    const char *trouble;     /* how it broke, or what it was denied, with file and line; or NULL */
    struct strings remarks;  /* for `mocksched check`: what it logged and changed, with file and line */
};

/* The site has the script. Both change what they are given as the script does. A batch job has an
 * `environment`; otherwise that is NULL. */
struct script_answer job_submit_run(struct engine *engine, struct submission *submission,
                                    struct strings *environment);
struct script_answer job_modify_run(struct engine *engine, struct description *changes, const struct job *job,
                                    const char *user);
/* For struct dialect: the same for a batch job that no command has sent. False if it is refused. */
bool job_submit_screen_request(struct engine *engine, struct request *request);
const char *job_submit_problem(const struct site *site);

/* ---- cli_filter.c ---- */

struct cli_filter;

/* NULL if `engine` is, or its site has no such script. The functions below then do nothing. */
struct cli_filter *cli_filter_open(const struct engine *engine);
/* What the script says goes into the notices. False when the command must end. `is_early` is for sbatch's
 * first reading of its command line. */
bool cli_filter_set_defaults(struct cli_filter *filter, struct submission *submission, bool is_early);
bool cli_filter_before(struct cli_filter *filter, struct submission *submission, int64_t offset);
/* `step` is negative without one. */
void cli_filter_after(struct cli_filter *filter, struct submission *submission, int64_t offset, int64_t id,
                      int64_t step);
void cli_filter_close(struct cli_filter *filter);
const char *cli_filter_problem(const struct site *site);

#endif
