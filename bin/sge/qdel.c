#include "sge/control/control.h"
#include "sge/dialect.h"
#include "sge/submit/scan.h"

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
    sge_print_usage(stderr, &cmd_qdel);
    puts("ERROR! no option argument");
    return SGE_FAILED;
}

static int bad_target(const struct sge_error *error)
{
    if (error->status == SGE_BAD_VALUE)
        sge_print_usage(stderr, &cmd_qdel);
    else
        fprintf(stderr, "error: %s\n", error->text);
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
            return bad_target(&error);
        if (!row)
            continue;
        if (++next == words->count && row->value)
            return lacks_argument();
        row->set(row, row->value ? words->items[next++] : NULL, &deletion);
    }
    if (deletion.help) {
        sge_print_usage(stdout, &cmd_qdel);
        return SGE_OK;
    }
    if (deletion.targets.count == 0 && deletion.users.count == 0)
        return lacks_argument();

    struct session *session = session_open(&cmd_qdel);
    struct sge_answers answers = {0};
    session_write(session);
    sge_delete(session, &deletion, &answers);
    return sge_conclude(stdout, session, &answers);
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
