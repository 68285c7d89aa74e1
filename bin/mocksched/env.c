#include "cluster/environment.h"

static int env_run(const struct strings *words)
{
    options_read(NULL, words, NULL, NULL);
    environment_print_script(session_open(NULL));
    return 0;
}

const struct command cmd_mocksched_env = {
    .name = "env",
    .synopsis = "",
    .summary = "print the shell lines that select the cluster",
    .notes = "Use it as `eval \"$(mocksched env)\"`. It sets MOCKSCHED_HOME and the site's variables, and "
             "puts the cluster's commands first on PATH.",
    .run = env_run,
};
