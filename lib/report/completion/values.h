/* The words that an option's value or an operand can be. */
#ifndef REPORT_COMPLETION_VALUES_H
#define REPORT_COMPLETION_VALUES_H

#include "cluster/command.h"
#include "report/completion/completion.h"

struct values {
    enum completion_kind kind;
    const char
        *stem; /* the start of what was typed, such as the earlier items of a list, which they follow */
    struct strings words;
};

struct values values_of_option(const struct command *command, const struct option_row *row,
                               const char *typed);
/* `earlier` are the operands before this one. */
struct values values_of_operand(const struct command *command, const struct strings *earlier,
                                const char *typed);
/* Those that users are shown. */
struct strings command_names(const struct command *const *table);

#endif
