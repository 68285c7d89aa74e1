#include "slurm/check/unknown_options.h"

#include <string.h>

#include "base/list_search.h"

enum { MAX_TYPOS = 4 };

/* Those of plugins that many centres add, for containers and software images. */
static const char *const plugin_options[] = {"container-*", "no-container-*", "environment",
                                             "uenv",        "uenv-*",         "view"};

/* Without its dashes and its value. NULL if the complaint is another. */
static const char *unknown_name(const char *complaint)
{
    static const char unknown[] = "unrecognized option '--";
    const char *name = text_after(text_or(strstr(complaint, unknown), ""), unknown);
    return name ? text_slice(name, strcspn(name, "='")) : NULL;
}

const char *check_option_guess(const struct option_row *table, const char *complaint)
{
    const char *name = text_lower(text_or(unknown_name(complaint), "")), *best = NULL;
    size_t least = MAX_TYPOS + 1;
    for (const struct option_row *row = table; row->name; row++) {
        size_t distance = check_distance(name, row->name);
        if (row->help && distance < least && distance <= strlen(name) / 2) {
            least = distance;
            best = row->name;
        }
    }
    return best ? text_format("did you mean --%s?", best) : NULL;
}

bool check_excuse_plugin_option(struct script_check *check, int line, const char *command,
                                const char *complaint)
{
    const char *name = unknown_name(complaint);
    if (!name || !check->engine->site->grows ||
        !table_find(pattern, plugin_options, text_matches(name, *pattern)))
        return false;
    check_say(check, line, SEVERITY_NOTE, "plugin-option",
              "%s takes --%s only at a centre that has the plugin for it; mocksched's %s refuses it", command,
              name, command);
    return true;
}
