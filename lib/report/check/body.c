/* A script's syntax is judged by the shell that would run it, in a mode that only parses. The script picks a
 * row of the table below and nothing more: the program, its arguments and its empty environment are ours. */
#include "report/check/body.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/list_search.h"
#include "base/units.h"
#include "machine/programs.h"

#define BLANKS " \t"
#define DIGITS "0123456789"
/* What the shell is told that it is called. Its messages begin with that, or with "zsh". */
#define PARSER_NAME "shell"

enum { PATIENCE = 3000, MAX_ANSWER = 1 << 16, MAX_QUOTED_LENGTH = 120, PARSER_MEMORY = 1 << 30 };

static const struct shell {
    const char *name;
    const char *arguments; /* between tabs; NULL if it has no safe mode */
    bool refuses_blanks;   /* among the letters of an option */
} shells[] = {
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

static const struct shell *shell_named(const char *name)
{
    return table_find(shell, shells, text_equal(shell->name, name));
}

static void say_fault(struct script_check *check, bool is_certain, int line, const char *code,
                      const char *text)
{
    check_say(check, line, is_certain ? SEVERITY_ERROR : SEVERITY_WARNING, code, "%s", text);
    if (is_certain)
        check_judge(check, VERDICT_FAILS);
}

/* ---- The #! line ---- */

static struct strings shebang_of(const struct script_check *check)
{
    return programs_interpreter(check_clean_text(check));
}

const char *check_interpreter(const struct script_check *check)
{
    struct strings shebang = shebang_of(check);
    const char *name = shebang.count ? path_base(shebang.items[0]) : NULL;
    if (!text_equal(name, "env") || shebang.count == 1)
        return name;
    struct strings words =
        strings_split(text_or(text_after(shebang.items[1], "-S"), shebang.items[1]), BLANKS);
    const char **program = list_find(word, &words, **word != '-' && !strchr(*word, '='));
    return program ? path_base(*program) : name;
}

/* Why the line would not start that shell, or NULL. */
static const char *shebang_fault(const struct strings *shebang, const struct shell *shell)
{
    const char *program = shebang->items[0], *argument = shebang->count > 1 ? shebang->items[1] : "";
    bool is_env = text_equal(path_base(program), "env"), has_blank = strpbrk(argument, BLANKS);
    if (*program != '/')
        return text_format("%s is looked for in the job's folder, not along PATH; write #!/bin/%s", program,
                           shell->name);
    if (is_env ? !has_blank || *argument == '-'
               : *argument != '#' && !(has_blank && *argument == '-' && shell->refuses_blanks))
        return NULL;
    return text_format("Linux hands '%.*s' to %s as one word, which it refuses; %s", MAX_QUOTED_LENGTH,
                       argument, path_base(program),
                       strchr(argument, '#') ? "move the comment to a line of its own"
                       : is_env              ? "write env -S"
                                : "join the options, or give them to set on a line of their own");
}

/* ---- Asking a shell ---- */

struct answer {
    const char *trouble; /* why there is none, or NULL */
    const char *fault;   /* in the shell's words, or NULL */
    int line;
};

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
static struct answer first_fault(const char *text)
{
    struct strings lines = strings_split(text, "\n");
    list_each(line, &lines) {
        const char *number = *line + strcspn(*line, DIGITS), *warning = strstr(*line, "warning: ");
        const char *words = number + strspn(number, DIGITS "]: ");
        bool is_message =
            text_after(*line, PARSER_NAME ":") || text_after(*line, "E: ") || text_after(*line, "zsh:");
        if (is_message && *words && !(warning && warning <= words))
            return (struct answer){.fault = words, .line = (int)strtol(number, NULL, 10)};
    }
    return (struct answer){0};
}

static struct answer run_parser(struct spawn spawn, int input)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return (struct answer){strerror(errno)};
    spawn.streams[0] = input;
    spawn.streams[1] = spawn.streams[2] = ends[1];
    pid_t child = os_spawn(&spawn);
    struct answer answer = {child < 0 ? strerror(errno) : NULL};
    struct buf text = {0};
    close(ends[1]);
    if (child >= 0) {
        answer =
            read_answer(ends[0], &text) ? first_fault(buf_text(&text)) : (struct answer){"it takes too long"};
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    close(ends[0]);
    return answer;
}

static struct answer ask_shell(const struct shell *shell, const char *text, bool has_extended_patterns)
{
    struct spawn spawn = {.program = program_find(shell->name, NULL), .dies_with_parent = true};
    if (!strchr(spawn.program, '/'))
        return (struct answer){"it is not installed"};
    bool extends = has_extended_patterns && text_equal(shell->name, "bash");
    spawn.argv = strings_split(
        text_format(PARSER_NAME "\t%s%s", shell->arguments, extends ? "\t-O\textglob" : ""), "\t");
    list_add(&spawn.limits, (struct process_limit){RLIMIT_CORE, 0, 0});
    list_add(&spawn.limits, (struct process_limit){RLIMIT_AS, PARSER_MEMORY, PARSER_MEMORY});
    /* A file, since a shell reads a pipe byte by byte. */
    FILE *input = tmpfile();
    struct answer answer = input && fputs(text, input) >= 0 && fseek(input, 0, SEEK_SET) == 0
                               ? run_parser(spawn, fileno(input))
                               : (struct answer){strerror(errno)};
    if (input)
        fclose(input);
    return answer;
}

/* ---- What only a run would tell ---- */

/* Whether the shell may read later lines by other rules. */
static bool changes_grammar(const struct shell_command *command)
{
    if (!shell_runs(command, "alias"))
        return shell_runs(command, "setopt unsetopt emulate");
    struct strings words = strings_split(list_join(word, &command->words, " ", word->text), BLANKS "=");
    return list_any(
        word, &words,
        strpbrk(*word, "{}()[;\"'" SHELL_UNKNOWN) ||
            text_is_among(*word, "if then elif else fi for while until do done case esac function"));
}

static int count_lines(const char *text)
{
    int count = !text_ends_with(text, "\n");
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

/* Gives the line of a fault that ends the script, or 0. */
static int check_syntax(struct script_check *check, const struct shell *shell,
                        const struct shell_script *script, bool is_assumed)
{
    const char *text = text_slice(check_clean_text(check), script->length);
    bool extends =
        strstr(text, "extglob") || list_any(command, &script->commands, shell_runs(command, ". source"));
    struct answer answer = ask_shell(shell, text, extends);
    if (answer.trouble)
        check_say(check, 1, SEVERITY_NOTE, "syntax-unchecked",
                  "%s was not asked about the syntax, because %s", shell->name, answer.trouble);
    if (!answer.fault && script->document_line)
        say_fault(check, false, script->document_line, "shell-syntax",
                  "this here-document takes in the rest of the script; end it with its word alone on a line, "
                  "not indented");
    /* On most clusters sh is bash. */
    struct answer as_bash = answer.fault && text_equal(shell->name, "sh")
                                ? ask_shell(shell_named("bash"), text, extends)
                                : answer;
    bool needs_bash = !as_bash.fault && !as_bash.trouble;
    answer = as_bash.fault ? as_bash : answer;
    if (!answer.fault ||
        list_any(command, &script->commands, command->line < answer.line && changes_grammar(command)))
        return 0;

    int last = count_lines(text);
    bool is_open = script->open_line && answer.line >= last;
    int line = is_open ? script->open_line : (int)larger_of(smaller_of(answer.line, last), 1);
    say_fault(check, !needs_bash && !is_assumed, line, "shell-syntax",
              text_format("%s stops at this: \"%.*s\"; %s", shell->name, MAX_QUOTED_LENGTH, answer.fault,
                          needs_bash ? "bash would take it, so name bash as the script's shell"
                          : is_open  ? "close what begins on this line"
                                     : "correct this line, or what it was meant to close"));
    return needs_bash ? 0 : line;
}

struct shell_script check_body(struct script_check *check, struct script_start start)
{
    struct strings shebang = shebang_of(check);
    const struct shell *shell =
        shell_named(start.shell ? path_base(start.shell) : text_or(check_interpreter(check), "sh"));
    if (!shell)
        return (struct shell_script){0};
    const char *fault = !start.shell && shebang.count ? shebang_fault(&shebang, shell) : NULL;
    if (fault)
        say_fault(check, !start.is_assumed, 1, "bad-shebang",
                  text_format("the script would not start: %s", fault));

    struct shell_script script = shell_read(check_clean_text(check));
    int end = shell->arguments ? check_syntax(check, shell, &script, start.is_assumed) : 0;
    while (end && script.commands.count && script.commands.items[script.commands.count - 1].line >= end)
        script.commands.count--;
    check_modules(check, &script);
    /* The reader knows the commands of csh, but not its conditions. */
    list_each(command, &script.commands)
        if (!shell->arguments && command->context)
            command->context |= SHELL_GUARDED;
    return script;
}
