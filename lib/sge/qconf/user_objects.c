#include "sge/qconf/qconf.h"
#include "sge/qstat/figures.h"

static struct strings users_of_level(const struct site *site, enum admin_level level)
{
    struct strings names = {0};

    site_each_user(user, site)
        if (user->admin_level == level && !text_equal(user->name, "root"))
            list_add(&names, user->name);
    return names;
}

struct strings list_managers(const struct config_query *query)
{
    struct strings managers = users_of_level(query->site, ADMIN_FULL);

    list_add(&managers, "root");
    list_each(name, &query->site->administrators)
        strings_add_once(&managers, *name);
    return managers;
}

struct strings list_operators(const struct config_query *query)
{
    return users_of_level(query->site, ADMIN_OPERATOR);
}

int show_project(const struct config_query *query)
{
    if (!query->site->accepts_any_name && !strings_contain(&query->site->projects, query->names))
        return sge_fail("%s is not known as a project", query->names);
    fprintf(query->out, "name %s\noticket 0\nfshare 0\nacl NONE\nxacl NONE\n", query->names);
    return 0;
}

struct strings list_projects(const struct config_query *query)
{
    return query->site->projects;
}

/* Grid Engine learns of a user at their first submission. */
struct strings list_users(const struct config_query *query)
{
    struct strings users = {0};

    list_each(tally, engine_tallies(query->engine))
        strings_add_once(&users, (*tally)->user);
    return users;
}

int show_users(const struct config_query *query)
{
    struct strings known = list_users(query), asked = strings_split(query->names, ", ");
    const char *gap = "";

    list_each(name, &asked) {
        if (!strings_contain(&known, *name)) {
            sge_fail("%s is not known as a user", *name);
            continue;
        }
        fprintf(query->out, "%sname %s\noticket 0\nfshare 0\ndelete_time %lld\ndefault_project NONE\n", gap,
                *name, (long long)query->engine->now + DAY);
        gap = "\n";
    }
    return 0;
}

int show_access_lists(const struct config_query *query)
{
    struct strings known = list_access_lists(query), asked = strings_split(query->names, ", ");

    list_each(name, &asked) {
        if (!strings_contain(&known, *name))
            return sge_fail("denied: access list \"%s\" does not exist", *name);
        fprintf(query->out, "%sname    %s\ntype    %s\nfshare  0\noticket 0\nentries NONE\n",
                name == asked.items ? "" : "\n", *name, text_equal(*name, SGE_DEPARTMENT) ? "DEPT" : "ACL");
    }
    return 0;
}

struct strings list_access_lists(const struct config_query *query)
{
    (void)query;
    return strings_split("arusers deadlineusers " SGE_DEPARTMENT, " ");
}
