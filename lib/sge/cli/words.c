#include "sge/cli/words.h"

#include <string.h>

#include "base/fail.h"
#include "sge/dialect.h"
#include "sge/names.h"
#include "sge/submit/options.h"
#include "site/resources.h"

static bool is_value(const char *word, const struct option_row *row)
{
    if (text_equal(word, "-"))
        return text_equal(row->value, "FILE");
    return word[0] != '-' && (word[0] || row->value_optional);
}

struct sge_words sge_words_scan(const struct option_row *table, const struct strings *words, bool repeats)
{
    struct sge_words scan = {0};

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

bool sge_words_use(const struct arguments *arguments, const char *name)
{
    return list_any(use, &arguments->options, text_equal(use->row->name, name));
}

int sge_unsupported(const struct option_row *row)
{
    complain("mocksched does not support -%s", row->name);
    return 1;
}

bool sge_words_apply(const struct arguments *arguments, void *target)
{
    list_each(use, &arguments->options)
        if (use->row->support == OPTION_REFUSED ? sge_unsupported(use->row) : !option_apply(use, target))
            return false;
    return true;
}

int sge_fail(const char *format, ...)
{
    va_list args;

    fflush(NULL);
    va_start(args, format);
    fprintf(diagnostics(), "%s\n", text_vformat(format, args));
    va_end(args);
    return 1;
}

int sge_misuse(const struct command *command, const char *message)
{
    sge_print_usage(diagnostics(), command, 1);
    return sge_fail("%s", message);
}

static bool read_words(const struct command *command, const struct strings *words, const char *prefix,
                       struct arguments *arguments)
{
    struct sge_words scan = sge_words_scan(command->options, words, true);

    *arguments = scan.arguments;
    if (scan.lacks_value)
        sge_fail("%s%s option must have argument", prefix, arguments->error);
    else if (arguments->error)
        sge_misuse(command, text_format("%sinvalid option argument \"%s\"", prefix, arguments->error));
    return !arguments->error;
}

struct session *sge_open_query(FILE *out, const struct command *command, const struct strings *defaults,
                               const struct strings *words, const char *prefix, void *target, int *status)
{
    struct arguments preset = {0}, typed;

    *status = 1;
    if ((defaults && !read_words(command, defaults, prefix, &preset)) ||
        !read_words(command, words, prefix, &typed))
        return NULL;
    struct arguments all = typed;
    list_each(use, &preset.options)
        if (!sge_words_use(&typed, use->row->name))
            list_add(&all.options, *use);
    if (!sge_words_apply(&all, target))
        return NULL;
    if (sge_words_use(&all, "help")) {
        *status = sge_print_usage(out, command, 0);
        return NULL;
    }
    struct session *session = session_open(command);
    session_read(session);
    return session;
}

void sge_print_rule(FILE *out, char letter, int length)
{
    while (length-- > 0)
        fputc(letter, out);
    fputc('\n', out);
}

bool sge_set_resource_filter(const struct option_row *row, const char *value, void *target)
{
    struct settings *resources = option_member(row, target);
    struct strings items = strings_split(value, ", ");

    list_each(item, &items) {
        const char *equals = strchr(*item, '=');
        settings_set(resources, text_slice(*item, strcspn(*item, "=")), equals ? equals + 1 : "true");
    }
    return true;
}

const char *sge_resource_flaw(const struct site *site, const struct settings *resources)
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

bool sge_matches_any(const struct strings *patterns, const char *name)
{
    return !patterns->count || list_any(pattern, patterns, resource_pattern_matches(*pattern, name));
}
