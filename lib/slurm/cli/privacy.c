#include "slurm/cli/privacy.h"

#include "base/fail.h"
#include "base/list_search.h"
#include "engine/admission/admission.h"

bool privacy_hides(const struct session *session, enum private_data what)
{
    const struct site *site = session->engine->site;
    return site->private_data & what && !site_is_operator(site, session->user);
}

bool privacy_refuses(const struct session *session, enum private_data what, const char *call)
{
    bool is_hidden = privacy_hides(session, what);

    if (is_hidden)
        fprintf(diagnostics(), "%s: " ACCESS_DENIED "\n", call);
    return is_hidden;
}

static bool shows(const struct session *session, enum private_data what, const char *user,
                  const char *account)
{
    return !privacy_hides(session, what) || text_equal(user, session->user) ||
           site_is_coordinator(session->engine->site, session->user, account);
}

bool privacy_shows_job(const struct session *session, const struct job *job)
{
    return shows(session, PRIVATE_JOBS, job->request.user, job->request.account);
}

struct jobs privacy_shown_jobs(const struct session *session, struct jobs jobs)
{
    struct jobs shown = {0};

    if (!privacy_hides(session, PRIVATE_JOBS))
        return jobs;
    list_each(job, &jobs)
        if (privacy_shows_job(session, *job))
            list_add(&shown, *job);
    return shown;
}

bool privacy_shows_association(const struct session *session, const struct association *association)
{
    return shows(session, PRIVATE_USAGE, association->user, association->account);
}

bool privacy_shows_reservation(const struct session *session, const struct reservation *reservation)
{
    const struct site *site = session->engine->site;

    if (!privacy_hides(session, PRIVATE_RESERVATIONS))
        return true;
    struct associations own = site_memberships(site, session->user);
    return admission_to_reservation(site, reservation, session->user, NULL) ||
           list_any(each, &own, admission_to_reservation(site, reservation, session->user, (*each)->account));
}
