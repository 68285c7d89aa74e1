/* The shells that can be asked about a script's syntax. */
#ifndef REPORT_SHELL_PARSERS_H
#define REPORT_SHELL_PARSERS_H

#include <stdbool.h>

struct shell {
    const char *name;
    const char *arguments; /* between tabs; NULL if it has no safe mode */
    bool refuses_blanks;   /* among the letters of an option */
};

struct shell_answer {
    const char *trouble; /* why there is none, or NULL */
    const char *fault;   /* in the shell's words, or NULL */
    int line;
};

/* NULL if that program is no shell. */
const struct shell *shell_named(const char *name);
/* Of one that has `arguments`. Nothing of the text is run. */
struct shell_answer shell_ask(const struct shell *shell, const char *text, bool has_extended_patterns);

#endif
