#include "sge/cli/words.h"
#include "sge/control/control.h"
#include "sge/dialect.h"
#include "sge/submit/options.h"

extern const struct command cmd_qdel;

#define AT(member) offsetof(struct sge_deletion, member)

static const struct option_row options[] = {
    {.name = "f",
     .set = option_set_flag,
     .offset = AT(force),
     .help = "for managers: do not wait for the host"},
    {.name = "u",
     .value = "USER,...",
     .set = option_add_list,
     .offset = AT(users),
     .help = "only these users' jobs; all of them if none is named"},
    {.name = "help", .set = option_set_flag, .offset = AT(help), .help = "print this help"},
    {0},
};

static int lacks_argument(void)
{
    sge_print_usage(stderr, &cmd_qdel, SGE_FAILED);
    puts("ERROR! no option argument");
    return SGE_FAILED;
}

static int run(const struct strings *words)
{
    struct sge_deletion deletion = {0};
    struct sge_error error = {0};
    /* Any word that is not one of the options names a job, even if it starts with a dash. */
    for (size_t next = 0; next < words->count;) {
        const struct option_row *row = sge_find_option(options, words->items[next]);
        if (!row && !sge_take_targets(words, &next, &deletion.targets, &error))
            return error.status == SGE_BAD_VALUE ? sge_print_usage(stderr, &cmd_qdel, SGE_FAILED)
                                                 : sge_fail("error: %s", error.text);
        if (!row)
            continue;
        if (++next == words->count && row->value)
            return lacks_argument();
        row->set(row, row->value ? words->items[next++] : NULL, &deletion);
    }
    if (deletion.help)
        return sge_print_usage(stdout, &cmd_qdel, SGE_OK);
    if (deletion.targets.count == 0 && deletion.users.count == 0)
        return lacks_argument();
    return sge_delete(stdout, &cmd_qdel, &deletion);
}

const struct command cmd_qdel = {
    .name = "qdel",
    .synopsis = "[options] job_task_list",
    .summary = "Delete waiting jobs, and kill running ones.",
    .notes = SGE_JOB_LIST_NOTES,
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = options,
    .run = run,
};
