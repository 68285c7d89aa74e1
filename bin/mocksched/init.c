#include "base/fail.h"
#include "cluster/creation.h"
#include "cluster/links.h"
#include "cluster/origin.h"
#include "cluster/removal.h"
#include "report/site_notice.h"
#include "report/table.h"

struct init {
    struct cluster_options cluster;
    bool force, remove_storage;
};

static const struct option_row init_options[] = {
    CLUSTER_OPTION_ROWS,
    {.name = "force",
     .set = option_set_flag,
     .offset = offsetof(struct init, force),
     .help = "destroy the cluster that is there, with its jobs, and start it afresh"},
    REMOVE_STORAGE_ROW(struct init),
    {0},
};

static int init_run(const struct strings *words)
{
    struct init init = {0};
    struct strings operands = {0};
    options_read(init_options, words, &init, &operands);
    if (operands.count > 0)
        die_usage("unexpected argument '%s'; --site names the site, and %s the folder", operands.items[0],
                  HOME_VARIABLE);
    if (init.remove_storage && !init.force)
        die_usage("--remove-storage needs --force");

    struct inheritance inheritance = {0};
    if (init.force && !init.cluster.site && !init.cluster.from) {
        struct folder folder = folder_find_only();
        inheritance = origin_inherit(&folder, &init.cluster);
    }
    struct cluster_plan plan = cluster_options_plan(&init.cluster);
    site_require_scripts(plan.site);
    const struct dialect *dialect = dialect_named(plan.site->dialect);
    const char *home = folder_find(dialect).home;
    /* A shell that `mocksched env` has set up still has them on its PATH. */
    bool keeps_guards = init.force && path_exists(path_join(home, FOLDER_GUARDS));
    if (init.force) {
        plan.replaced = folder_at(home);
        removal_make_way(home, init.remove_storage);
    }
    if (!creation_make_cluster(home, &plan)) {
        struct folder folder = folder_at(home);
        store_close(folder_open_store(&folder)); /* one that is damaged, or too new, says so */
        die("there is already a cluster at %s; --force replaces it", home);
    }
    if (keeps_guards)
        links_make_guards(home, plan.site);
    printf("Made a %s cluster from the %s %s in %s\n", dialect->title, plan.restored ? "snapshot" : "site",
           printable(text_or(init.cluster.from, plan.site->name)), home);
    struct strings remarks = origin_remarks(&inheritance, &plan);
    list_each(remark, &remarks)
        puts(printable(*remark));
    if (!plan.restored)
        site_notice_print(stdout, plan.site);
    cluster_options_announce(&init.cluster, &plan);
    return 0;
}

const struct command cmd_mocksched_init = {
    .name = "init",
    .synopsis = "[OPTIONS]",
    .summary = "make a lasting cluster",
    .notes =
        "The cluster is made in the folder that MOCKSCHED_HOME names, or else where the scheduler's commands "
        "look by default. `eval \"$(mocksched env)\"` then puts its commands on PATH. With --force and no "
        "other option, the new cluster has the site or snapshot and the options of the old one. With other "
        "options it still keeps the site or snapshot, unless --site or --from names another.",
    .options = init_options,
    .run = init_run,
};
