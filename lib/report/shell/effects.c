/* What a script's commands do to variables and names, and which programs they start. */
#include <string.h>

#include "base/files.h"
#include "base/list_search.h"
#include "report/shell/script.h"

enum { MAX_CALL_DEPTH = 4 };

/* ---- Variables ---- */

/* Of NAME=VALUE. Any other word that begins with a name gives it an unknown value. */
static void add_change(struct shell_changes *changes, const struct shell_command *command, const char *word,
                       bool is_exported)
{
    size_t length = shell_name_length(word);
    const char *value = word[length] == '=' ? word + length + 1 : SHELL_UNKNOWN;
    if (length)
        list_add(changes, (struct shell_change){text_slice(word, length), value, is_exported, command});
}

static void add_removal(struct shell_changes *changes, const struct shell_command *command, const char *word)
{
    list_add(changes,
             (struct shell_change){.name = shell_is_literal(word) ? word : NULL, .command = command});
}

struct shell_changes shell_changes_of(const struct shell_script *script)
{
    struct shell_changes changes = {0};
    list_each(command, &script->commands) {
        const char *name = shell_name_of(command);
        const struct shell_words *words = &command->words;
        if (words->count == 0 || strings_contain(&script->functions, name))
            list_each(assignment, &command->assignments)
                add_change(&changes, command, assignment->text, false);
        bool removes = text_is_among(name, "unset unsetenv");
        bool sets = text_is_among(name, "export declare typeset local readonly let read for setenv");
        bool is_exported = text_equal(name, "export");
        for (size_t index = 1; (removes || sets) && index < words->count; index++) {
            const char *word = words->items[index].text;
            if (*word == '-')
                is_exported = text_equal(word, "-x");
            else if (removes)
                add_removal(&changes, command, word);
            else
                add_change(&changes, command, word, is_exported);
        }
    }
    return changes;
}

/* ---- Programs ---- */

/* Those that start the program named after their own words, in the same job and with the same variables. */
static const struct wrapper {
    const char *name;
    const char *flags, *valued_options; /* any other option may mean that it does something else */
    size_t operands;
} wrappers[] = {
    {"command", "-p", ""},
    {"env", "", "-u"},
    {"exec", "", "-a"},
    {"nice", "", "-n"},
    {"nohup", "", ""},
    {"stdbuf", "-o0 -e0 -i0 -oL -eL", "-i -o -e"},
    {"time", "-a -p -v --verbose", "-f -o"},
    {"timeout", "--foreground --preserve-status", "-k -s", 1},
};

/* Gives the index of the program's name, which may be past the end. */
static size_t skip_wrapper(const struct wrapper *wrapper, const struct shell_command *command, size_t index,
                           struct shell_changes *changes)
{
    const struct shell_words *words = &command->words;
    bool is_env = text_equal(wrapper->name, "env");
    for (index++; index < words->count; index++) {
        const char *word = words->items[index].text;
        if (text_is_among(word, wrapper->valued_options) && ++index < words->count) {
            if (is_env)
                add_removal(changes, command, words->items[index].text);
        } else if (is_env && word[shell_name_length(word)] == '=') {
            add_change(changes, command, word, true);
        } else if (!text_is_among(word, wrapper->flags) && !text_equal(word, "--")) {
            return *word == '-' ? words->count : index + wrapper->operands;
        }
    }
    return index;
}

struct shell_call shell_call_of(const struct shell_command *command)
{
    struct shell_call call = {0};
    const struct shell_words *words = &command->words;
    list_each(assignment, &command->assignments)
        add_change(&call.changes, command, assignment->text, true);
    for (size_t index = 0; index < words->count;) {
        const char *name = words->items[index].text;
        const struct wrapper *wrapper = table_find(row, wrappers, text_equal(row->name, path_base(name)));
        if (!wrapper) {
            call.words = (struct shell_words){words->items + index, words->count - index};
            call.is_external = index > 0 || strchr(name, '/');
            break;
        }
        index = skip_wrapper(wrapper, command, index, &call.changes);
    }
    return call;
}

/* ---- Functions and aliases ---- */

bool shell_defines(const struct shell_script *script, const char *name)
{
    const char *assigned = text_format("%s=", name);
    return strings_contain(&script->functions, name) ||
           list_any(command, &script->commands,
                    text_equal(shell_name_of(command), "alias") &&
                        list_any(word, &command->words,
                                 text_equal(word->text, name) || text_after(word->text, assigned)));
}

bool shell_reaches(const struct shell_script *script, const struct shell_command *command)
{
    for (int depth = 0; command && !(command->context & SHELL_GUARDED) && depth < MAX_CALL_DEPTH; depth++) {
        const char *function = command->function;
        if (!function)
            return true;
        command =
            list_find(caller, &script->commands,
                      text_equal(shell_name_of(caller), function) && !(caller->context & SHELL_GUARDED) &&
                          !text_equal(caller->function, function));
    }
    return false;
}
