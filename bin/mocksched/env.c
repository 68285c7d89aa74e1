#include <string.h>

#include "base/fail.h"
#include "cluster/links.h"
#include "cluster/options.h"
#include "cluster/outer_job.h"

extern const struct command cmd_mocksched_env;

static const struct option_row env_options[] = {{0}};

static void print_export(const char *entry)
{
    int name_length = (int)strcspn(entry, "=");
    printf("export %.*s=%s\n", name_length, entry, text_shell_quote(entry + name_length + 1));
}

static int env_run(const struct strings *words)
{
    struct strings operands = {0}, environment = {0};
    if (!options_parse(env_options, words, OPTIONS_ANYWHERE, NULL, &operands))
        return EXIT_USAGE;
    if (operands.count > 0) {
        complain("unexpected argument '%s'", operands.items[0]);
        return EXIT_USAGE;
    }
    struct session *session = session_open(&cmd_mocksched_env);
    folder_export(session->home, session->engine->site, session->user, NULL, &environment);
    const char *module = env_get(&environment, MODULE_VARIABLE);
    env_unset(&environment, MODULE_VARIABLE);
    env_unset(&environment, "PATH");
    struct strings outer = outer_job_variables(session);
    list_each(name, &outer)
        printf("unset %s\n", text_shell_quote(*name));
    list_each(entry, &environment)
        print_export(*entry);
    const char *folders = text_format("%s/%s:%s", session->home, FOLDER_BIN,
                                      links_make_guards(session->home, session->engine->site));
    printf("export PATH=%s:\"$PATH\"\n", text_shell_quote(folders));
    if (module)
        printf("module%s\nif [ -n \"${BASH_VERSION-}\" ]; then export -f module; fi\n", module);
    return 0;
}

const struct command cmd_mocksched_env = {
    .name = "env",
    .synopsis = "",
    .summary = "print the shell lines that select the cluster",
    .notes = "Use it as `eval \"$(mocksched env)\"`. It sets MOCKSCHED_HOME and the site's variables, and "
             "puts the "
             "cluster's commands first on PATH.",
    .options = env_options,
    .run = env_run,
};
