/* What qalter, qhold, qrls and qresub share: their command lines, and how the first three go through jobs. */
#include "base/fail.h"
#include "sge/control/control.h"
#include "sge/dialect.h"
#include "sge/submit/options.h"
#include "sge/submit/submission.h"

#define NOT_FOR_TASKS "denied: the selected option works only on jobs and not on tasks"

static bool scan_words(struct sge_scan *scan, const struct strings *words, struct sge_alteration *alteration)
{
    for (size_t next = 0; next < words->count;) {
        if (!sge_scan_options(scan, words, &next)) {
            scan->error.prefix = "qalter: "; /* whatever name it goes by */
            return false;
        }
        if (next < words->count && text_equal(words->items[next], "--")) {
            alteration->has_arguments = true;
            while (++next < words->count)
                list_add(&alteration->arguments, words->items[next]);
        }
        if (next < words->count && !sge_take_targets(words, &next, &alteration->targets, &scan->error))
            return false;
    }
    alteration->options = scan->options;
    if (!sge_options_are_known(&scan->options, "", &scan->error))
        return false;
    return !list_any(target, &alteration->targets, target->has_tasks) ||
           sge_options_find(&scan->options, "h") || !sge_changes_attributes(alteration) ||
           sge_reject(&scan->error, SGE_UNKNOWN_FAILURE, NOT_FOR_TASKS);
}

/* False if the command has nothing more to do, having printed help or a mistake: `status` is then set. */
static bool read_words(FILE *out, const struct command *command, const struct strings *words,
                       struct sge_alteration *alteration, int *status)
{
    struct sge_scan scan = {.table = command->options, .origin.kind = ORIGIN_COMMAND_LINE};
    bool understood = scan_words(&scan, words, alteration);
    list_each(warning, &scan.warnings)
        fprintf(out, "qalter: %s\n", *warning);
    list_each(option, &alteration->options)
        if (understood)
            sge_draft_apply(&alteration->draft, option);
    if (!understood)
        *status = sge_error_report(&scan.error);
    else if (words->count == 0)
        *status = sge_print_usage(diagnostics(), command, SGE_FAILED);
    else if (alteration->draft.help)
        *status = sge_print_usage(out, command, SGE_OK);
    else
        return true;
    return false;
}

/* Any change replaces the level of -w, even one of holds alone. */
static void raise_version(struct session *session, int64_t id, enum sge_validation validation)
{
    struct jobs rows = sge_active_rows(session, id);
    list_each(row, &rows) {
        struct request request = (*row)->request;
        struct sge_details details = sge_details_of(&request);
        details.version++;
        details.validation = validation;
        sge_details_store(&request, &details);
        engine_update(session->engine, *row, &request, &(struct refusal){0});
    }
}

static bool alter_job(struct session *session, const struct sge_alteration *alteration, int64_t id,
                      const struct sge_target *target, struct sge_answers *answers)
{
    const struct sge_draft *draft = &alteration->draft;
    struct jobs rows = sge_active_rows(session, id);
    if (rows.count > 0 && !sge_may_control(session, rows.items[0]))
        return sge_answer(answers, SGE_NOT_OWNER,
                          "denied: \"%s\" must be at least owner of job %lld to change job attributes",
                          session->user, (long long)id);
    /* Holds are answered for first, but fall with a refused attribute. A refused hold stops nothing else. */
    struct sge_answers later = {0};
    bool is_valid =
        !sge_changes_attributes(alteration) || sge_change_attributes(session, alteration, id, &later);
    bool has_holds = draft->holds_added || draft->holds_removed;
    bool are_holds_set = has_holds && sge_change_holds(session, draft, id, target, is_valid, answers);
    sge_answers_add(answers, &later);

    bool is_whole_array = rows.count > 0 && rows.items[0]->array_id && !target->has_tasks;
    if (is_valid && (are_holds_set || (has_holds && is_whole_array) || sge_changes_scheduling(alteration)))
        raise_version(session, id, draft->details.validation);
    return is_valid && are_holds_set == has_holds;
}

int sge_alter(FILE *out, const struct command *command, const struct strings *words, unsigned holds_added,
              unsigned holds_removed)
{
    struct sge_alteration alteration = {
        .draft = {.holds_added = holds_added, .holds_removed = holds_removed}};
    int status;
    if (!read_words(out, command, words, &alteration, &status))
        return status;
    if (alteration.draft.verify) {
        list_each(option, &alteration.options) {
            const char *name =
                sge_option_is(option, "N") ? "job_name" : text_format("-%s", option->row->name);
            if (!sge_option_is(option, "verify"))
                fprintf(out, "%-28s%s\n", text_format("%s:", name), text_or(option->value, ""));
        }
        fputc('\n', out);
        return SGE_OK;
    }
    struct session *session = session_open(command);
    struct sge_answers answers = {0};
    session_write(session);
    /* As in Grid Engine, -u stands for all of those users' jobs even if some are named. */
    const struct strings *users = &alteration.draft.users;
    struct sge_target all = {.text = "*"};
    if (users->count > 0)
        alteration.targets = (struct sge_targets){&all, 1};
    list_each(target, &alteration.targets) {
        struct numbers ids = sge_find_targets(session, target, users);
        list_each(id, &ids) {
            if (!alter_job(session, &alteration, *id, target, &answers))
                break;
        }
        if (ids.count == 0 && users->count > 0)
            sge_answer(&answers, SGE_NO_SUCH_JOB, "The job * of user(s) %s does not exist",
                       strings_join(users, ","));
        else if (ids.count == 0)
            sge_answer(&answers, SGE_NO_SUCH_JOB, "denied: job \"%s\" does not exist", target->text);
    }
    status = sge_conclude(out, session, &answers);
    /* Only qhold and qrls tell the cluster's refusals apart. */
    return status == SGE_OK || holds_added || holds_removed ? status : SGE_FAILED;
}

/* ---- qresub ---- */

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

int sge_resubmit(FILE *out, const struct command *command, const struct strings *words)
{
    struct sge_alteration alteration = {0};
    int status;
    if (!read_words(out, command, words, &alteration, &status))
        return status;
    if (list_any(target, &alteration.targets, target->has_tasks))
        return sge_error_report(&(struct sge_error){SGE_UNKNOWN_FAILURE, .text = NOT_FOR_TASKS});
    struct session *session = session_open(command);
    struct sge_answers answers = {0};
    session_write(session);
    list_each(target, &alteration.targets) {
        struct numbers ids = sge_find_targets(session, target, &(struct strings){0});
        list_each(id, &ids)
            copy_job(session, &alteration.draft, *id, &answers);
        if (ids.count == 0)
            sge_answer(&answers, SGE_UNKNOWN_FAILURE, "job \"%s\" does not exist", target->text);
    }
    return sge_conclude(out, session, &answers);
}
