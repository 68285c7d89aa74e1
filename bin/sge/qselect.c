#include "cluster/session.h"
#include "sge/dialect.h"
#include "sge/qstat/queues.h"
#include "sge/qstat/words.h"

extern const struct command cmd_qselect;

static const struct option_row qselect_options[] = {
    {"help", .help = "list these options"},
    QUEUE_FILTER_OPTIONS,
    {0},
};

static int qselect_run(const struct strings *words)
{
    struct status_words scan = status_scan(qselect_options, words, true);
    struct queue_filter filter = {0};
    struct instances chosen = {0};

    if (scan.lacks_value)
        return status_fail("%s option must have argument", scan.arguments.error);
    if (scan.arguments.error)
        return status_misuse(&cmd_qselect, "invalid option argument \"%s\"", scan.arguments.error);
    if (!status_apply(&scan.arguments, &filter))
        return 1;
    if (status_uses(&scan.arguments, "help")) {
        sge_print_usage(stdout, &cmd_qselect);
        return 0;
    }
    struct session *session = session_open(&cmd_qselect);
    session_read(session);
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
