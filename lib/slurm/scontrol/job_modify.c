#include "slurm/scontrol/job_modify.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/users.h"
#include "site/companions.h"
#include "slurm/lua/plugins.h"
#include "slurm/submit/values.h"
#include "slurm/text/names.h"
#include "slurm/text/times.h"

enum { NOBODY = 99 };

/* ---- From the keys to the script's fields ---- */

static uint64_t minutes_in(const struct assignment *change, const struct job *job)
{
    int64_t seconds = 0, before = job_time_limit(job);

    duration_parse_clock(change->value, &seconds);
    if (change->sign && before != UNLIMITED && seconds != UNLIMITED)
        seconds = change->sign == '+' ? sum_of(before, seconds) : larger_of(before - seconds, 0);
    return seconds == UNLIMITED ? INFINITE : (uint64_t)divide_up(seconds, MINUTE);
}

static uint64_t number_in(const struct field *field, const struct assignment *change, const struct job *job,
                          int64_t now)
{
    int64_t number = strtoll(change->value, NULL, 10);
    struct request nodes = {0};
    unsigned events = 0;

    if (text_is_among(field->key, "TimeLimit TimeMin"))
        return minutes_in(change, job);
    if (text_is_among(field->key, "StartTime EndTime"))
        slurm_time_parse(change->value, now, LEAN_FUTURE, &number, NULL);
    if (text_equal(field->key, "MailType") && slurm_parse_mail_types(change->value, &events))
        return mail_type_of(events);
    if (text_equal(field->key, "NumNodes") && !slurm_parse_node_count(change->value, &nodes))
        return (uint64_t)(text_equal(field->name, "min_nodes") ? nodes.min_nodes : nodes.max_nodes);
    if (text_equal(field->key, "Nice"))
        number = sum_of(number, NICE_OFFSET);
    return keyword_matches(change->value, "yes", 1) ? 1 : (uint64_t)number;
}

static struct description describe(const struct controller *controller, const struct job *job,
                                   const struct job_changes *changes)
{
    const struct session *session = controller->session;
    struct description description = description_of(NULL);
    const struct assignment *gres = job_changes_find(changes, "Gres");
    const struct assignment *memory = job_changes_find(changes, "MinMemoryCPU");
    uint64_t defaults = FLAG_DEFAULT_ACCOUNT | FLAG_DEFAULT_PARTITION | FLAG_DEFAULT_QOS | FLAG_DEFAULT_WCKEY;

    description_at(&description, "contiguous")->number = NO_VAL16;
    for (const struct field *field = script_fields; field->name; field++) {
        const struct assignment *change = field->key ? job_changes_find(changes, field->key) : NULL;
        if (change)
            description.values[field - script_fields] =
                field->type == TYPE_TEXT
                    ? (struct value){change->value}
                    : (struct value){.number = number_in(field, change, job, session->engine->now)};
    }
    if (gres)
        description_at(&description, "gres")->text = text_or(slurm_gres_as_tres(gres->value), "");
    if (memory)
        description_at(&description, "pn_min_memory")->number =
            strtoull(memory->value, NULL, 10) | MEM_PER_CPU;
    defaults &= ~(job_changes_find(changes, "Account") ? FLAG_DEFAULT_ACCOUNT : 0);
    defaults &= ~(job_changes_find(changes, "Partition") ? FLAG_DEFAULT_PARTITION : 0);
    defaults &= ~(job_changes_find(changes, "QOS") ? FLAG_DEFAULT_QOS : 0);
    defaults &= ~(job_changes_find(changes, "WCKey") ? FLAG_DEFAULT_WCKEY : 0);
    description_at(&description, "bitflags")->number = defaults;
    description_at(&description, "alloc_node")->text = session->engine->site->login_host;
    description_at(&description, "group_id")->number = NOBODY;
    description_at(&description, "het_job_offset")->number = 0;
    description_at(&description, "user_id")->number = (uint64_t)user_id(session->user);
    description_at(&description, "user_name")->text = session->user;
    return description;
}

/* ---- And back ---- */

/* As it would be typed. NULL if it is unset. */
static const char *typed_text(const struct description *description, const struct field *field)
{
    struct value value = description->values[field - script_fields];
    uint64_t least = description_at(description, "min_nodes")->number;
    uint64_t most = description_at(description, "max_nodes")->number;

    if (text_equal(field->key, "NumNodes") && least != NO_VAL)
        return most >= NO_VAL ? text_of_number((int64_t)least)
                              : text_format("%" PRIu64 "-%" PRIu64, least, most);
    if (field->type == TYPE_TEXT || value.number == field_unset(field).number)
        return value.text;
    if (text_is_among(field->key, "TimeLimit TimeMin") && value.number == INFINITE)
        return "UNLIMITED";
    if (text_is_among(field->key, "StartTime EndTime"))
        return slurm_time_standard((int64_t)value.number);
    if (text_equal(field->key, "MailType"))
        return slurm_mail_types_text(mail_events_of(value.number));
    if (text_equal(field->key, "OverSubscribe"))
        return value.number == SHARED_OK ? "yes" : "no";
    return text_of_number((int64_t)(value.number & ~MEM_PER_CPU) -
                          (text_equal(field->key, "Nice") ? NICE_OFFSET : 0));
}

static bool carry_over(const struct description *before, const struct description *after,
                       struct job_changes *changes, int64_t now)
{
    for (const struct field *field = script_fields; field->name; field++) {
        if (!field->key || !description_differs(before, after, field))
            continue;
        const char *key = field->key, *text = typed_text(after, field);
        job_changes_drop(changes, key);
        if (text_equal(key, "TresPerNode"))
            job_changes_drop(changes, "Gres");
        if (field->type == TYPE_MEMORY) {
            job_changes_drop(changes, "MinMemoryCPU");
            key = after->values[field - script_fields].number & MEM_PER_CPU ? "MinMemoryCPU" : key;
        }
        if (text && !job_changes_add(changes, (struct assignment){key, key, text}, now))
            return false;
    }
    return true;
}

/* An array's messages come with its label, and after the error. A hold or release loses them. */
static const char *tell(FILE *out, const struct job *job, const struct script_answer *answer, bool is_hold)
{
    if (answer->trouble)
        complain("job_submit/lua: %s", answer->trouble);
    if (!job->array_id) {
        list_each(message, &answer->messages)
            complain("%s", *message);
        return answer->refusal;
    }
    const char *words = answer->messages.count && !is_hold ? strings_join(&answer->messages, "\n") : NULL;
    const char *label =
        text_format("%" PRId64 "_%s", job->array_id,
                    job->task == NO_TASK ? slurm_ranges_text(&job->tasks) : text_of_number(job->task));
    if (answer->refusal)
        console_fail("%s: %s%s", label, answer->refusal, words ? text_format(" (%s)", words) : "");
    else if (words)
        fprintf(out, "%s: %s\n", label, words);
    return answer->refusal ? "" : NULL;
}

const char *job_modify_screen(struct controller *controller, const struct job *job,
                              struct job_changes *changes, bool is_hold)
{
    struct engine *engine = controller->session->engine;
    struct job_changes own = {0};

    if (!site_companion(engine->site, JOB_SUBMIT_SCRIPT))
        return NULL;
    struct description before = describe(controller, job, changes), after = description_copy(&before);
    struct script_answer answer = job_modify_run(engine, &after, job, controller->session->user);
    const char *error = tell(controller->out, job, &answer, is_hold);
    list_each(change, changes)
        list_add(&own, *change);
    *changes = own;
    return error || carry_over(&before, &after, changes, engine->now) ? error : "";
}
