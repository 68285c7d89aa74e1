#include "sge/cli/words.h"

#include <string.h>

#include "base/fail.h"
#include "sge/dialect.h"
#include "sge/names.h"
#include "sge/submit/scan.h"
#include "site/resources.h"

static bool is_value(const char *word, const struct option_row *row)
{
    if (text_equal(word, "-"))
        return text_equal(row->value, "FILE");
    return word[0] != '-' && (word[0] || row->value_optional);
}

struct status_words status_scan(const struct option_row *table, const struct strings *words, bool repeats)
{
    struct status_words scan = {0};

    for (size_t next = 0; next < words->count && !scan.arguments.error;) {
        const char *word = words->items[next++];
        const struct option_row *row = sge_find_option(table, word);
        size_t first_value = next;
        while (row && row->value && next < words->count && is_value(words->items[next], row) &&
               (repeats || next == first_value))
            list_add(&scan.arguments.options, (struct option_use){row, words->items[next++]});
        if (next > first_value)
            continue;
        scan.lacks_value = row && row->value && !row->value_optional;
        if (row && !scan.lacks_value)
            list_add(&scan.arguments.options, (struct option_use){row, NULL});
        else
            scan.arguments.error = word;
    }
    return scan;
}

bool status_uses(const struct arguments *arguments, const char *name)
{
    list_each(use, &arguments->options)
        if (text_equal(use->row->name, name))
            return true;
    return false;
}

int status_refuse(const struct option_row *row)
{
    complain("mocksched does not support -%s", row->name);
    return 1;
}

bool status_apply(const struct arguments *arguments, void *target)
{
    list_each(use, &arguments->options)
        if (use->row->support == OPTION_REFUSED ? status_refuse(use->row) : !option_apply(use, target))
            return false;
    return true;
}

int status_fail(const char *format, ...)
{
    va_list args;

    fflush(NULL);
    va_start(args, format);
    fprintf(diagnostics(), "%s\n", text_vformat(format, args));
    va_end(args);
    return 1;
}

int status_misuse(const struct command *command, const char *message)
{
    sge_print_usage(diagnostics(), command);
    return status_fail("%s", message);
}

bool status_read(const struct command *command, const struct strings *words, const char *prefix,
                 struct arguments *arguments)
{
    struct status_words scan = status_scan(command->options, words, true);

    *arguments = scan.arguments;
    if (scan.lacks_value)
        status_fail("%s%s option must have argument", prefix, arguments->error);
    else if (arguments->error)
        status_misuse(command, text_format("%sinvalid option argument \"%s\"", prefix, arguments->error));
    return !arguments->error;
}

struct session *status_open(FILE *out, const struct command *command, const struct arguments *arguments,
                            void *target, int *status)
{
    *status = !status_apply(arguments, target);
    if (!*status && status_uses(arguments, "help"))
        sge_print_usage(out, command);
    if (*status || status_uses(arguments, "help"))
        return NULL;
    struct session *session = session_open(command);
    session_read(session);
    return session;
}

bool status_add_resources(const struct option_row *row, const char *value, void *target)
{
    struct settings *resources = option_member(row, target);
    struct strings items = strings_split(value, ", ");

    list_each(item, &items) {
        const char *equals = strchr(*item, '=');
        settings_set(resources, text_slice(*item, strcspn(*item, "=")), equals ? equals + 1 : "true");
    }
    return true;
}

const char *status_resource_flaw(const struct site *site, const struct settings *resources)
{
    list_each(asked, resources) {
        const struct resource *resource = site_resource(site, asked->name);
        double number;
        if (!resource)
            return text_format("unknown resource \"%s\"", asked->name);
        if (!resource_parse(resource->type, asked->value, &number))
            return sge_wrong_kind_of_value(resource);
    }
    return NULL;
}

bool status_matches(const struct strings *patterns, const char *name)
{
    list_each(pattern, patterns)
        if (resource_pattern_matches(*pattern, name))
            return true;
    return !patterns->count;
}
