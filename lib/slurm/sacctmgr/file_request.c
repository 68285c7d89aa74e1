/* What dump and load share: their arguments, and who may use them. */
#include <inttypes.h>
#include <string.h>

#include "base/users.h"
#include "slurm/sacctmgr/manager.h"

static bool take_word(struct file_request *request, const char *word, enum file_use use)
{
    const char *equals = strchr(word, '=');
    const char *key = equals               ? text_slice(word, (size_t)(equals - word))
                      : use == FILE_DUMPED ? "Cluster"
                                           : "File";
    const char *value = equals ? equals + 1 : word;

    if (use == FILE_LOADED && keyword_matches(word, "clean", 3)) {
        request->starts_clean = true;
    } else if (keyword_matches(key, "File", 1)) {
        if (request->file)
            return console_fail(" File name already set to %s", request->file);
        request->file = value;
    } else if (keyword_matches(key, "Cluster", use == FILE_DUMPED ? 1 : 3)) {
        if (request->cluster)
            return console_fail(" Can only do one cluster at a time.  Already doing %s", request->cluster);
        request->cluster = value;
    } else {
        return console_fail(" Unknown option: %s", word);
    }
    return true;
}

struct file_request file_request_read(const struct strings *words, enum file_use use)
{
    struct file_request request = {.is_valid = true};

    list_each(word, words)
        request.is_valid &= take_word(&request, *word, use);
    return request;
}

/* Unlike other commands, these ask even Slurm's own user for a record. */
bool manager_may_use_files(struct manager *manager, enum file_use use)
{
    const struct site *site = manager_site(manager);
    const char *user = manager->session->user;

    if (!site_user(site, user))
        return console_fail(" Your uid (%" PRId64 ") is not in the accounting system, can't %s.",
                            user_id(user), use == FILE_DUMPED ? "dump cluster" : "load file");
    if (!site_is_administrator(site, user))
        return console_fail(" Your user does not have sufficient privileges to %s.",
                            use == FILE_DUMPED ? "dump clusters" : "load files");
    return true;
}
