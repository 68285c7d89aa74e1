#include "cluster/modules/actions.h"

extern const struct command cmd_module;

static int module_run(const struct strings *words)
{
    return modules_run(&cmd_module, words);
}

static const struct option_row module_options[] = {
    {.name = "shell", .help = "print the shell lines that make the change, as the function `module` needs"},
    {.name = "terse", .letter = 't', .help = "list only names"},
    {0},
};

const struct command cmd_module = {
    .name = "module",
    .synopsis = "load|unload|switch|purge|restore|list|avail|show|whatis|is-loaded|is-avail [NAME...]",
    .summary = "stand in for a site's environment modules",
    .notes =
        "This is mocksched, which installs nothing. Loading a module notes it in LOADEDMODULES, and sets the "
        "variables that the site gives it. A site that declares no modules accepts any name.",
    .options = module_options,
    .run = module_run,
};
