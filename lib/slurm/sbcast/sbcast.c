#include "slurm/sbcast/sbcast.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/hostlist.h"
#include "base/list_search.h"
#include "site/environment.h"
#include "slurm/job/view.h"
#include "slurm/text/times.h"

/* Otherwise sbcast exits with the errno of a node. */
enum { STATUS_NOT_SENT = 255, STATUS_BAD_CREDENTIAL = 164 };

#define NO_SUCH_JOB "Invalid job id specified"

/* Where the file goes. */
struct receivers {
    const struct job *job; /* NULL with --no-allocation */
    struct strings nodes;
};

/* ---- --verbose ---- */

static void tell(const char *name, int width, const char *value)
{
    fprintf(diagnostics(), "sbcast: %-*s = %s\n", width, name, value);
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

enum { OPTION_WIDTH = 10, TREE_WIDTH_WIDTH = 13, FILE_WIDTH = 8 };

static void tell_options(const struct sbcast *sbcast)
{
    static const char rule[] = "sbcast: -----------------------------\n";
    const struct broadcast *broadcast = &sbcast->broadcast;

    fputs(rule, diagnostics());
    tell("block_size", OPTION_WIDTH, text_of_number(sbcast->block_size));
    tell("compress", OPTION_WIDTH, sbcast->compresses ? "2" : "0");
    tell("exclude", OPTION_WIDTH, broadcast->excluded);
    tell("force", OPTION_WIDTH, truth(broadcast->force));
    tell("treewidth", TREE_WIDTH_WIDTH, text_of_number(sbcast->tree_width));
    tell("preserve", OPTION_WIDTH, truth(broadcast->preserve));
    tell("send_libs", OPTION_WIDTH, truth(broadcast->sends_libraries));
    tell("timeout", OPTION_WIDTH, text_of_number(sbcast->timeout));
    tell("verbose", OPTION_WIDTH, text_of_number(sbcast->verbosity));
    tell("source", OPTION_WIDTH, broadcast->source);
    tell("dest", OPTION_WIDTH, broadcast->destination);
    fputs(rule, diagnostics());
}

static void tell_file(const struct stat *status)
{
    tell("modes", FILE_WIDTH, text_format("%o", (unsigned)status->st_mode));
    tell("uid", FILE_WIDTH, text_of_number(status->st_uid));
    tell("gid", FILE_WIDTH, text_of_number(status->st_gid));
    tell("atime", FILE_WIDTH, slurm_time_banner(status->st_atime));
    tell("mtime", FILE_WIDTH, slurm_time_banner(status->st_mtime));
    tell("ctime", FILE_WIDTH, slurm_time_banner(status->st_ctime));
    tell("size", FILE_WIDTH, text_of_number(status->st_size));
}

/* ---- The file ---- */

static void settle_for_site(struct sbcast *sbcast, const struct site *site)
{
    struct broadcast *broadcast = &sbcast->broadcast;

    if (broadcast->destination[0] != '/')
        broadcast->destination = path_join(broadcast_folder(site, path_current()), broadcast->destination);
    broadcast->excluded = text_copy(text_or(broadcast->excluded, broadcast_usually_excluded(site)));
    broadcast->sends_libraries = sbcast->sends_libraries ? sbcast->sends_libraries == CHOICE_YES
                                                         : broadcast_usually_sends_libraries(site);
}

static bool check_source(const struct sbcast *sbcast)
{
    const char *source = sbcast->broadcast.source;
    struct stat status;

    if (access(source, R_OK) < 0 || stat(source, &status) < 0)
        return complain("Can't open `%s`: %s", source, strerror(errno));
    if (sbcast->verbosity)
        tell_file(&status);
    if (S_ISDIR(status.st_mode))
        return complain("Can't mmap file `%s`, %s.", source, strerror(ENODEV));
    if (status.st_size == 0)
        fprintf(diagnostics(), "sbcast: warning: file `%s` is empty.\n", source);
    return true;
}

/* ---- The nodes ---- */

/* A task that is not there gives the job with its array's id. A leader alone stands for all components. */
static struct jobs find_jobs(struct session *session, const struct job_ref *ref)
{
    struct jobs jobs = {0};
    struct job *job =
        ref->tasks.count ? store_find_job(session->store, ref->id, ranges_first(&ref->tasks)) : NULL;
    bool names_component = ref->het_offset != NO_HET_OFFSET;

    if (!job)
        job = store_find_job(session->store, ref->id + (names_component ? ref->het_offset : 0), NO_TASK);
    if (!job || !engine_remembers(session->engine, job) ||
        (ref->het_offset > 0 && job->request.het_leader != ref->id))
        return jobs;
    if (job->request.het_leader != job->id || names_component) {
        list_add(&jobs, job);
        return jobs;
    }
    struct job_refs leader = {0};
    list_add(&leader, (struct job_ref){.id = job->id, .het_offset = NO_HET_OFFSET, .step = NO_STEP});
    return job_refs_find(session->store, &leader, NULL);
}

static void add_nodes(struct strings *nodes, const struct site *site, const struct allocation *allocation)
{
    list_each(share, &allocation->shares)
        list_add(nodes, text_copy(site->nodes.items[share->node].name));
}

/* The controller's objection, or NULL. */
static const char *look_up(struct session *session, const struct job_ref *ref, struct receivers *receivers)
{
    const struct site *site = session->engine->site;
    struct jobs jobs = find_jobs(session, ref);

    if (jobs.count == 0)
        return NO_SUCH_JOB;
    const struct job *first = receivers->job = jobs.items[0];
    if (first->state == JOB_PENDING)
        return "Job is pending execution";
    if (first->state != JOB_RUNNING && first->state != JOB_SUSPENDED)
        return "Job/step already completing or completed";
    if (!text_equal(first->request.user, session->user) && !session_is_administrator(session))
        return "Invalid user id";
    list_each(job, &jobs) {
        struct steps steps =
            ref->step == NO_STEP ? (struct steps){0} : slurm_job_steps(session->engine, *job);
        if (ref->step == NO_STEP)
            add_nodes(&receivers->nodes, site, &(*job)->allocation);
        list_each(step, &steps)
            if (step->number == ref->step && slurm_step_is_active(step))
                add_nodes(&receivers->nodes, site, &step->allocation);
    }
    strings_sort_unique(&receivers->nodes);
    return receivers->nodes.count ? NULL : NO_SUCH_JOB;
}

static bool find_job_nodes(struct session *session, const struct sbcast *sbcast, struct receivers *receivers)
{
    const char *objection = look_up(session, &sbcast->job, receivers),
               *label = sbcast_job_label(&sbcast->job);
    struct strings chosen = {0};

    if (objection)
        return complain("Slurm job %s lookup error: %s", label, objection);
    if (sbcast->verbosity)
        tell("jobid", OPTION_WIDTH, label);
    if (!sbcast->nodes)
        return true;
    if (!hostlist_expand(sbcast->nodes, &chosen, NULL) ||
        list_any(node, &chosen, !strings_sorted_contain(&receivers->nodes, *node)))
        return complain("Not all nodes in --nodelist/-w '%s' are in job %s.", sbcast->nodes, label);
    receivers->nodes = chosen;
    return true;
}

static bool find_named_nodes(const struct session *session, const char *list, struct strings *nodes)
{
    const struct site *site = session->engine->site;
    const char *objection = NULL;

    if (!site_is_scheduler_user(site, session->user))
        objection = "Invalid user id";
    else if (!hostlist_expand(list, nodes, NULL) || list_any(node, nodes, site_node_index(site, *node) < 0))
        objection = "Invalid node name specified";
    return !objection || complain("Received error in response to sbcast credential request: %s", objection);
}

/* ---- Sending ---- */

/* Whether a real cluster's nodes would all see one file there. The innermost of these folders decides. */
static bool is_shared(const char *path, const struct session *session, const struct job *job)
{
    const struct place {
        const char *folder;
        bool is_shared;
    } places[] = {
        {"/tmp"},
        {"/var/tmp"},
        {"/dev/shm"},
        {getenv("TMPDIR")},
        {session->home},
        {path_join(session->home, SITE_STORAGE_FOLDER), true},
        {getenv("HOME"), true},
        {job ? job->request.work_dir : NULL, true},
    };
    struct place innermost = {"/"};

    for (const struct place *place = places; place < places + COUNT_OF(places); place++)
        if (place->folder && text_after(path, text_format("%s/", place->folder)) &&
            strlen(place->folder) > strlen(innermost.folder))
            innermost = *place;
    return innermost.is_shared;
}

static int send_file(const struct session *session, struct broadcast *broadcast,
                     const struct receivers *receivers)
{
    int status = broadcast_send(broadcast, &receivers->nodes);

    if (status || broadcast->force || !is_shared(broadcast->destination, session, receivers->job))
        return status;
    /* The other nodes find the first one's copy. */
    for (size_t index = 1; index < receivers->nodes.count; index++) {
        status = EEXIST;
        complain("REQUEST_FILE_BCAST(%s): %s", receivers->nodes.items[index], strerror(status));
    }
    return status;
}

int sbcast_carry_out(struct session *session, struct sbcast *sbcast)
{
    struct receivers receivers = {0};

    session_read(session);
    settle_for_site(sbcast, session->engine->site);
    if (sbcast->verbosity)
        tell_options(sbcast);
    if (!check_source(sbcast) ||
        !(sbcast->needs_no_job ? find_named_nodes(session, sbcast->nodes, &receivers.nodes)
                               : find_job_nodes(session, sbcast, &receivers)))
        return STATUS_NOT_SENT;
    session_end(session);
    hostlist_sort(&receivers.nodes);
    if (sbcast->verbosity)
        tell("node_list", OPTION_WIDTH, hostlist_fold(&receivers.nodes));
    if (!receivers.job || text_equal(receivers.job->request.user, session->user))
        return send_file(session, &sbcast->broadcast, &receivers);
    /* The controller lets an administrator by, but the nodes do not. */
    list_each(node, &receivers.nodes)
        complain("REQUEST_FILE_BCAST(%s): Invalid job credential", *node);
    return STATUS_BAD_CREDENTIAL;
}
