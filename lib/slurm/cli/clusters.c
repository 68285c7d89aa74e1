/* -M and --clusters. A site is one cluster, so a list can only name it, or fail to. One that grows
 * answers to any name. */
#include "base/fail.h"
#include "base/list_search.h"
#include "engine/admission/growth.h"
#include "slurm/cli/console.h"

const char *slurm_cluster_asked(const struct site *site, const char *list)
{
    struct strings names = strings_split(site->grows && !text_equal_nocase(list, "all") ? list : NULL, ",");
    const char **name = list_find(each, &names, growth_is_name(*each));
    return name ? text_lower(*name) : site->cluster_name;
}

bool slurm_clusters_match(const struct site *site, const char *list, struct strings *errors)
{
    bool is_all = text_equal_nocase(list, "all"), matches = false;
    struct strings names = strings_split(site->keeps_accounts ? list : NULL, ",");

    if (is_all && site->keeps_accounts)
        return true;
    if (!site->keeps_accounts)
        list_add(errors, "Problem talking to database");
    else if (names.count == 0)
        list_add(&names, list);
    list_each(name, &names) {
        if (text_equal_nocase(*name, site->cluster_name) || (site->grows && growth_is_name(*name)))
            matches = true;
        else
            list_add(errors, text_format("No cluster '%s' known by database.", text_lower(*name)));
    }
    if (is_all)
        list_add(errors, "No clusters can be reached now. Contact your admin to resolve the problem.");
    else if (!matches)
        list_add(errors, text_format("'%s' can't be reached now, or it is an invalid entry for --cluster.  "
                                     "Use 'sacctmgr list clusters' to see available clusters.",
                                     list));
    return matches;
}

bool slurm_clusters_check(const struct site *site, const char *list)
{
    struct strings errors = {0};
    bool matches = !list || slurm_clusters_match(site, list, &errors);
    list_each(error, &errors)
        complain("%s", *error);
    return matches;
}
