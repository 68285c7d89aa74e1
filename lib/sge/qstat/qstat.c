#include <stdlib.h>
#include <string.h>

#include "sge/cli/words.h"
#include "sge/qstat/job_view.h"
#include "sge/qstat/qstat.h"

enum { USUAL_QUEUE_WIDTH = 30, LEAST_QUEUE_WIDTH = 10, MOST_QUEUE_WIDTH = 250 };

static int queue_width(const struct site *site)
{
    int64_t width = USUAL_QUEUE_WIDTH;

    if (text_to_number(text_or(getenv("SGE_LONG_QNAMES"), ""), &width) && width == -1) {
        struct instances instances = site_instances(site);
        list_each(instance, &instances)
            width = larger_of(width, (int64_t)strlen(instance_name(*instance)));
    }
    return (int)smaller_of(larger_of(width, LEAST_QUEUE_WIDTH), MOST_QUEUE_WIDTH);
}

static int show_jobs(FILE *out, struct engine *engine, const struct qstat *qstat)
{
    bool as_xml = qstat->listing.features & SHOW_XML;
    struct strings names = strings_split(qstat->jobs, ",");

    if (!names.count) {
        scheduling_print_all(out, engine, as_xml);
        return 0;
    }
    struct job_views views = job_views_find(engine, &names);
    if (!views.count && !as_xml)
        return status_fail("Following jobs do not exist: \n%s", strings_join(&names, ", "));
    if (!views.count) {
        sge_print_unknown_jobs_xml(out, &names);
    } else if (as_xml) {
        sge_print_jobs_xml(out, engine, &views);
    } else {
        struct sge_messages general = sge_cluster_messages(engine);
        list_each(view, &views)
            sge_print_job(out, view, &general, !(qstat->listing.features & SHOW_NO_BINDING));
    }
    return 0;
}

static int show_listing(FILE *out, const struct session *session, struct listing_options *options)
{
    struct listing listing;

    if (!options->users.count)
        list_add(&options->users, "$user");
    list_each(user, &options->users)
        *user = text_equal(*user, "$user") ? session->user : *user;
    options->queue_width = queue_width(session->engine->site);
    if (!listing_gather(session->engine, options, &listing))
        return 1;
    if (listing_shows(&listing, SHOW_SUMMARY))
        summary_print(out, &listing);
    else if (listing_shows(&listing, SHOW_XML))
        listing_print_xml(out, &listing);
    else
        listing_print_text(out, &listing);
    return 0;
}

int qstat_print(FILE *out, struct session *session, struct qstat *qstat)
{
    return qstat->shows_jobs ? show_jobs(out, session->engine, qstat)
                             : show_listing(out, session, &qstat->listing);
}
