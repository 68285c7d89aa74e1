#include "sge/cli/words.h"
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

struct strings list_managers(const struct session *session)
{
    struct strings managers = users_of_level(session->engine->site, ADMIN_FULL);

    list_add(&managers, "root");
    list_each(name, &session->engine->site->administrators)
        strings_add_once(&managers, *name);
    return managers;
}

struct strings list_operators(const struct session *session)
{
    return users_of_level(session->engine->site, ADMIN_OPERATOR);
}

int show_project(FILE *out, const struct session *session, const char *names)
{
    const struct site *site = session->engine->site;

    if (!site->accepts_any_name && !strings_contain(&site->projects, names))
        return status_fail("%s is not known as a project", names);
    fprintf(out, "name %s\noticket 0\nfshare 0\nacl NONE\nxacl NONE\n", names);
    return 0;
}

struct strings list_projects(const struct session *session)
{
    return session->engine->site->projects;
}

/* Grid Engine learns of a user at their first submission. */
struct strings list_users(const struct session *session)
{
    struct strings users = {0};

    list_each(tally, engine_tallies(session->engine))
        strings_add_once(&users, (*tally)->user);
    return users;
}

int show_users(FILE *out, const struct session *session, const char *names)
{
    struct strings known = list_users(session), asked = strings_split(names, ", ");
    const char *gap = "";

    list_each(name, &asked) {
        if (!strings_contain(&known, *name)) {
            status_fail("%s is not known as a user", *name);
            continue;
        }
        fprintf(out, "%sname %s\noticket 0\nfshare 0\ndelete_time %lld\ndefault_project NONE\n", gap, *name,
                (long long)session->engine->now + DAY);
        gap = "\n";
    }
    return 0;
}

int show_access_lists(FILE *out, const struct session *session, const char *names)
{
    struct strings known = list_access_lists(session), asked = strings_split(names, ", ");

    list_each(name, &asked) {
        if (!strings_contain(&known, *name))
            return status_fail("denied: access list \"%s\" does not exist", *name);
        fprintf(out, "%sname    %s\ntype    %s\nfshare  0\noticket 0\nentries NONE\n",
                name == asked.items ? "" : "\n", *name, text_equal(*name, SGE_DEPARTMENT) ? "DEPT" : "ACL");
    }
    return 0;
}

struct strings list_access_lists(const struct session *session)
{
    (void)session;
    return strings_split("arusers deadlineusers " SGE_DEPARTMENT, " ");
}
