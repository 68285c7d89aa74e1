#include "cluster/outer_job.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cluster/folder.h"

static struct strings variables_matching(const struct dialect *dialect, const struct strings *patterns)
{
    struct strings names = {0};
    for (char **entry = environ; *entry; entry++) {
        const char *name = text_slice(*entry, strcspn(*entry, "="));
        list_each(pattern, patterns) {
            if (text_matches(name, *pattern) && !text_is_among(name, text_or(dialect->preferences, "")))
                strings_add_once(&names, name);
        }
    }
    return names;
}

static bool is_own_job(struct session *session, const char *id_text)
{
    int64_t id;
    if (!id_text || !text_to_number(id_text, &id) ||
        !files_are_same(text_or(getenv(HOME_VARIABLE), ""), session->home))
        return false;
    session_read(session);
    struct jobs jobs = store_find_family(session->store, id);
    const struct job *task = store_find_job(session->store, id, NO_TASK);
    bool is_running = task && job_holds_resources(task);
    list_each(job, &jobs)
        is_running |= job_holds_resources(*job);
    session_end(session);
    return is_running;
}

struct strings outer_job_variables(struct session *session)
{
    struct strings names = {0};
    for (const struct dialect *const *each = dialects; *each; each++) {
        const struct dialect *dialect = *each;
        struct strings patterns = strings_split(dialect->job_variables, " ");
        struct strings signs = strings_split(dialect->job_signs, " ");
        /* Other programs have a JOB_ID too, so alone it counts only where this cluster would read it. */
        if (dialect == session->dialect)
            list_add(&signs, patterns.items[0]);
        if (variables_matching(dialect, &signs).count == 0 ||
            (dialect == session->dialect && is_own_job(session, getenv(patterns.items[0]))))
            continue;
        struct strings found = variables_matching(dialect, &patterns);
        list_each(name, &found)
            strings_add_once(&names, *name);
    }
    return names;
}
