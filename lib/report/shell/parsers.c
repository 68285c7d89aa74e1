/* A script's syntax is judged by the shell that would run it, in a mode that only parses. The script picks a
 * row of the table below and nothing more: the program, its arguments and its empty environment are ours. */
#include "report/shell/parsers.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/list_search.h"
#include "base/os.h"
#include "base/units.h"
#include "machine/programs.h"

#define DIGITS "0123456789"
/* What the shell is told that it is called. Its messages begin with that, or with "zsh". */
#define PARSER_NAME "shell"

enum { PATIENCE = 3000, MAX_ANSWER = 1 << 16, PARSER_MEMORY = 1 << 30 };

static const struct shell shells[] = {
    {"bash", "--norc\t-n", true},
    {"sh", "-n", true},
    {"dash", "-n", true},
    {"ksh", "-n"},
    {"ksh93", "-n"},
    {"mksh", "-n"},
    /* Its -n still opens files. This parses the text as a function, which is never called. */
    {"zsh", "-f\t-c\tIFS= read -rd '' text; functions[script]=$text"},
    /* Their -n runs commands in backquotes. */
    {"csh"},
    {"tcsh"},
};

const struct shell *shell_named(const char *name)
{
    return table_find(shell, shells, text_equal(shell->name, name));
}

/* Until the shell ends. False if it takes too long. */
static bool read_answer(int descriptor, struct buf *text)
{
    int64_t deadline = os_steady_time() + PATIENCE;
    for (ssize_t length = 1; length > 0 && text->length < MAX_ANSWER;) {
        char bytes[BUFSIZ];
        if (poll(&(struct pollfd){descriptor, POLLIN}, 1, os_time_until(deadline)) <= 0)
            return false;
        length = read(descriptor, bytes, sizeof bytes);
        buf_add_bytes(text, bytes, (size_t)larger_of(length, 0));
    }
    return true;
}

/* Each shell has its own frame around the line's number, and no other digits before it. */
static struct shell_answer first_fault(const char *text)
{
    struct strings lines = strings_split(text, "\n");
    list_each(line, &lines) {
        const char *number = *line + strcspn(*line, DIGITS), *warning = strstr(*line, "warning: ");
        const char *words = number + strspn(number, DIGITS "]: ");
        bool is_message =
            text_after(*line, PARSER_NAME ":") || text_after(*line, "E: ") || text_after(*line, "zsh:");
        if (is_message && *words && !(warning && warning <= words))
            return (struct shell_answer){.fault = words, .line = (int)strtol(number, NULL, 10)};
    }
    return (struct shell_answer){0};
}

static struct shell_answer run_parser(struct spawn spawn, int input)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return (struct shell_answer){strerror(errno)};
    spawn.streams[0] = input;
    spawn.streams[1] = spawn.streams[2] = ends[1];
    pid_t child = os_spawn(&spawn);
    struct shell_answer answer = {child < 0 ? strerror(errno) : NULL};
    struct buf text = {0};
    close(ends[1]);
    if (child >= 0) {
        answer = read_answer(ends[0], &text) ? first_fault(buf_text(&text))
                                             : (struct shell_answer){"it takes too long"};
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    close(ends[0]);
    return answer;
}

struct shell_answer shell_ask(const struct shell *shell, const char *text, bool has_extended_patterns)
{
    struct spawn spawn = {.program = program_find(shell->name, NULL), .dies_with_parent = true};
    if (!strchr(spawn.program, '/'))
        return (struct shell_answer){"it is not installed"};
    bool extends = has_extended_patterns && text_equal(shell->name, "bash");
    spawn.argv = strings_split(
        text_format(PARSER_NAME "\t%s%s", shell->arguments, extends ? "\t-O\textglob" : ""), "\t");
    list_add(&spawn.limits, (struct process_limit){RLIMIT_CORE, 0, 0});
    list_add(&spawn.limits, (struct process_limit){RLIMIT_AS, PARSER_MEMORY, PARSER_MEMORY});
    /* A file, since a shell reads a pipe byte by byte. */
    FILE *input = tmpfile();
    struct shell_answer answer = input && fputs(text, input) >= 0 && fseek(input, 0, SEEK_SET) == 0
                                     ? run_parser(spawn, fileno(input))
                                     : (struct shell_answer){strerror(errno)};
    if (input)
        fclose(input);
    return answer;
}
