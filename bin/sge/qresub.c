#include "sge/control/control.h"
#include "sge/dialect.h"
#include "sge/submit/options.h"

extern const struct command cmd_qresub;

static int run(const struct strings *words)
{
    struct sge_alteration alteration = {0};
    int status;
    if (!sge_read_alteration(stdout, &cmd_qresub, words, &alteration, &status))
        return status;
    list_each(target, &alteration.targets) {
        if (target->has_tasks)
            return sge_error_report(
                &(struct sge_error){.status = SGE_UNKNOWN_FAILURE, .text = SGE_NOT_FOR_TASKS});
    }
    struct session *session = session_open(&cmd_qresub);
    struct sge_answers answers = {0};
    session_write(session);
    sge_resubmit(session, &alteration, &answers);
    return sge_conclude(stdout, session, &answers);
}

const struct command cmd_qresub = {
    .name = "qresub",
    .synopsis = "[options] job_id_list",
    .summary = "Submit copies of jobs that are waiting or running.",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = sge_qresub_options,
    .run = run,
};
