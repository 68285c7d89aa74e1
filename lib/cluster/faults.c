#include "cluster/faults.h"

#include <ctype.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "engine/job/faults.h"
#include "fault/kinds.h"
#include "fault/options.h"

static void check_commands(const struct dialect *dialect, const struct fault *fault)
{
    struct strings valid = {0};
    for (const struct command *const *command = scheduler_commands; *command; command++)
        if ((*command)->dialect == dialect && fault_reaches(fault, (*command)->service) &&
            (!fault->job_name || text_is_among((*command)->name, dialect->submit_commands)))
            list_add(&valid, (*command)->name);
    list_each(name, &fault->commands) {
        if (!strings_contain(&valid, *name))
            die_usage("%s%s does not apply to '%s'; the commands are: %s", fault_kinds[fault->kind].name,
                      fault->job_name ? " with --name" : "", *name, strings_join(&valid, ", "));
    }
}

void fault_add(struct session *session, const struct strings *words)
{
    const struct dialect *dialect = session->dialect;
    struct typed_fault typed = fault_read(dialect->title, dialect->outages->foreign_kind, words);
    struct fault *fault = &typed.fault;
    check_commands(dialect, fault);
    if (typed.job && !dialect->parse_job_label(typed.job, &fault->job_id, &fault->job_task))
        die_usage("'%s' is not a job's id", typed.job);
    session_write(session);
    fault->until = sum_of(session->engine->now, typed.lifetime);
    engine_add_fault(session->engine, fault);
    session_commit(session);
}

/* wordexp() would expand variables and wildcards in what must stay text. */
void fault_add_from_text(struct session *session, const char *whole)
{
    struct strings words = {0};
    for (const char *text = whole; *text;) {
        struct buf word = {0};
        char quote = '\0';
        if (isspace((unsigned char)*text)) {
            text++;
            continue;
        }
        for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == '\\' && text[1] && (!quote || (quote == '"' && (text[1] == '"' || text[1] == '\\'))))
                buf_add_char(&word, *++text);
            else if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = (char)(quote ? '\0' : *text);
            else
                buf_add_char(&word, *text);
        }
        if (quote)
            die_usage("a quote is not closed in the fault: %s", whole);
        list_add(&words, buf_text(&word));
    }
    fault_add(session, &words);
}

static bool is_named(const struct fault *fault, const char *word)
{
    return text_equal_nocase(word, fault_kinds[fault->kind].name) ||
           text_equal(word, text_of_number(fault->id));
}

void faults_clear(struct session *session, const struct strings *words)
{
    session_write(session);
    struct faults faults = *engine_faults(session->engine);
    list_each(word, words)
        if (!list_any(fault, &faults, is_named(fault, *word)))
            die_usage("there is no fault '%s'; `mocksched fault list` shows their ids and kinds", *word);
    list_each(fault, &faults)
        if (words->count == 0 || list_any(word, words, is_named(fault, *word)))
            engine_remove_fault(session->engine, fault->id);
    session_commit(session);
}
