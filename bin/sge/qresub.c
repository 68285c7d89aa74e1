#include "sge/control/alteration.h"
#include "sge/control/holds.h"
#include "sge/dialect.h"
#include "sge/submit/checks.h"
#include "sge/submit/options.h"
#include "sge/submit/receipt.h"

extern const struct command cmd_qresub;

static void copy_job(struct session *session, const struct sge_draft *holds, int64_t id,
                     struct sge_answers *answers)
{
    const struct job *original = sge_active_rows(session, id).items[0];
    if (!text_equal(original->request.user, session->user) && !session_is_administrator(session)) {
        sge_answer(answers, SGE_UNKNOWN_FAILURE,
                   "job rejected: %s is not allowed to resubmit jobs of user %s", sge_requester(session),
                   original->request.user);
        return;
    }
    struct sge_draft draft = {.request = original->request, .details = sge_details_of(&original->request)};
    struct sge_inspection inspection = {session->engine, &draft, session->user};
    struct payload payload = store_load_payload(session->store, id);
    struct refusal why = {0};
    draft.request.held = false;
    draft.details.notify_from_restart = 0;
    sge_details_store(&draft.request, &draft.details);
    const struct job *copy = sge_check_predecessors(&inspection)
                                 ? engine_submit(session->engine, &draft.request, &payload, &why)
                                 : NULL;
    if (!copy) {
        sge_answer(answers, SGE_UNKNOWN_FAILURE, "%s",
                   text_or(inspection.error.text, sge_refusal_error(&why).text));
        return;
    }
    if (!sge_change_holds(session, holds, copy->id, &(struct sge_target){0}, true, answers)) {
        engine_cancel(session->engine, sge_active_rows(session, copy->id).items[0], session->user);
        return;
    }
    sge_answer(answers, SGE_OK, "%s", sge_receipt(copy->id, &draft.request, false));
}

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
    list_each(target, &alteration.targets) {
        struct numbers ids = sge_find_targets(session, target, &(struct strings){0});
        list_each(id, &ids)
            copy_job(session, &alteration.draft, *id, &answers);
        if (ids.count == 0)
            sge_answer(&answers, SGE_UNKNOWN_FAILURE, "job \"%s\" does not exist", target->text);
    }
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
