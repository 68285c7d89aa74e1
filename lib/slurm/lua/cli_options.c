#include "slurm/lua/cli_options.h"

#include "base/files.h"
#include "base/list_search.h"
#include "slurm/text/names.h"
#include "slurm/text/times.h"

/* What an option reads as when it was not given. All the others are nil. */
static const struct setting unset_values[] = {
    {"contiguous core-spec debugger-test disable-status exact exclusive external-launcher extra-node-info "
     "gres-flags hold ignore-pbs interactive jobid kill-on-invalid-dep label mem-bind multi-prog no-allocate "
     "no-kill no-requeue no-shell oom-kill-step overcommit overlap oversubscribe parsable preserve-env "
     "quit-on-interrupt reboot requeue resv-ports segment spread-job stepmgr switches test-only thread-spec "
     "unbuffered use-min-nodes wait whole x11",
     "unset"},
    {"cores-per-socket kill-on-bad-exit nice ntasks-per-core ntasks-per-gpu ntasks-per-node "
     "ntasks-per-socket "
     "ntasks-per-tres relative sockets-per-node tasks-per-node threads-per-core",
     "-2"},
    {"cpus-per-gpu cpus-per-task immediate kill-command priority quiet treewidth verbose", "0"},
    {"bcast-exclude", "/lib,/usr/lib,/lib64,/usr/lib64"},
    {"begin deadline", "Unknown"},
    {"bell no-bell", "bell-after-delay"},
    {"compress", "none"},
    {"gid uid", "99"},
    {"mail-type", "NONE"},
    {"mincpus", "-1"},
    {"msg-timeout", "10"},
    {"nodes", "1-0"},
    {"ntasks", "1"},
    {"profile", "NotSet"},
    {"signal", "0@0"},
    {"slurmd-debug", "error"},
    {"threads", "60"},
    {"wait-all-nodes", "65534"},
};

#define SRUN_ONLY                                                                                    \
    "bcast bcast-exclude compress cpu-bind disable-status epilog exact external-launcher het-group " \
    "interactive "                                                                                   \
    "label mpi msg-timeout multi-prog no-allocate overlap pack-group preserve-env prolog pty "       \
    "quit-on-interrupt "                                                                             \
    "relative send-libs slurmd-debug task-epilog task-prolog threads treewidth unbuffered whole "
#define SBATCH_ONLY "array batch export-file ignore-pbs no-requeue parsable requeue wait wrap "
#define SALLOC_ONLY "bell no-bell no-shell "

/* Those that say that they are another command's. */
static const char *const foreign_options[SUBMITTER_COUNT] = {
    [SUBMITTER_SBATCH] = SRUN_ONLY SALLOC_ONLY,
    [SUBMITTER_SALLOC] = SRUN_ONLY SBATCH_ONLY "export propagate test-only",
    [SUBMITTER_SRUN] = SBATCH_ONLY SALLOC_ONLY "wait-all-nodes",
};

/* Flags that do not read as "set". */
static const struct setting given_values[] = {
    {"bell", "bell-always"}, {"no-bell", "bell-never"}, {"pty", ""}, {"quiet", "1"}};

/* Names for one setting: each reads as the one that was given last. */
static const char *const twins[] = {"bell no-bell", "cluster clusters", "exclusive oversubscribe",
                                    "no-requeue requeue", "ntasks-per-node tasks-per-node"};

const struct option_row *cli_option_row(const struct submission *submission, const char *name)
{
    for (const struct option_row *row = submission->table; row->name; row++)
        if (text_equal(row->name, name))
            return row;
    return NULL;
}

static const char *unset_text(const struct submission *submission, const char *name)
{
    const struct setting *row = table_find(each, unset_values, text_is_among(name, each->name));

    if (text_equal(name, "chdir"))
        return submission->submitter == SUBMITTER_SALLOC ? NULL : path_current();
    if (!row || (!cli_option_row(submission, name) &&
                 text_is_among(name, "debugger-test jobid kill-on-bad-exit kill-command")))
        return NULL;
    return row->value;
}

static const char *signal_text(const struct submission *submission)
{
    const struct warning *warning = &submission->request.warning;
    const char *flags = text_format("%s%s", submission->details.signal_at_reservation ? "R" : "",
                                    warning->target == TARGET_SCRIPT ? "B" : "");

    return text_format("%s%s%s%s", flags, *flags ? ":" : "", slurm_signal_name(warning->signal),
                       warning->lead == MINUTE ? "" : text_format("@%s", text_of_number(warning->lead)));
}

const char *cli_option_text(struct submission *submission, const char *name, int64_t now)
{
    const char *const *twin = table_find(each, twins, text_is_among(name, *each));
    const struct given_option *given = NULL;
    int64_t time = 0;

    if (!text_equal(name, text_lower(name)))
        return NULL;
    if (text_is_among(name, foreign_options[submission->submitter]))
        return "invalid-context";
    list_each(each, &submission->given)
        if (text_is_among(each->row->name, twin ? *twin : name))
            given = each;
    if (!given)
        return unset_text(submission, name);
    if (text_is_among(name, "begin deadline") &&
        slurm_time_parse(given->value, now, LEAN_FUTURE, &time, NULL))
        return slurm_time_standard(time);
    const struct setting *fixed = table_find(each, given_values, text_equal(each->name, given->row->name));
    if (fixed)
        return fixed->value;
    if (text_equal(name, "signal"))
        return signal_text(submission);
    if (text_is_among(name, "mem mem-per-cpu mem-per-gpu tmp") && text_equal(given->value, "0"))
        return "0?";
    return text_equal(name, "tres-per-task") ? given->value : submission_option_text(submission, given);
}
