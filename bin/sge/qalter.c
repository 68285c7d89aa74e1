#include "sge/control/control.h"
#include "sge/dialect.h"
#include "sge/submit/options.h"

extern const struct command cmd_qalter;

static int show_changes(const struct sge_changes *changes)
{
    list_each(option, &changes->options) {
        if (text_equal(option->row->name, "N"))
            printf("%-28s%s\n", "job_name:", option->value);
        else if (!text_equal(option->row->name, "verify"))
            printf("%-28s%s\n", text_format("-%s:", option->row->name), text_or(option->value, ""));
    }
    putchar('\n');
    return SGE_OK;
}

static int run(const struct strings *words)
{
    struct sge_alteration alteration = {0};
    int status;
    if (!sge_read_alteration(stdout, &cmd_qalter, words, &alteration, &status))
        return status;
    if (alteration.draft.verify)
        return show_changes(&alteration.changes);
    return sge_alter(stdout, &cmd_qalter, &alteration) == SGE_OK ? SGE_OK : SGE_FAILED;
}

const struct command cmd_qalter = {
    .name = "qalter",
    .synopsis = "[options] job_task_list",
    .summary = "Change jobs that have been submitted.",
    .notes = SGE_JOB_LIST_NOTES
    "\nAn option replaces the whole of its list: -l drops the resources that it leaves out.\n"
    "Words after -- replace the script's arguments.",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = sge_qalter_options,
    .run = run,
};
