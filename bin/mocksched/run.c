#include "base/fail.h"
#include "cluster/throwaway.h"
#include "machine/programs.h"
#include "report/site_notice.h"

static const struct option_row run_options[] = {
    CLUSTER_OPTION_ROWS,
    {.name = "fault",
     .value = "'KIND OPTIONS'",
     .set = option_add_text,
     .offset = offsetof(struct run, faults),
     .help = "add a fault, as `mocksched fault add` does; may be repeated"},
    {.name = "wait",
     .set = option_set_flag,
     .offset = offsetof(struct run, wait),
     .help = "after COMMAND, do `mocksched wait --advance`, and fail if that does"},
    {.name = "keep",
     .set = option_set_flag,
     .offset = offsetof(struct run, keep),
     .help = "leave the cluster and its jobs in place, and say where"},
    REMOVE_STORAGE_ROW(struct run),
    {0},
};

static int run_run(const struct strings *words)
{
    struct run run = {0};
    if (!options_parse(run_options, words, OPTIONS_FIRST, &run, &run.command))
        return EXIT_USAGE;
    struct cluster_plan plan = cluster_options_plan(&run.cluster);
    site_require_scripts(plan.site);
    if (run.keep && run.remove_storage)
        die_usage("give either --keep or --remove-storage, not both");
    if (run.command.count == 0)
        list_add(&run.command, program_shell());
    if (!plan.restored)
        site_notice_print(stderr, plan.site);
    return throwaway_run(&run, &plan);
}

const struct command cmd_mocksched_run = {
    .name = "run",
    .synopsis = "[OPTIONS] [-- COMMAND...]",
    .summary = "run a command, or a shell, with a throwaway cluster",
    .notes = "COMMAND finds the cluster's commands first on its PATH. When it ends, the cluster is removed "
             "with all its processes, and mocksched exits as COMMAND did. Files in the site's folders, such "
             "as $WORK, stay.",
    .options = run_options,
    .run = run_run,
};
