#include "cluster/environment.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/list_search.h"
#include "cluster/host_names.h"
#include "cluster/installation.h"
#include "cluster/links.h"
#include "cluster/modules/functions.h"
#include "cluster/mpi_variables.h"
#include "cluster/storage.h"
#include "machine/preload.h"
#include "machine/processes.h"
#include "machine/programs.h"
#include "site/environment.h"

/* The function that all the others call: bash parses each at every start, so they are as short as can be. */
#define DISPATCHER "_mocksched_run"

/* Whether one of the folders has the scheduler's commands from the same executable, as after an install. */
static bool leads_to_own_commands(const struct strings *folders, const char *bin, const struct site *site)
{
    const char *name = links_names(site).items[1];
    return list_any(folder, folders,
                    **folder == '/' && files_are_same(path_join(*folder, name), path_join(bin, name)));
}

/* A PATH that leads to mocksched keeps its order. On any other, bin/ must come before a real scheduler,
 * though after a job's own temporary folder, which Grid Engine puts first. */
static void put_on_path(const char *bin, const struct site *site, const char *spool,
                        struct strings *environment)
{
    struct strings folders = strings_fields(text_or(env_get(environment, "PATH"), STANDARD_PATH), ':');
    if (strings_contain(&folders, bin))
        return;
    size_t place = spool && text_equal(folders.items[0], env_get(environment, "TMPDIR")) ? 1 : 0;
    /* No installation has the cluster's sudo, and the system's would lead to another cluster. */
    if (leads_to_own_commands(&folders, bin, site) && !strings_contain(&site->commands, "sudo"))
        place = folders.count;
    list_insert(&folders, place, bin);
    env_set(environment, "PATH", strings_join(&folders, ":"));
}

void environment_add_cluster(const char *home, const struct site *site, const char *user, const char *spool,
                             struct strings *environment)
{
    const char *bin = path_join(home, FOLDER_BIN);
    put_on_path(bin, site, spool, environment);
    env_set(environment, HOME_VARIABLE, home);
    if (site->folders.count || site->default_folders.count)
        storage_make(home);
    installation_export(home, dialect_named(site->dialect), environment);
    site_export(site, home, user, spool, environment);
    if (site->names_nodes)
        preload_add(environment);
    else
        preload_remove(environment);
    module_functions_export(site, environment);
}

void environment_add_job(const char *home, const struct site *site, const char *user, const char *spool,
                         const char *mark, const char *node, struct strings *environment)
{
    environment_add_cluster(home, site, user, spool, environment);
    env_set(environment, USER_VARIABLE, user);
    env_set(environment, MARK_VARIABLE, mark);
    env_set(environment, NODE_VARIABLE, node);
    const char *host = host_names_of_node(site, node);
    if (text_equal(host, node))
        env_unset(environment, HOST_VARIABLE);
    else
        env_set(environment, HOST_VARIABLE, host);
    mpi_variables_for_job(environment, site);
}

static bool reads_profile(const char *script)
{
    const char *first_line = text_slice(script, strcspn(script, "\n"));
    return strstr(script, "profile") || strstr(first_line, " -l") || strstr(first_line, " --login");
}

static const char *function_variable(const char *command)
{
    return text_format("BASH_FUNC_%s%%%%", command);
}

/* One that names the command's path outright might name a real scheduler's, and goes the same way. */
static bool is_own_function(const char *body, const char *command)
{
    return body && (strstr(body, DISPATCHER " ") || strstr(body, text_format("/%s/%s", FOLDER_BIN, command)));
}

/* /etc/profile resets PATH, but leaves bash's functions alone; until it does, they defer to PATH. `function
 * &` runs in a subshell, though, which would take the signals that a script sends to its step's `$!`: so that
 * command is a function only at need. */
void environment_add_functions(const struct dialect *dialect, const struct launch_context *context,
                               struct strings *environment)
{
    const char *bin = text_shell_quote(path_join(context->home, FOLDER_BIN));
    env_set(environment, function_variable(DISPATCHER),
            text_format("() { case :$PATH: in *:%s:*) command \"$@\";; *) %s/\"$@\";; esac\n}", bin, bin));
    struct strings commands = links_names(context->site);
    list_each(name, &commands) {
        const char *variable = function_variable(*name), *inherited = env_get(environment, variable);
        if (text_is_among(*name, "module ml") || (inherited && !is_own_function(inherited, *name)))
            continue;
        if (text_equal(*name, dialect->step_command) && !reads_profile(text_or(context->payload->script, "")))
            env_unset(environment, variable);
        else
            env_set(environment, variable, text_format("() { " DISPATCHER " %s \"$@\"\n}", *name));
    }
}

