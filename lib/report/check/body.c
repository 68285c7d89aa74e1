#include "report/check/body.h"

#include <string.h>

#include "base/files.h"
#include "base/list_search.h"
#include "machine/programs.h"
#include "report/shell/parsers.h"

#define BLANKS " \t"

enum { MAX_QUOTED_LENGTH = 120, MAX_LEFTOVERS = 20 };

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
    return programs_interpreter(check->clean_text);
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
    const char *text = text_slice(check->clean_text, script->length);
    bool extends =
        strstr(text, "extglob") || list_any(command, &script->commands, shell_runs(command, ". source"));
    struct shell_answer answer = shell_ask(shell, text, extends);
    if (answer.trouble)
        check_say(check, 1, SEVERITY_NOTE, "syntax-unchecked",
                  "%s was not asked about the syntax, because %s", shell->name, answer.trouble);
    if (!answer.fault && script->document_line)
        say_fault(check, false, script->document_line, "shell-syntax",
                  "this here-document takes in the rest of the script; end it with its word alone on a line, "
                  "not indented");
    /* On most clusters sh is bash. */
    struct shell_answer as_bash = answer.fault && text_equal(shell->name, "sh")
                                      ? shell_ask(shell_named("bash"), text, extends)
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

/* ---- What was left in from a manual ---- */

/* In its name, in an option or in a module's name. Elsewhere it may be text that was meant. */
static bool has_no_break_space(const struct shell_command *command)
{
    return list_any(
        word, &command->words,
        strstr(word->text, NO_BREAK_SPACE) &&
            (word == command->words.items || *word->text == '-' || shell_runs(command, "module ml")));
}

static void check_leftovers(struct script_check *check, const struct shell_script *script)
{
    int said = 0;
    list_each(placeholder, &script->placeholders)
        if (said++ < MAX_LEFTOVERS)
            check_say(check, placeholder->line, SEVERITY_WARNING, "placeholder",
                      "%.*s looks like a manual's placeholder, and the shell takes it for two redirections; "
                      "put your own value in its place",
                      MAX_QUOTED_LENGTH, placeholder->text);
    list_each(command, &script->commands) {
        const char *name = shell_name_of(command);
        if (text_is_among(name, "$ ... [...]") && said++ < MAX_LEFTOVERS)
            check_say(check, command->line, SEVERITY_WARNING, "placeholder",
                      "%s is no command, but looks like a manual's prompt or gap; remove it", name);
        if (has_no_break_space(command) && said++ < MAX_LEFTOVERS)
            check_say(check, command->line, SEVERITY_WARNING, "typography",
                      "this command holds a no-break space, which the shell takes for a letter; type an "
                      "ordinary space in its place");
    }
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

    struct shell_script script = check->script;
    int end = shell->arguments ? check_syntax(check, shell, &script, start.is_assumed) : 0;
    while (end && script.commands.count && script.commands.items[script.commands.count - 1].line >= end)
        script.commands.count--;
    check_leftovers(check, &script);
    check_modules(check, &script);
    /* The reader knows the commands of csh, but not its conditions. */
    list_each(command, &script.commands)
        if (!shell->arguments && command->context)
            command->context |= SHELL_GUARDED;
    return script;
}
