/* Which of the submitter's variables, soft limits and nice value a job gets. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/files.h"
#include "base/input_limits.h"
#include "cluster/modules/functions.h"
#include "machine/inheritance.h"
#include "slurm/submit/environment.h"

enum { MAX_FILE_SIZE = 64 << 20, MEGABYTE = 1 << 20, NICEST = 19 };

/* What Debian's su gives a login. */
#define LOGIN_PATH "/usr/local/bin:/usr/bin:/bin:/usr/local/games:/usr/games"

/* Splits at commas outside quotes. The quotes stay in the value, as they do in Slurm. */
static struct strings split_list(const char *list)
{
    struct strings entries = {0};
    const char *start = list;
    char quote = 0;
    for (const char *at = list; *start; at++) {
        if (*at == '"' || *at == '\'')
            quote = quote == *at ? 0 : quote ? quote : *at;
        if (*at && (quote || *at != ','))
            continue;
        if (at > start)
            list_add(&entries, text_slice(start, (size_t)(at - start)));
        start = *at ? at + 1 : at;
    }
    return entries;
}

static bool add_entries(struct submission *submission, const char *option, const struct strings *entries,
                        struct strings *environment)
{
    if (entries->count > MAX_LIST_ENTRIES)
        return submission_fail(submission, STATUS_FAILURE, "--%s names more than %d variables", option,
                               MAX_LIST_ENTRIES);
    /* "NAME=value", or a name whose value is this process's. */
    list_each(entry, entries) {
        size_t length = strcspn(*entry, "=");
        const char *value = (*entry)[length] ? *entry + length + 1 : getenv(*entry);
        if (value && length > 0)
            env_set(environment, text_slice(*entry, length), value);
    }
    return true;
}

static bool read_file(struct submission *submission, struct strings *environment)
{
    const char *name = submission->export_file;
    struct buf content = {0};
    int64_t descriptor;
    bool is_descriptor =
        text_to_number(name, &descriptor) && descriptor > STDERR_FILENO && descriptor < INT_MAX;
    if (is_descriptor ? !file_read_descriptor((int)descriptor, MAX_FILE_SIZE, &content)
                      : !file_read(name, MAX_FILE_SIZE, &content))
        return submission_fail(submission, STATUS_FAILURE, "Could not open user environment file %s", name);
    struct strings entries = {0};
    for (size_t at = 0; at < content.length && entries.count <= MAX_LIST_ENTRIES;
         at += strlen(content.bytes + at) + 1)
        if (strchr(content.bytes + at, '='))
            list_add(&entries, content.bytes + at);
    return add_entries(submission, "export-file", &entries, environment);
}

bool export_environment(struct submission *submission, struct strings *environment)
{
    const char *list = submission->details.export_list;
    bool is_plain = !list || text_equal_nocase(list, "ALL");
    struct strings entries = split_list(text_or(list, "ALL"));
    bool takes_all = strings_contain_nocase(&entries, "ALL") && !submission->export_file;

    for (char **variable = environ; *variable; variable++)
        if (takes_all || text_after(*variable, "SLURM_"))
            list_add(environment, *variable);
    if (submission->export_file && !read_file(submission, environment))
        return false;
    if (!is_plain) {
        if (!add_entries(submission, "export", &entries, environment))
            return false;
        env_set(environment, "SLURM_EXPORT_ENV", list);
    }
    bool logs_in =
        (!is_plain && !text_equal_nocase(list, "NIL")) || submission_given(submission, "get-user-env");
    if (logs_in && submission->submitter == SUBMITTER_SBATCH) {
        /* Slurm logs the user in on the node to learn these. No profile is run here. */
        env_set_default(environment, "HOME", text_or(getenv("HOME"), "/"));
        env_set_default(environment, "SHELL", text_or(getenv("SHELL"), "/bin/sh"));
        env_set_default(environment, "USER", submission->request.user);
        env_set_default(environment, "LOGNAME", submission->request.user);
        env_set_default(environment, "MAIL", text_format("/var/mail/%s", submission->request.user));
        env_set_default(environment, "PATH", LOGIN_PATH);
        env_set_default(environment, "SLURM_GET_USER_ENV", "1");
        struct strings own = strings_from(environ);
        module_functions_pass_on(&own, environment);
    }
    return true;
}

