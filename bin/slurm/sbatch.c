#include <inttypes.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/hostlist.h"
#include "cluster/session.h"
#include "slurm/dialect.h"
#include "slurm/refusals.h"
#include "slurm/submit/batch.h"
#include "slurm/submit/environment.h"
#include "slurm/submit/export.h"
#include "slurm/submit/listing.h"
#include "slurm/submit/propagation.h"
#include "slurm/times.h"

enum { UMASK_BITS = 0777 };

extern const struct command cmd_sbatch;

static int print_info(enum info_request info)
{
    if (info == INFO_VERSION)
        printf("slurm %s\n", slurm_release(NULL)->version);
    else if (info == INFO_USAGE)
        printf("Usage: sbatch %s\n", cmd_sbatch.synopsis);
    else
        command_print_help(stdout, &cmd_sbatch);
    return 0;
}

/* The status for a job that is not taken, which SLURM_EXIT_ERROR may choose. */
static int refusal_status(void)
{
    const char *chosen = getenv("SLURM_EXIT_ERROR");
    int status = chosen ? (int)strtol(chosen, NULL, 10) : STATUS_FAILURE;
    if (status == 0)
        complain("SLURM_EXIT_ERROR has zero value");
    return status ? status : STATUS_FAILURE;
}

static void stamp(struct request *request, const struct strings *words)
{
    const char *mask = getenv("SLURM_UMASK");
    session_stamp_request(request, cmd_sbatch.name, words);
    if (mask)
        request->umask = (int)(strtol(mask, NULL, 0) & UMASK_BITS);
}

static bool prepare_payload(struct batch *batch, const struct site *site, struct payload *payload)
{
    struct submission *leader = batch->components.items[0];
    *payload = (struct payload){.script = buf_text(&batch->script)};
    if (!export_environment(leader, &payload->environment))
        return false;
    propagation_pack(&payload->environment, leader->propagate, site);
    /* Were the leader's options told under their plain names, steps in other components would ask them too.
     */
    if (batch->components.count > 1)
        slurm_export_origin(&payload->environment, leader);
    else
        slurm_export_options(&payload->environment, leader, "");
    for (size_t i = 0; batch->components.count > 1 && i < batch->components.count; i++) {
        slurm_export_options(&payload->environment, batch->components.items[i],
                             text_format("_HET_GROUP_%zu", i));
        slurm_export_options(&payload->environment, batch->components.items[i],
                             text_format("_PACK_GROUP_%zu", i));
    }
    return true;
}

/* The job's id, or 0. */
static int64_t submit(struct batch *batch, struct engine *engine)
{
    struct payload payload;
    int64_t id = 0;
    if (!prepare_payload(batch, engine->site, &payload))
        return 0;
    list_each(component, &batch->components) {
        struct refusal why;
        const struct job *job = submission_submit(*component, engine, &payload, &why);
        if (!job) {
            const char *detail = slurm_refusal_detail(&why);
            if (detail)
                submission_note(*component, NOTICE_ERROR, "%s", detail);
            submission_fail(*component, STATUS_FAILURE, "Batch job submission failed: %s",
                            slurm_refusal_text(&why));
            return 0;
        }
        id = id ? id : job_family(job);
        /* Only the first component runs the script. */
        payload = (struct payload){0};
    }
    return id;
}

static bool test_components(struct batch *batch, struct engine *engine)
{
    struct strings nodes = {0}, names = {0};
    int64_t start = 0, cpus = 0, id = 0;
    list_each(component, &batch->components) {
        struct forecast forecast;
        if (!submission_forecast(*component, engine, &forecast))
            return false;
        int64_t taken = engine_take_id(engine);
        id = id ? id : taken;
        start = larger_of(start, forecast.start_time);
        cpus += forecast.allocation.tres.cpus;
        hostlist_expand(forecast.allocation.node_names, &names, NULL);
    }
    list_each(name, &names)
        strings_add_once(&nodes, *name);
    hostlist_sort(&nodes);
    submission_note(batch_last(batch), NOTICE_INFO,
                    "Job %" PRId64 " to start at %s using %" PRId64 " processors on %s", id,
                    slurm_time_text(start, engine->now), cpus, hostlist_fold(&nodes));
    return true;
}

