/* PATH inside `mocksched run`: the cluster's commands come first, and none of mocksched's other schedulers'
 * can be found, since tools choose a scheduler by the commands that exist. An install puts all of them in one
 * folder, beside other programs, so its place on PATH goes to a view: a folder of links to the rest. */
#ifndef CLUSTER_SEARCH_PATH_H
#define CLUSTER_SEARCH_PATH_H

#include "site/site.h"

struct search_path {
    const char *views; /* the folder for them, made at need */
    const struct site *site;
    const char *value;
    struct strings viewed; /* the folders that have a view */
    int64_t refresh_at;    /* a steady time, or UNLIMITED */
    int changes;           /* readable when one of them has changed, or -1 */
};

struct search_path search_path_make(const char *home, const char *views, const struct site *site,
                                    const char *outer_path);
/* Brings the views up to date, as after a `pip install`. Due at `refresh_at`, and after `changes`. */
void search_path_refresh(struct search_path *path);
/* False if the folder stays, because a program has written something there. */
bool search_path_remove_views(const char *views);

#endif
