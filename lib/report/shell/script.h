/* The commands of a shell script, as far as its text tells. Nothing is run or expanded. */
#ifndef REPORT_SHELL_SCRIPT_H
#define REPORT_SHELL_SCRIPT_H

#include "base/text.h"

/* Stands in a word for each part that only a run would tell. */
#define SHELL_UNKNOWN "\001"

struct shell_word {
    const char *text;     /* without its quotes */
    const char *variable; /* whose value it begins with, or NULL */
    bool is_list;         /* "$@", or an array's elements */
};

struct shell_words {
    LIST_OF(struct shell_word);
};

enum shell_context {
    SHELL_UNCERTAIN = 1, /* it may not run, or runs in a subshell */
    SHELL_GUARDED = 2,   /* whether it runs hangs on the value of a variable */
    SHELL_RECURS = 4,    /* it may also run after commands that stand below it */
};

/* A simple command, or a test in [[ ]] or (( )), or "for NAME". Redirections are left out. */
struct shell_command {
    int line; /* of its name */
    struct shell_words assignments, words;
    unsigned context;
    const char *function; /* that holds it, or NULL */
};

/* Such as <input>, which the shell takes for two redirections. */
struct shell_placeholder {
    int line;
    const char *text;
};

struct shell_script {
    struct {
        LIST_OF(struct shell_command); /* up to where the reader could not follow */
    } commands;
    struct {
        LIST_OF(struct shell_placeholder);
    } placeholders;
    struct strings functions;
    size_t length;     /* of what the shell reads before it must have left by exit or exec */
    int open_line;     /* of the innermost quote or block that the text ends in, or 0 */
    int document_line; /* of a here-document that has no end, or 0 */
};

/* ---- reader.c ---- */

struct shell_script shell_read(const char *text);
bool shell_is_literal(const char *word);
/* Its first word, or "". */
const char *shell_name_of(const struct shell_command *command);
/* Whether its first word is one of these, which have blanks between them. */
bool shell_runs(const struct shell_command *command, const char *names);
/* Of the variable's name that the text begins with. */
size_t shell_name_length(const char *text);
/* The placeholder that the text begins with, or NULL. */
const char *shell_placeholder_at(const char *text);

/* ---- effects.c ---- */

struct shell_change {
    const char *name;  /* NULL if it may be any variable */
    const char *value; /* NULL if it is unset; may hold SHELL_UNKNOWN */
    bool is_exported;
    const struct shell_command *command;
};

struct shell_changes {
    LIST_OF(struct shell_change);
};

/* All that the script's own commands do to variables, in the order of the text. */
struct shell_changes shell_changes_of(const struct shell_script *script);

/* The program that a command starts in the end, past time, env, exec and the like. */
struct shell_call {
    struct shell_words words;     /* none if that cannot be told */
    struct shell_changes changes; /* for this program alone */
    bool is_external;             /* no function or alias can stand in for it */
};

struct shell_call shell_call_of(const struct shell_command *command);
/* Whether it gives that name to a function or an alias. */
bool shell_defines(const struct shell_script *script, const char *name);
/* Whether the text shows a way to the command that hangs on no variable. */
bool shell_reaches(const struct shell_script *script, const struct shell_command *command);

#endif