static void announce(const struct submission *options, int64_t id, const char *cluster)
{
    if (options->quiet)
        return;
    printf("%s%" PRId64, options->parsable ? "" : "Submitted batch job ", id);
    if (options->clusters)
        printf("%s%s", options->parsable ? ";" : " on cluster ", cluster);
    putchar('\n');
}

struct awaited {
    int64_t id;
    int status;
};

/* An array ends with the highest status of its tasks, and a signal counts as 1. */
static bool has_ended(struct session *session, void *context)
{
    struct awaited *awaited = context;
    struct job_filter filter = {.active_only = true};
    list_add(&filter.ids, awaited->id);
    if (store_find_jobs(session->store, &filter).count)
        return false;
    struct jobs jobs = store_find_family(session->store, awaited->id);
    list_each(job, &jobs) {
        const struct outcome *outcome = &(*job)->outcome;
        awaited->status = (int)larger_of(awaited->status, outcome->signal ? 1 : outcome->exit_code);
    }
    return true;
}

static int await(struct session *session, int64_t id)
{
    struct awaited awaited = {.id = id};
    fflush(stdout);
    return session_wait(session, has_ended, &awaited, UNLIMITED) ? awaited.status : STATUS_FAILURE;
}

static bool check_site(struct batch *batch, const struct site *site)
{
    list_each(component, &batch->components)
        if (!submission_check_site(*component, site))
            return false;
    return true;
}

static int deliver(struct batch *batch)
{
    struct submission *options = batch_last(batch);
    int failure = refusal_status();
    struct session *session = session_open(&cmd_sbatch);
    session_write(session);

    struct engine *engine = session->engine;
    const char *cluster = text_copy(engine->site->cluster_name);
    int64_t id = 0;
    bool is_taken = check_site(batch, engine->site);
    if (is_taken && options->test_only)
        is_taken =
            batch->components.count > 1 ? test_components(batch, engine) : submission_test(options, engine);
    else if (is_taken)
        is_taken = (id = submit(batch, engine)) != 0;
    if (!is_taken) {
        session_end(session);
        return batch_report(stdout, batch) == STATUS_BAD_OPTION ? STATUS_BAD_OPTION : failure;
    }
    session_commit(session);
    batch_report(stdout, batch);
    if (options->test_only)
        return 0;
    announce(options, id, cluster);
    return options->wait ? await(session, id) : 0;
}

static int sbatch_run(const struct strings *words)
{
    struct batch batch;
    if (!batch_read_command_line(&batch, words))
        return batch.line.info ? print_info(batch.line.info) : batch_report(stdout, &batch);
    if (!batch_load_script(&batch) || !batch_read_options(&batch))
        return batch_report(stdout, &batch);
    list_each(component, &batch.components) {
        submission_list_options(*component);
        stamp(&(*component)->request, words);
    }
    batch_report(stdout, &batch);
    return deliver(&batch);
}

const struct command cmd_sbatch = {
    .name = "sbatch",
    .synopsis = "[OPTIONS] [: OPTIONS]... [SCRIPT [ARGUMENTS]]",
    .summary = "submit a batch script",
    .notes =
        "Without SCRIPT or --wrap, the script is read from standard input. Options also come from #SBATCH "
        "lines before the script's first command, and from SBATCH_* variables. The command line wins over "
        "variables, and variables over those lines.\n\n"
        "A colon, or a line #SBATCH hetjob, begins the next component of a heterogeneous job.",
    .dialect = &dialect_slurm,
    .service = SERVICE_CONTROLLER,
    .list_options = batch_option_table,
    .run = sbatch_run,
};
