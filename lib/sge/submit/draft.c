#include "sge/submit/draft.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "sge/cli/words.h"

bool sge_reject(struct sge_error *error, enum sge_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    error->text = text_vformat(format, args);
    va_end(args);
    error->status = status;
    return false;
}

int sge_error_report(const struct sge_error *error)
{
    sge_fail("%s%s%s", text_or(error->preface, ""), text_or(error->prefix, ""), error->text);
    return (int)error->status;
}

bool sge_option_is(const struct sge_option *option, const char *name)
{
    return option->row && text_equal(option->row->name, name);
}

const struct sge_option *sge_options_find(const struct sge_options *options, const char *name)
{
    return list_find(option, options, sge_option_is(option, name));
}

void sge_settings_put(struct settings *settings, const char *name, const char *value)
{
    struct setting *known = list_find(setting, settings, text_equal(setting->name, name));
    if (known)
        known->value = value;
    else
        list_add(settings, (struct setting){name, value});
}

void sge_settings_drop(struct settings *settings, const char *name)
{
    for (size_t index = settings->count; index-- > 0;) {
        if (text_equal(settings->items[index].name, name))
            list_remove(settings, index);
    }
}

bool sge_draft_apply(struct sge_draft *draft, const struct sge_option *option)
{
    draft->option = option;
    return !option->row->set || option->row->set(option->row, option->value, draft);
}

void sge_draft_export(struct sge_draft *draft, const char *name, const char *value)
{
    const char *inherited = value ? NULL : getenv(name);
    sge_settings_put(&draft->details.variables, name, text_empty(value) ? NULL : value);
    if (text_empty(inherited))
        env_unset(&draft->inherited, name);
    else
        env_set(&draft->inherited, name, inherited);
}

void sge_draft_export_all(struct sge_draft *draft)
{
    /* The environment may be large, and repeats no name, so each is compared only with those of -v. */
    struct strings named = {0};
    list_each(variable, &draft->details.variables)
        list_add(&named, variable->name);
    for (char **entry = environ; *entry; entry++) {
        size_t length = strcspn(*entry, "=");
        const char *name = text_slice(*entry, length);
        /* Grid Engine leaves exported shell functions behind. */
        if (length == 0 || text_after(name, "BASH_FUNC_"))
            continue;
        if (strings_contain(&named, name)) {
            sge_draft_export(draft, name, NULL);
            continue;
        }
        list_add(&draft->details.variables, (struct setting){name, NULL});
        if ((*entry)[length] && (*entry)[length + 1])
            list_add(&draft->inherited, *entry);
    }
}

void sge_draft_finish(struct sge_draft *draft)
{
    struct request *request = &draft->request;
    const struct sge_details *details = &draft->details;
    const char *home = text_or(details->submitter.home, request->submit_dir);

    request->work_dir = details->cwd ? path_join(home, details->cwd) : home;
    request->input = sge_path_on(&details->stdin_paths, NULL);
    request->output = sge_path_on(&details->stdout_paths, NULL);
    request->error = sge_path_on(&details->stderr_paths, NULL);
    request->mail_user = text_or(list_join(to, &details->mail_list, ",",
                                           to->host ? text_format("%s@%s", to->user, to->host) : to->user),
                                 "");

    bool parallel = request->parallel_env && details->slot_ranges.count > 0;
    request->min_slots = parallel ? ranges_first(&details->slot_ranges) : 1;
    request->max_slots = parallel ? ranges_last(&details->slot_ranges) : 1;
    request->slot_counts = parallel ? details->slot_ranges : (struct ranges){0};
    sge_details_store(request, details);
}
