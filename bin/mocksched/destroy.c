#include "base/fail.h"
#include "cluster/creation.h"
#include "cluster/removal.h"

struct destroy {
    bool remove_storage;
};

static const struct option_row destroy_options[] = {REMOVE_STORAGE_ROW(struct destroy), {0}};

static int destroy_run(const struct strings *words)
{
    struct destroy destroy = {0};
    struct strings operands = {0};
    options_read(destroy_options, words, &destroy, &operands);
    if (operands.count > 0)
        die_usage("unexpected argument '%s'; %s names the cluster", operands.items[0], HOME_VARIABLE);
    struct folder folder = folder_find(NULL);
    const struct dialect *other = folder_other_default(&folder);
    const char *home = folder.home;
    if (!removal_remove_cluster(home, destroy.remove_storage))
        die("there is no cluster at %s", home);
    removal_report_rest(home);
    if (other)
        fprintf(stderr, "mocksched: removed the cluster in %s; your default %s cluster stays\n", home,
                other->title);
    return 0;
}

const struct command cmd_mocksched_destroy = {
    .name = "destroy",
    .synopsis = "[--remove-storage]",
    .summary = "kill the cluster's jobs and remove it",
    .notes = "Only what mocksched made is removed: jobs' output files stay, and so does a storage folder "
             "that holds files. It also works on a damaged cluster.",
    .options = destroy_options,
    .run = destroy_run,
};
