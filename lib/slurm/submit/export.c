/* Which of the submitter's variables a job gets. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/input_limits.h"
#include "slurm/submit/environment.h"

enum { MAX_FILE_SIZE = 64 << 20 };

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

/* "NAME=value", or a name whose value is this process's. */
static void add_entry(struct strings *environment, const char *entry)
{
    size_t length = strcspn(entry, "=");
    const char *value = entry[length] ? entry + length + 1 : getenv(entry);
    if (value && length > 0)
        env_set(environment, text_slice(entry, length), value);
}

static bool add_entries(struct submission *submission, const char *option, const struct strings *entries,
                        struct strings *environment)
{
    if (entries->count > MAX_LIST_ENTRIES)
        return submission_fail(submission, STATUS_FAILURE, "--%s names more than %d variables", option,
                               MAX_LIST_ENTRIES);
    list_each(entry, entries)
        add_entry(environment, *entry);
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

/* Slurm logs the user in on the node to learn these. No profile is run here. */
static void add_login_variables(struct strings *environment, const char *user)
{
    const struct setting variables[] = {
        {"HOME", text_or(getenv("HOME"), "/")},
        {"SHELL", text_or(getenv("SHELL"), "/bin/sh")},
        {"USER", user},
        {"LOGNAME", user},
        {"MAIL", text_format("/var/mail/%s", user)},
        {"PATH", LOGIN_PATH},
        {"SLURM_GET_USER_ENV", "1"},
    };
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (!env_get(environment, variables[i].name))
            env_set(environment, variables[i].name, variables[i].value);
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
    if (logs_in && submission->submitter == SUBMITTER_SBATCH)
        add_login_variables(environment, submission->request.user);
    return true;
}
