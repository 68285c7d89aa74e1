/* Reads a command line up to the cursor, to tell whether an option, its value or an operand is being typed.
 */
#include "report/completion/completion.h"

#include <string.h>

#include "base/files.h"
#include "report/completion/values.h"

static struct strings words_from(const struct strings *line, size_t first)
{
    return (struct strings){line->items + first, line->count - first};
}

/* The shell inserts words as they are, so one that it would read as code, or a site's pattern, is left out.
 */
static bool is_plain(const char *word)
{
    return !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.+@=:/")];
}

/* `option` is what stands before the value in the same word. */
static struct completion matching(struct values values, const char *option, const char *typed)
{
    struct completion completion = {values.kind};
    list_each(word, &values.words) {
        const char *value = text_format("%s%s", values.stem, *word);
        if (is_plain(*word) && text_after(value, typed))
            list_add(&completion.words, text_format("%s%s", option, value));
    }
    strings_sort_unique(&completion.words);
    return completion;
}

static struct completion among(struct strings words, const char *typed)
{
    return matching((struct values){COMPLETE_WORDS, "", words}, "", typed);
}

/* The option that a word spells in full, or NULL. */
static const struct option_row *option_spelt(const struct command *command, const char *word)
{
    for (const struct option_row *row = command_options(command); row && (row->name || row->letter); row++)
        if ((row->name && text_equal(word, command_long_option(command, row))) ||
            (row->letter && text_equal(word, text_format("-%c", row->letter))))
            return row;
    return NULL;
}

static struct strings options_of(const struct command *command)
{
    struct strings words = {0};
    if (!command->dialect)
        list_add(&words, "--help");
    for (const struct option_row *row = command_options(command); row && (row->name || row->letter); row++)
        if (row->help && row->support != OPTION_REFUSED)
            list_add(&words, row->name ? command_long_option(command, row) : text_format("-%c", row->letter));
    return words;
}

static struct completion complete_option(const struct command *command, const char *typed)
{
    size_t length = strcspn(typed, "=");
    if (!typed[length])
        return among(options_of(command), typed);
    const struct option_row *row = option_spelt(command, text_slice(typed, length));
    if (!row || !row->value)
        return (struct completion){COMPLETE_WORDS};
    const char *value = typed + length + 1;
    return matching(values_of_option(command, row, value), text_slice(typed, length + 1), value);
}

/* `words` follow the command's name. */
static struct completion complete_arguments(const struct command *command, const struct strings *words)
{
    const char *typed = words->items[words->count - 1];
    struct strings operands = {0};
    bool takes_options = true;
    for (size_t index = 0; index + 1 < words->count; index++) {
        const char *word = words->items[index];
        if (takes_options && text_equal(word, "--")) {
            takes_options = false;
        } else if (takes_options && *word == '-') {
            const struct option_row *row = option_spelt(command, word);
            /* An optional value needs its "=", though users put job ids after a bare -j all the same. */
            if (!row || !row->value || (row->value_optional && *words->items[index + 1] == '-'))
                continue;
            if (index + 2 == words->count && (!row->value_optional || text_is_among(word, "-j --jobs")))
                return matching(values_of_option(command, row, typed), "", typed);
            index += !row->value_optional;
        } else if (operands.count == 0 &&
                   values_of_operand(command, &operands, "").kind == COMPLETE_PROGRAMS) {
            struct strings inner = words_from(words, index);
            return completion_of(&inner);
        } else {
            list_add(&operands, word);
        }
    }
    if (takes_options && *typed == '-')
        return complete_option(command, typed);
    return matching(values_of_operand(command, &operands, typed), "", typed);
}

static struct completion complete_mocksched(const struct strings *words)
{
    const char *first = words->items[0];
    struct strings names = command_names(mocksched_commands), rest = words_from(words, 1);
    if (words->count == 2 && text_equal(first, "help"))
        return among(names, words->items[1]);
    list_add(&names, "help");
    if (words->count == 1)
        return among(*first == '-' ? strings_split("--help --version", " ") : names, first);
    const struct command *command = command_named(mocksched_commands, first);
    return command ? complete_arguments(command, &rest) : (struct completion){COMPLETE_WORDS};
}

struct completion completion_of(const struct strings *line)
{
    const char *name = path_base(line->items[0]);
    const struct command *command = command_named(scheduler_commands, name);
    struct strings words = words_from(line, 1);
    if (command)
        return complete_arguments(command, &words);
    return text_equal(name, "mocksched") ? complete_mocksched(&words) : (struct completion){COMPLETE_FILES};
}
