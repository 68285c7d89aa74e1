/* Making a cluster. It touches nothing that is in the folder already, and leaves nothing if it fails. */
#ifndef CLUSTER_CREATION_H
#define CLUSTER_CREATION_H

#include "cluster/folder.h"

struct cluster_plan {
    const struct site *site;
    const struct cluster_options *options; /* NULL unless the user chose it */
    const struct restored *restored;       /* with --from: all that it starts with */
    struct folder replaced;                /* with --force: the cluster that was in the folder */
    bool simulate;
    double speed;
    int64_t start; /* seconds; 0 for now */
    enum durability durability;
};

/* Safe against other creators: false if a cluster was there first. */
bool creation_make_cluster(const char *home, const struct cluster_plan *plan);

/* The options that describe a new cluster, which `init` and `run` share. It must be the first member of the
 * struct that the options are parsed into. */
struct cluster_options {
    const char *site, *from, *speed, *start, *timing;
    bool execute, simulate;
    struct strings settings;
    struct buf snapshot; /* what the file `from` held, once it has been read */
};

#define CLUSTER_OPTION(option, value_name, setter, member, text)           \
    {                                                                      \
        .name = (option), .value = (value_name), .set = (setter),          \
        .offset = offsetof(struct cluster_options, member), .help = (text) \
    }

#define CLUSTER_OPTION_ROWS                                                                        \
    CLUSTER_OPTION("site", "NAME|FILE", option_set_text, site,                                     \
                   "a built-in site (see `mocksched sites`) or a site file"),                      \
        CLUSTER_OPTION("from", "FILE", option_set_text, from,                                      \
                       "start from a snapshot, simulated and with the clock frozen"),              \
        CLUSTER_OPTION("execute", NULL, option_set_flag, execute, "really run the jobs' scripts"), \
        CLUSTER_OPTION("simulate", NULL, option_set_flag, simulate,                                \
                       "run nothing: a job only takes its time"),                                  \
        CLUSTER_OPTION("speed", "N", option_set_text, speed,                                       \
                       "of the clock: 1 is real time, 0 frozen, 60 a minute each second"),         \
        CLUSTER_OPTION("start", "TIME", option_set_text, start,                                    \
                       "what the clock shows at first, as in 2030-01-01T09:00:00"),                \
        CLUSTER_OPTION("timing", "instant|real", option_set_text, timing,                          \
                       "real adds a real cluster's short delays; instant is the default"),         \
        CLUSTER_OPTION("set", "KEY=VALUE", option_add_text, settings,                              \
                       "override a setting of the site; may be repeated")

/* For a bool `remove_storage` in that struct. */
#define REMOVE_STORAGE_ROW(type)                                                                    \
    {                                                                                               \
        .name = "remove-storage", .set = option_set_flag, .offset = offsetof(type, remove_storage), \
        .help = "also remove the files in the site's folders, such as $WORK"                        \
    }

/* Reads the site or the snapshot. Dies of a mistake. The plan borrows `options`. */
struct cluster_plan cluster_options_plan(struct cluster_options *options);
/* Says so on stderr if the cluster simulates although the options did not ask for that. */
void cluster_options_announce(const struct cluster_options *options, const struct cluster_plan *plan);

#endif
