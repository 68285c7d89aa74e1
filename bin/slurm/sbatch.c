#include <inttypes.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/hostlist.h"
#include "cluster/hints.h"
#include "slurm/dialect.h"
#include "slurm/lua/plugins.h"
#include "slurm/submit/batch.h"
#include "slurm/submit/submission.h"

enum { UMASK_BITS = 0777 };

extern const struct command cmd_sbatch;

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

static void announce(const struct submission *options, int64_t id, const char *cluster)
{
    if (options->quiet)
        return;
    printf("%s%" PRId64, options->parsable ? "" : "Submitted batch job ", id);
    if (options->clusters)
        printf("%s%s", options->parsable ? ";" : " on cluster ", cluster);
    putchar('\n');
}

static int deliver(struct batch *batch)
{
    struct submission *options = batch_last(batch);
    int failure = refusal_status();
    struct session *session = session_open(&cmd_sbatch);
    int64_t id = 0;
    if (!batch_submit(batch, session, &id))
        return batch_report(stdout, batch) == STATUS_BAD_OPTION ? STATUS_BAD_OPTION : failure;
    for (size_t i = 0; !options->test_only && i < batch->components.count; i++)
        cli_filter_after(batch->filter, options, (int64_t)i, id, -1);
    batch_report(stdout, batch);
    if (options->test_only)
        return 0;
    if (!options->quiet && !options->parsable)
        hint_if_simulated(session, &options->request);
    announce(options, id, slurm_cluster_asked(session->engine->site, options->clusters));
    fflush(stdout);
    return options->wait ? batch_await(session, id) : 0;
}

static int sbatch_run(const struct strings *words)
{
    struct batch batch;
    if (!batch_read_command_line(&batch, words))
        return batch.line.info ? !console_print_info(stdout, &cmd_sbatch, batch.line.info)
                               : batch_report(stdout, &batch);
    if (!batch_load_script(&batch))
        return batch_report(stdout, &batch);
    batch.filter = cli_filter_open(session_preview(&cmd_sbatch));
    if (!batch_read_options(&batch))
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