/* ---- Limits and the nice value travel to the node in variables, as on Slurm ---- */

#define LIMIT_VARIABLE "SLURM_RLIMIT_%s"
#define NICE_VARIABLE "SLURM_PRIO_PROCESS"

static const struct limit_row {
    const char *name;
    int resource;
} rows[] = {
    {"AS", RLIMIT_AS},       {"CORE", RLIMIT_CORE},       {"CPU", RLIMIT_CPU},       {"DATA", RLIMIT_DATA},
    {"FSIZE", RLIMIT_FSIZE}, {"MEMLOCK", RLIMIT_MEMLOCK}, {"NOFILE", RLIMIT_NOFILE}, {"NPROC", RLIMIT_NPROC},
    {"RSS", RLIMIT_RSS},     {"STACK", RLIMIT_STACK},
};

/* NULL if it is no limit's name. */
static const struct limit_row *limit_named(const char *name)
{
    for (const struct limit_row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (text_equal(row->name, text_or(text_after(name, "RLIMIT_"), name)))
            return row;
    return NULL;
}

bool propagation_check(struct submission *submission)
{
    const char *list = submission->propagate;
    struct strings names = strings_split(list, ",");
    list_each(name, &names) {
        if (limit_named(*name) || text_equal(list, "ALL") || text_equal(list, "NONE"))
            continue;
        submission_blame(submission, "propagate");
        submission_note(submission, NOTICE_ERROR, "Bad rlimit name: %s", *name);
        return submission_fail(submission, STATUS_FAILURE, "--propagate=%s is not valid.", list);
    }
    return true;
}

void propagation_pack(struct strings *environment, const char *list, const struct site *site)
{
    const char *spared = list ? NULL : settings_get(&site->settings, "PropagateResourceLimitsExcept");
    list = text_or(spared, text_or(list, settings_get(&site->settings, "PropagateResourceLimits")));
    struct strings names = strings_split(list, ",");
    for (const struct limit_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        bool is_listed = text_empty(list) || text_equal(list, "ALL");
        list_each(name, &names)
            is_listed |= limit_named(*name) == row;
        if (spared ? !is_listed : is_listed)
            env_set_number(environment, text_format(LIMIT_VARIABLE, row->name),
                           inheritance_soft_limit(row->resource));
    }
    env_set_number(environment, NICE_VARIABLE, getpriority(PRIO_PROCESS, 0));
}

struct process_limits propagation_take_limits(struct strings *environment, int64_t memory)
{
    struct process_limits limits = {0};
    for (const struct limit_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        const char *variable = text_format(LIMIT_VARIABLE, row->name);
        int64_t soft;
        if (text_to_number(text_or(env_get(environment, variable), ""), &soft) && soft >= 0)
            list_add(&limits, (struct process_limit){row->resource, soft, UNLIMITED});
        env_unset(environment, variable);
    }
    if (memory > 0)
        list_add(&limits, (struct process_limit){RLIMIT_RSS, product_of(memory, MEGABYTE), UNLIMITED});
    return limits;
}

int propagation_nice(const struct strings *environment, const struct site *site)
{
    const char *mode = text_or(settings_get(&site->settings, "PropagatePrioProcess"), "0");
    int64_t nice;
    if (text_equal(mode, "0") || !text_to_number(text_or(env_get(environment, NICE_VARIABLE), ""), &nice))
        return 0;
    /* With 2, a job is always nicer than the node's daemon. */
    return (int)smaller_of(larger_of(nice, text_equal(mode, "2") ? 1 : 0), NICEST);
}
