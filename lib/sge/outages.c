/* What Grid Engine's commands print when the master does not answer, or there is no accounting file. */
#include "sge/dialect.h"

#define ACCOUNTING_FILE "/var/lib/gridengine/default/common/accounting"

static const struct failure {
    const char *commands;
    const char *before, *after;
    int exit_code;
} failures[] = {
    {"qsub", "Unable to run job: ", "Exiting.", 1},
    {"qstat qhost qquota qselect", "error: ", "", 1},
    {"qhold qrls", "", "", 11},
    {NULL, "", "", 1},
};

static const char *unable_to_send(const char *host, const char *cause)
{
    return text_format("unable to send message to qmaster using port 6444 on host \"%s\": got send %s\n",
                       host, cause);
}

static struct outage describe(enum fault_kind kind, const char *command, const struct strings *words,
                              const char *host)
{
    if (kind == FAULT_DATABASE_DOWN || kind == FAULT_ACCOUNTING_DISABLED)
        return (struct outage){"no jobs running since startup", ACCOUNTING_FILE ": No such file or directory",
                               1};

    bool timed_out = kind == FAULT_SOCKET_TIMEOUT;
    const char *refused = timed_out ? "" : "error: commlib error: got select error (Connection refused)\n";
    const char *message = unable_to_send(host, timed_out ? "timeout" : "error");
    if (text_equal(command, "qstat") && strings_contain(words, "-j"))
        return (struct outage){
            .error = text_format("%s%s%s", refused, message, unable_to_send(host, "error")), 1};

    const struct failure *row = failures;
    while (row->commands && !text_is_among(command, row->commands))
        row++;
    return (struct outage){.error = text_format("%s%s%s%s", refused, row->before, message, row->after),
                           row->exit_code};
}

static bool is_queue_query(const char *command, const struct strings *words)
{
    (void)words;
    return text_equal(command, "qstat");
}

const struct outage_words sge_outages = {FAULT_LAUNCH_FAILED, describe, is_queue_query};
