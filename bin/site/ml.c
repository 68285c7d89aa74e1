#include "cluster/modules/actions.h"

extern const struct command cmd_module;

static int ml_run(const struct strings *words)
{
    struct strings all = strings_split("ml", "");
    list_each(word, words)
        list_add(&all, *word);
    return modules_run(&cmd_module, &all);
}

const struct command cmd_ml = {
    .name = "ml",
    .synopsis = "[ACTION] [[-]NAME...]",
    .summary = "list, load and unload modules, in few words",
    .notes = "Alone it lists the loaded modules. It loads each NAME, and unloads each -NAME. An ACTION is "
             "one of `module`.",
    .run = ml_run,
};
