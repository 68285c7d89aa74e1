#include "cluster/command.h"

const struct dialect *dialect_named(const char *name)
{
    for (const struct dialect *const *dialect = dialects; *dialect; dialect++)
        if (text_equal_nocase((*dialect)->name, name))
            return *dialect;
    return NULL;
}

const struct command *command_named(const struct command *const *commands, const char *name)
{
    for (; *commands; commands++)
        if (text_equal((*commands)->name, name))
            return *commands;
    return NULL;
}

const char *command_title(const struct command *command)
{
    bool is_own = command_named(mocksched_commands, command->name) == command;
    return is_own ? text_format("mocksched %s", command->name) : command->name;
}

const struct option_row *command_options(const struct command *command)
{
    return command->list_options ? command->list_options() : command->options;
}

const char *command_long_option(const struct command *command, const struct option_row *row)
{
    return text_format("%s%s", command->dialect && command->dialect->single_dash_options ? "-" : "--",
                       row->name);
}

const char *command_notes(const struct command *command)
{
    return command->write_notes ? command->write_notes() : command->notes;
}

/* In place. Indented lines are tables, and stay whole. */
static const char *wrapped(char *text)
{
    enum { WIDTH = 100 };

    for (char *at = text, *line = text, *blank = NULL; *at; at++) {
        if (*at == '\n') {
            line = at + 1, blank = NULL;
        } else if (*at == ' ' && *line != ' ') {
            blank = at;
        } else if (blank && at - line >= WIDTH) {
            *blank = '\n';
            line = blank + 1, blank = NULL;
        }
    }
    return text;
}

void command_print_help(FILE *out, const struct command *command)
{
    const struct dialect *dialect = command->dialect;

    fprintf(out, "Usage: %s%s%s\n%s\n", command_title(command), text_empty(command->synopsis) ? "" : " ",
            text_or(command->synopsis, ""), command->summary);
    if (dialect)
        fprintf(out, "This is mocksched %s standing in for %s. No real cluster is involved.\n",
                MOCKSCHED_VERSION, dialect->title);
    const struct option_row *options = command_options(command);
    if (options && (options->name || options->letter)) {
        fputc('\n', out);
        options_print_help(out, options, dialect && dialect->single_dash_options);
    }
    if (command_notes(command))
        fprintf(out, "\n%s\n", wrapped(text_trim(command_notes(command))));
}
