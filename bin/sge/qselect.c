#include "cluster/session.h"
#include "sge/cli/words.h"
#include "sge/dialect.h"
#include "sge/qstat/queues.h"

extern const struct command cmd_qselect;

static const struct option_row qselect_options[] = {
    {"help", .help = "list these options"},
    QUEUE_FILTER_OPTIONS,
    {0},
};

static int qselect_run(const struct strings *words)
{
    struct queue_filter filter = {0};
    struct instances chosen = {0};
    int status;

    struct session *session = sge_open_query(stdout, &cmd_qselect, NULL, words, "", &filter, &status);
    if (!session)
        return status;
    queues_select(session->engine->site, &filter, &chosen);
    list_each(instance, &chosen)
        puts(instance_name(*instance));
    return !chosen.count;
}

const struct command cmd_qselect = {
    .name = "qselect",
    .synopsis = "[options]",
    .summary = "list the Grid Engine queue instances that meet some conditions",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = qselect_options,
    .run = qselect_run,
};
