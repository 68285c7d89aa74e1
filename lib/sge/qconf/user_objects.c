#include "sge/qconf/layout.h"
#include "sge/qconf/show.h"
#include "sge/qstat/figures.h"
#include "sge/qstat/words.h"

static struct strings users_of_level(const struct site *site, enum admin_level level)
{
    struct strings names = {0};

    site_each_user(user, site)
        if (user->admin_level == level && !text_equal(user->name, "root"))
            list_add(&names, user->name);
    return names;
}

int show_managers(FILE *out, const struct session *session, const char *names)
{
    struct strings managers = users_of_level(session->engine->site, ADMIN_FULL);

    (void)names;
    list_add(&managers, "root");
    list_each(name, &session->engine->site->administrators)
        strings_add_once(&managers, *name);
    return config_print_names(out, managers, "manager");
}

int show_operators(FILE *out, const struct session *session, const char *names)
{
    (void)names;
    return config_print_names(out, users_of_level(session->engine->site, ADMIN_OPERATOR), "operator");
}

int show_project(FILE *out, const struct session *session, const char *names)
{
    const struct site *site = session->engine->site;

    if (!site->accepts_any_name && !strings_contain(&site->projects, names))
        return status_fail("%s is not known as a project", names);
    fprintf(out, "name %s\noticket 0\nfshare 0\nacl NONE\nxacl NONE\n", names);
    return 0;
}

int show_project_names(FILE *out, const struct session *session, const char *names)
{
    (void)names;
    return config_print_names(out, session->engine->site->projects, "project list");
}

/* Grid Engine learns of a user at their first submission. */
static struct strings known_users(const struct session *session)
{
    struct strings users = {0};

    list_each(tally, engine_tallies(session->engine))
        strings_add_once(&users, (*tally)->user);
    return users;
}

int show_users(FILE *out, const struct session *session, const char *names)
{
    struct strings known = known_users(session), asked = strings_split(names, ", ");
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

int show_user_names(FILE *out, const struct session *session, const char *names)
{
    (void)names;
    return config_print_names(out, known_users(session), "user list");
}

static struct strings access_lists(void)
{
    return strings_split("arusers deadlineusers " SGE_DEPARTMENT, " ");
}

int show_access_lists(FILE *out, const struct session *session, const char *names)
{
    struct strings known = access_lists(), asked = strings_split(names, ", ");

    (void)session;
    list_each(name, &asked) {
        if (!strings_contain(&known, *name))
            return status_fail("denied: access list \"%s\" does not exist", *name);
        fprintf(out, "%sname    %s\ntype    %s\nfshare  0\noticket 0\nentries NONE\n",
                name == asked.items ? "" : "\n", *name, text_equal(*name, SGE_DEPARTMENT) ? "DEPT" : "ACL");
    }
    return 0;
}

int show_access_list_names(FILE *out, const struct session *session, const char *names)
{
    (void)session;
    (void)names;
    return config_print_names(out, access_lists(), "userset list");
}