static struct strings variables_matching(const struct dialect *dialect, const struct strings *patterns)
{
    struct strings names = {0};
    for (char **entry = environ; *entry; entry++) {
        const char *name = text_slice(*entry, strcspn(*entry, "="));
        if (list_any(pattern, patterns, text_matches(name, *pattern)) &&
            !text_is_among(name, dialect->preferences))
            strings_add_once(&names, name);
    }
    return names;
}

static bool is_own_job(struct session *session, const char *id_text)
{
    int64_t id;
    if (!id_text || !text_to_number(id_text, &id) ||
        !files_are_same(text_or(getenv(HOME_VARIABLE), ""), session->home))
        return false;
    session_read(session);
    struct jobs jobs = store_find_family(session->store, id);
    const struct job *task = store_find_job(session->store, id, NO_TASK);
    bool is_running = (task && job_holds_resources(task)) || list_any(job, &jobs, job_holds_resources(*job));
    session_end(session);
    return is_running;
}

/* A shell may itself be inside a job, of a real scheduler or of another cluster. Its variables would make
 * this cluster's commands look for that job. */
static struct strings outer_job_variables(struct session *session)
{
    struct strings names = {0};
    bool is_in_own_job = false;
    for (const struct dialect *const *each = dialects; *each; each++) {
        const struct dialect *dialect = *each;
        struct strings patterns = strings_split(dialect->job_variables, " ");
        struct strings signs = strings_split(dialect->job_signs, " ");
        /* Other programs have a JOB_ID too, so alone it counts only where this cluster would read it. */
        if (dialect == session->dialect) {
            list_add(&signs, patterns.items[0]);
            is_in_own_job = is_own_job(session, getenv(patterns.items[0]));
        }
        if (variables_matching(dialect, &signs).count == 0 || (dialect == session->dialect && is_in_own_job))
            continue;
        struct strings found = variables_matching(dialect, &patterns);
        list_each(name, &found)
            strings_add_once(&names, *name);
    }
    if (getenv(NODE_VARIABLE) && !is_in_own_job)
        list_add(&names, NODE_VARIABLE);
    if (getenv(HOST_VARIABLE) && !is_in_own_job)
        list_add(&names, HOST_VARIABLE);
    return names;
}

struct strings environment_for_command(struct session *session, const char *search_path)
{
    struct strings environment = strings_from(environ), outer = outer_job_variables(session);
    list_each(name, &outer)
        env_unset(&environment, *name);
    for (const struct command *const *command = scheduler_commands; *command; command++) {
        const char *variable = function_variable((*command)->name);
        if (is_own_function(env_get(&environment, variable), (*command)->name))
            env_unset(&environment, variable);
    }
    env_set(&environment, "PATH", search_path);
    environment_add_cluster(session->home, session->engine->site, session->user, NULL, &environment);
    return environment;
}

/* Bash remembers where it found `mocksched`, and the link in bin/ goes with the cluster. So it is told of the
 * executable itself, which may be on no PATH; and, since any change of PATH makes it forget that, to look
 * again for a command that has gone. Other shells look again by themselves. */
static void print_lasting_command(const char *home)
{
    printf(
        "[ -z \"${BASH_VERSION-}\" ] || { shopt -s checkhash; hash -p \"$(command -p readlink %s)\" " OWN_NAME
        " || :; } 2>/dev/null\n",
        text_shell_quote(path_join(home, FOLDER_BIN "/" OWN_NAME)));
}

void environment_print_script(struct session *session)
{
    const struct site *site = session->engine->site;
    struct strings environment = site_chosen_folders(site), amended = strings_split(PRELOAD_VARIABLES, " ");
    list_each(name, &amended)
        if (getenv(*name))
            env_set(&environment, *name, getenv(*name));
    environment_add_cluster(session->home, site, session->user, NULL, &environment);
    env_unset(&environment, "PATH");
    struct strings outer = outer_job_variables(session);
    list_each(name, &amended)
        if (getenv(*name) && !env_get(&environment, *name))
            list_add(&outer, *name);
    list_each(name, &outer)
        printf("unset %s\n", text_shell_quote(*name));
    list_each(entry, &environment) {
        int name_length = (int)strcspn(*entry, "=");
        if (!text_after(*entry, "BASH_FUNC_"))
            printf("export %.*s=%s\n", name_length, *entry, text_shell_quote(*entry + name_length + 1));
    }
    const char *folders = text_format("%s/%s:%s", session->home, FOLDER_BIN,
                                      links_make_guards(session->home, session->engine->site));
    printf("export PATH=%s:\"$PATH\"\n", text_shell_quote(folders));
    print_lasting_command(session->home);
    fputs(module_functions_script(site), stdout);
}
