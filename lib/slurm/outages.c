/* What Slurm's commands print when the controller or the database does not answer. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "slurm/dialect.h"
#include "slurm/sacct/sacct.h"
#include "slurm/sbcast/sbcast.h"

/* scancel exits with the low byte of the error's number. */
enum { TIMEOUT_STATUS = 140, NO_CONTACT_STATUS = 8, STATUS_OF_CAUSE = -1 };

/* The first row that matches applies. In a text, {cause}, {job} and {host} are filled in. */
static const struct failure {
    const char *command;
    const char *verb, *entity; /* scontrol's, which may be abbreviated */
    bool needs_job;
    const char *error;
    int exit_code;
    const char *output;
} controller_failures[] = {
    {"sbatch", .error = "sbatch: error: Batch job submission failed: {cause}", 1},
    {"srun", .error = "srun: error: Unable to allocate resources: {cause}", 1},
    {"salloc", .error = "salloc: error: Job submit/allocate failed: {cause}", 1},
    {"sinfo", .error = "slurm_load_partitions: {cause}", 1},
    {"sprio", .error = "Couldn't get priority factors from controller: {cause}", 255},
    {"sshare", .error = "Couldn't get shares from controller: {cause}", 255},
    {"sbcast", .error = "sbcast: error: Slurm job {job} lookup error: {cause}", 255},
    {"seff", .error = SEFF_NO_JOB, SEFF_STATUS_NO_JOB},
    {"sstat", .error = "sstat: error: couldn't get steps for job {job}", 0},
    {"scancel", .needs_job = true, "scancel: error: Kill job error on job id {job}: {cause}",
     STATUS_OF_CAUSE},
    {"scontrol", "ping", .exit_code = 1, "Slurmctld(primary) at {host} is DOWN"},
    {"scontrol", "show", "nodes", .error = "slurm_load_node error: {cause}", 1},
    {"scontrol", "show", "partitions", .error = "slurm_load_partitions error: {cause}", 1},
    {"scontrol", "show", "config", .error = "slurm_load_ctl_conf error: {cause}", 1},
    {"scontrol", "show", "reservations", .error = "slurm_load_reservations error: {cause}", 1},
    {"scontrol", "show", .error = "slurm_load_jobs error: {cause}", 1},
    {"scontrol", "hold",
     .error = "Unexpected message received for job {job}\nslurm_suspend error: Unexpected message received",
     1},
    {"scontrol", "uhold",
     .error = "Unexpected message received for job {job}\nslurm_suspend error: Unexpected message received",
     1},
    {"scontrol", "release",
     .error = "Unexpected message received for job {job}\nslurm_suspend error: Unexpected message received",
     1},
    {"scontrol", .needs_job = true, "Unexpected message received for job {job}", 1},
    {"scontrol", .error = "slurm_update error: {cause}", 1},
    {NULL, .error = "slurm_load_jobs error: {cause}", 1},
};

/* The nth word that is no option. */
static const char *operand(const struct strings *words, size_t n)
{
    list_each(word, words) {
        bool is_cluster_name =
            word > words->items && (text_equal(word[-1], "-M") || text_equal(word[-1], "--clusters"));
        if (**word != '-' && !is_cluster_name && n-- == 0)
            return *word;
    }
    return "";
}

static bool abbreviates(const char *word, const char *keyword)
{
    size_t length = strcspn(word, "=");
    return !keyword || (length && strncasecmp(word, keyword, length) == 0);
}

static const char *first_job(const struct strings *words)
{
    list_each(word, words) {
        const char *id =
            text_or(text_after_nocase(*word, "jobid="), text_or(text_after_nocase(*word, "job="), *word));
        bool is_signal =
            word > words->items && (text_equal(word[-1], "-s") || text_equal(word[-1], "--signal"));
        if (isdigit((unsigned char)*id) && !is_signal)
            return text_slice(id, strcspn(id, ","));
    }
    return NULL;
}

static const char *fill(const char *text, const char *cause, const char *job, const char *host)
{
    if (!text)
        return NULL;
    return text_replace(text_replace(text_replace(text, "{cause}", cause), "{host}", host), "{job}",
                        text_or(job, "0"));
}

static const char seff_without_database[] =
    "perl: error: _open_persist_conn: failed to open persistent connection to host:localhost:6819: "
    "Connection refused\n"
    "perl: error: Sending PersistInit msg: Connection refused\n"
    "perl: error: Sending PersistInit msg: Connection refused\n"
    "perl: error: DBD_GET_JOBS_COND failure: Unspecified error\n" SEFF_NO_JOB;

static struct outage describe_accounting(enum fault_kind kind, const char *command)
{
    bool is_sacct = text_equal(command, "sacct");
    if (text_equal(command, "seff"))
        return (struct outage){.error = kind == FAULT_DATABASE_DOWN ? seff_without_database : SEFF_NO_JOB,
                               .exit_code = SEFF_STATUS_NO_JOB};
    if (kind == FAULT_ACCOUNTING_DISABLED)
        return (struct outage){.error = is_sacct
                                            ? "Slurm accounting storage is disabled"
                                            : "You are not running a supported accounting_storage plugin\n"
                                              "Only 'accounting_storage/slurmdbd' is supported.",
                               .exit_code = 1};
    return (struct outage){
        .error =
            text_format("%s: error: _open_persist_conn: failed to open persistent connection to "
                        "host:localhost:6819: Connection refused\n"
                        "%s: error: Sending PersistInit msg: Connection refused\n%s",
                        command, command,
                        is_sacct ? "sacct: error: Problem talking to the database: Connection refused" : ""),
        .exit_code = 1};
}

static struct outage describe(enum fault_kind kind, const char *command, const struct strings *words,
                              const char *host)
{
    if (kind == FAULT_DATABASE_DOWN || kind == FAULT_ACCOUNTING_DISABLED)
        return describe_accounting(kind, command);

    bool timed_out = kind == FAULT_SOCKET_TIMEOUT;
    const char *cause = timed_out ? "Socket timed out on send/recv operation"
                                  : "Unable to contact slurm controller (connect failure)";
    const char *job = text_equal(command, "sbcast") ? sbcast_job_named(words) : first_job(words);
    const struct failure *row = controller_failures;
    while (row->command && !(text_equal(row->command, command) && abbreviates(operand(words, 0), row->verb) &&
                             abbreviates(operand(words, 1), row->entity) && (job || !row->needs_job)))
        row++;
    int exit_code = row->exit_code != STATUS_OF_CAUSE ? row->exit_code
                    : timed_out                       ? TIMEOUT_STATUS
                                                      : NO_CONTACT_STATUS;
    return (struct outage){fill(row->output, cause, job, host), fill(row->error, cause, job, host),
                           exit_code};
}

static bool is_queue_query(const char *command, const struct strings *words)
{
    if (text_equal(command, "scontrol"))
        return abbreviates(operand(words, 0), "show") && text_after_nocase(operand(words, 1), "j");
    return text_equal(command, "squeue") || text_equal(command, "sacct");
}

const struct outage_words slurm_outages = {FAULT_ERROR_STATE, describe, is_queue_query};
