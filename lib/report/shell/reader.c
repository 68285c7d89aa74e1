/* A descent through the grammar that sh, bash, ksh and zsh share. It judges nothing: where it cannot follow,
 * it stops. The functions that read commands give whether the shell must have left by their end. */
#include <ctype.h>
#include <string.h>

#include "base/list_search.h"
#include "report/shell/script.h"

#define BLANKS " \t"
#define WORD_ENDS BLANKS "\n;&|<>()"

enum { MAX_DEPTH = 100, MAX_WORDS = 200000, MAX_FUNCTIONS = 500 };

struct document {
    const char *end;
    bool strips_tabs;
    int line;
};

struct reader {
    struct shell_script *script;
    const char *at;
    const char *counted; /* `line` is the line of this place */
    int line, depth;
    size_t words;
    bool has_stopped;
    const char *function;
    struct strings leavers; /* the functions that leave the shell */
    struct {
        LIST_OF(struct document);
    } documents; /* that begin after this line */
};

static bool read_list(struct reader *reader);
static bool read_command(struct reader *reader);
static struct shell_word read_word(struct reader *reader);

bool shell_is_literal(const char *word)
{
    return !strchr(word, *SHELL_UNKNOWN);
}

const char *shell_name_of(const struct shell_command *command)
{
    return command->words.count ? command->words.items[0].text : "";
}

bool shell_runs(const struct shell_command *command, const char *names)
{
    return command->words.count && text_is_among(command->words.items[0].text, names);
}

size_t shell_name_length(const char *text)
{
    size_t length = 0;
    while (text[length] == '_' || (length ? isalnum : isalpha)((unsigned char)text[length]))
        length++;
    return length;
}

const char *shell_placeholder_at(const char *text)
{
    if (text[0] != '<' || !isalpha((unsigned char)text[1]))
        return NULL;
    const char *last = text + 1;
    while (isalnum((unsigned char)last[1]) || (last[1] && strchr(" _-./@", last[1])))
        last++;
    /* "<in >out" and "<in 2>errors" are meant. */
    bool is_one = last[1] == '>' && (isalpha((unsigned char)*last) || *last == '/');
    return is_one ? text_slice(text, (size_t)(last + 2 - text)) : NULL;
}

/* ---- Moving through the text ---- */

static int current_line(struct reader *reader)
{
    for (; !reader->has_stopped && reader->counted < reader->at; reader->counted++)
        reader->line += *reader->counted == '\n';
    return reader->line;
}

static void stop(struct reader *reader)
{
    reader->has_stopped = true;
    reader->at = "";
}

static bool take(struct reader *reader, const char *text)
{
    const char *rest = text_after(reader->at, text);
    reader->at = text_or(rest, reader->at);
    return rest != NULL;
}

static bool is_at(const struct reader *reader, const char *letters)
{
    return *reader->at && strchr(letters, *reader->at);
}

/* With a comment, and line ends that a backslash hides. */
static void skip_blanks(struct reader *reader)
{
    do
        reader->at += strspn(reader->at, BLANKS);
    while (take(reader, "\\\n"));
    if (*reader->at == '#')
        reader->at += strcspn(reader->at, "\n");
}

static void skip_document(struct reader *reader, const struct document *document)
{
    size_t end_length = strlen(document->end);
    while (*reader->at) {
        const char *line = reader->at + (document->strips_tabs ? strspn(reader->at, "\t") : 0);
        size_t length = strcspn(line, "\n");
        reader->at = line + length + (line[length] != '\0');
        if (length == end_length && memcmp(line, document->end, length) == 0)
            return;
    }
    if (!reader->script->document_line && shell_is_literal(document->end))
        reader->script->document_line = document->line;
}

static bool take_line_end(struct reader *reader)
{
    skip_blanks(reader);
    if (!take(reader, "\n"))
        return false;
    list_each(document, &reader->documents)
        skip_document(reader, document);
    reader->documents.count = 0;
    return true;
}

static void skip_lines(struct reader *reader)
{
    while (take_line_end(reader))
        continue;
}

static bool sees_keyword(struct reader *reader, const char *keyword)
{
    skip_blanks(reader);
    const char *rest = text_after(reader->at, keyword);
    return rest && strchr(WORD_ENDS, *rest);
}

static bool take_keyword(struct reader *reader, const char *keyword)
{
    return sees_keyword(reader, keyword) && take(reader, keyword);
}

/* Stops unless what began on that line has been closed. */
static void require(struct reader *reader, bool is_closed, int line)
{
    if (is_closed || reader->has_stopped)
        return;
    reader->script->open_line = *reader->at ? 0 : line;
    stop(reader);
}

static void descend(struct reader *reader)
{
    if (++reader->depth > MAX_DEPTH)
        stop(reader);
}

/* Of the commands from that one on. */
static void add_context(struct reader *reader, size_t first, unsigned context)
{
    for (size_t index = first; index < reader->script->commands.count; index++)
        reader->script->commands.items[index].context |= context;
}

/* ---- Words ---- */

struct draft {
    struct buf text;
    struct shell_word word;
};

static void read_piece(struct reader *reader, struct draft *draft, bool is_quoted);

/* After its opening parenthesis. */
static void read_subshell(struct reader *reader)
{
    size_t first = reader->script->commands.count;
    int line = current_line(reader);
    read_list(reader);
    require(reader, take(reader, ")"), line);
    add_context(reader, first, SHELL_UNCERTAIN);
}

static void read_backquotes(struct reader *reader, bool is_quoted)
{
    size_t first = reader->script->commands.count;
    int line = current_line(reader);
    struct buf text = {0};
    for (; *reader->at && *reader->at != '`'; reader->at++) {
        if (*reader->at == '\\' && reader->at[1] && strchr(is_quoted ? "$`\\\"" : "$`\\", reader->at[1]))
            reader->at++;
        buf_add_char(&text, *reader->at);
    }
    require(reader, take(reader, "`"), line);
    if (reader->has_stopped)
        return;
    struct reader inner = *reader;
    struct shell_script outer = *reader->script;
    inner.at = inner.counted = buf_text(&text);
    inner.documents = (__typeof__(inner.documents)){0};
    read_list(&inner);
    reader->words = inner.words;
    outer.commands = reader->script->commands;
    *reader->script = outer;
    add_context(reader, first, SHELL_UNCERTAIN);
}

/* To the `closer` of ${ }, of arithmetic, or of a pattern's group. */
static void skip_nested(struct reader *reader, char opener, char closer)
{
    struct draft ignored = {0};
    int line = current_line(reader), open = 1;
    while (*reader->at && (open += (*reader->at == opener) - (*reader->at == closer)) > 0)
        read_piece(reader, &ignored, false);
    require(reader, open == 0, line);
    reader->at += !reader->has_stopped;
}

/* After the $. */
static void read_expansion(struct reader *reader, struct draft *draft)
{
    const char *start = reader->at, *name = start + (*start == '{');
    size_t length = shell_name_length(name);
    if (draft->text.length == 0 && length && (name == start || name[length] == '}'))
        draft->word.variable = text_slice(name, length);
    draft->word.is_list |= *name == '@' || *name == '*' || (name != start && name[length] == '[');
    if (text_after(start, "((") && take(reader, "("))
        skip_nested(reader, '(', ')');
    else if (take(reader, "("))
        read_subshell(reader);
    else if (take(reader, "{"))
        skip_nested(reader, '\0', '}');
    else if (take(reader, "["))
        skip_nested(reader, '[', ']');
    else
        reader->at += length ? length : 1;
    buf_add(&draft->text, SHELL_UNKNOWN);
}

static void read_single_quotes(struct reader *reader, struct draft *draft, bool has_escapes)
{
    int line = current_line(reader);
    for (; *reader->at && *reader->at != '\''; reader->at++) {
        bool is_escape = has_escapes && *reader->at == '\\' && reader->at[1];
        reader->at += is_escape;
        buf_add_char(&draft->text, *(is_escape ? SHELL_UNKNOWN : reader->at));
    }
    require(reader, take(reader, "'"), line);
}

static void read_double_quotes(struct reader *reader, struct draft *draft)
{
    int line = current_line(reader);
    while (*reader->at && *reader->at != '"')
        read_piece(reader, draft, true);
    require(reader, take(reader, "\""), line);
}

/* One character, or all that it begins. */
static void read_piece(struct reader *reader, struct draft *draft, bool is_quoted)
{
    char letter = *reader->at++;
    descend(reader);
    if (letter == '\\' && *reader->at && (!is_quoted || is_at(reader, "$`\"\\\n"))) {
        if (!take(reader, "\n"))
            buf_add_char(&draft->text, *reader->at++);
    } else if (!is_quoted && (letter == '\'' || (letter == '$' && take(reader, "'")))) {
        read_single_quotes(reader, draft, letter == '$');
    } else if (!is_quoted && (letter == '"' || (letter == '$' && take(reader, "\"")))) {
        read_double_quotes(reader, draft);
    } else if (letter == '$' && (isalnum((unsigned char)*reader->at) || is_at(reader, "_({[@*#?-$!=~^+%"))) {
        read_expansion(reader, draft);
    } else if (letter == '`') {
        read_backquotes(reader, is_quoted);
        buf_add(&draft->text, SHELL_UNKNOWN);
    } else {
        buf_add_char(&draft->text, letter);
    }
    reader->depth--;
}

/* Words and operators up to a closer, as in an array or in [[ ]]. */
static struct shell_words read_loose_words(struct reader *reader, const char *closer)
{
    struct shell_words words = {0};
    int line = current_line(reader);
    descend(reader);
    for (skip_lines(reader); *reader->at && !text_after(reader->at, closer); skip_lines(reader)) {
        if (is_at(reader, WORD_ENDS))
            reader->at++;
        else
            list_add(&words, read_word(reader));
    }
    require(reader, take(reader, closer), line);
    reader->depth--;
    return words;
}

static bool sees_empty_parentheses(const struct reader *reader)
{
    return *reader->at == '(' && reader->at[1 + strspn(reader->at + 1, BLANKS)] == ')';
}

static bool sees_process(const struct reader *reader)
{
    return is_at(reader, "<>") && reader->at[1] == '(';
}

/* The caller has seen that one begins here. */
static struct shell_word read_word(struct reader *reader)
{
    struct draft draft = {0};
    bool has_brace = false;
    if (++reader->words > MAX_WORDS)
        stop(reader);
    while (*reader->at) {
        bool is_array = draft.text.length && draft.text.bytes[draft.text.length - 1] == '=';
        has_brace |= *reader->at == '{';
        if (!is_at(reader, WORD_ENDS)) {
            read_piece(reader, &draft, false);
            continue;
        }
        if (sees_process(reader)) {
            reader->at += strlen("<(");
            read_subshell(reader);
        } else if (is_array && take(reader, "(")) {
            read_loose_words(reader, ")");
        } else if (!(draft.text.length && sees_empty_parentheses(reader)) && take(reader, "(")) {
            skip_nested(reader, '(', ')');
        } else {
            break;
        }
        buf_add(&draft.text, SHELL_UNKNOWN);
    }
    /* {1,2} and {1..3} make several words. */
    const char *brace = has_brace ? strchr(buf_text(&draft.text), '{') : NULL;
    if (brace && (strchr(brace, ',') || strstr(brace, ".."))) {
        draft.word.text =
            text_format("%.*s" SHELL_UNKNOWN, (int)(brace - draft.text.bytes), draft.text.bytes);
        draft.word.is_list = true;
    } else {
        draft.word.text = buf_text(&draft.text);
    }
    return draft.word;
}

static bool sees_word(struct reader *reader)
{
    skip_blanks(reader);
    return *reader->at && (!is_at(reader, WORD_ENDS) || *reader->at == '(' || sees_process(reader));
}

static bool take_redirection(struct reader *reader)
{
    skip_blanks(reader);
    const char *sign = reader->at + (*reader->at == '&' ? 1 : strspn(reader->at, "0123456789"));
    if (*sign == '{' && sign[1 + shell_name_length(sign + 1)] == '}')
        sign = strchr(sign, '}') + 1;
    if (!*sign || !strchr("<>", *sign) || sign[1] == '(')
        return false;
    size_t length = strspn(sign, "<>");
    bool is_document = length == 2 && text_after(sign, "<<");
    const char *placeholder = shell_placeholder_at(sign);
    if (placeholder)
        list_add(&reader->script->placeholders,
                 (struct shell_placeholder){current_line(reader), placeholder});
    reader->at = sign + length;
    struct document document = {.strips_tabs = is_document && take(reader, "-"),
                                .line = current_line(reader)};
    reader->at += is_at(reader, "&|");
    document.end = sees_word(reader) ? read_word(reader).text : NULL;
    if (is_document && document.end)
        list_add(&reader->documents, document);
    return true;
}

/* ---- Commands ---- */

static void add_command(struct reader *reader, struct shell_command command)
{
    command.function = reader->function;
    if (!reader->has_stopped)
        list_add(&reader->script->commands, command);
}

/* For a command that is a keyword's. */
static void add_keyword(struct reader *reader, const char *keyword, struct shell_words words)
{
    list_insert(&words, 0, (struct shell_word){.text = keyword});
    add_command(reader, (struct shell_command){.line = current_line(reader), .words = words});
}

/* Whether one of the commands from that one on compares the value of a variable. */
static bool tests_variables(const struct reader *reader, size_t first)
{
    for (size_t index = first; index < reader->script->commands.count; index++) {
        const struct shell_words *words = &reader->script->commands.items[index].words;
        const char *name = shell_name_of(&reader->script->commands.items[index]);
        if (text_equal(name, SHELL_UNKNOWN) || text_is_among(name, "(( false"))
            return true;
        if (!text_is_among(name, "[ [[ test"))
            continue;
        for (const struct shell_word *word = words->items + 1; word < words->items + words->count; word++)
            if (!shell_is_literal(word->text) && !text_is_among(word[-1].text, "-d -e -f -r -s -w -x"))
                return true;
    }
    return false;
}

/* After its name. */
static void read_function(struct reader *reader, const char *name)
{
    size_t first = reader->script->commands.count;
    const char *outer = reader->function;
    if (sees_empty_parentheses(reader))
        reader->at = strchr(reader->at, ')') + 1;
    list_add(&reader->script->functions, name);
    if (reader->script->functions.count > MAX_FUNCTIONS)
        stop(reader);
    skip_lines(reader);
    reader->function = name;
    bool always_leaves = read_command(reader);
    for (size_t index = first; index < reader->script->commands.count; index++)
        always_leaves &= !shell_runs(&reader->script->commands.items[index], "return");
    if (always_leaves)
        list_add(&reader->leavers, name);
    reader->function = outer;
    add_context(reader, first, SHELL_UNCERTAIN | SHELL_RECURS);
}

static bool is_assignment(const char *text)
{
    size_t length = shell_name_length(text);
    return length && (text[length] == '=' || text_after(text + length, "+="));
}

static bool leaves(const struct reader *reader, const struct shell_command *command)
{
    const char *name = shell_name_of(command);
    const char *operand = command->words.count > 1 ? command->words.items[1].text : NULL;
    return text_equal(name, "exit") || (text_equal(name, "exec") && operand) ||
           (text_equal(name, "eval") && operand && text_after(operand, "exec ")) ||
           strings_contain(&reader->leavers, name);
}

static bool read_simple_command(struct reader *reader)
{
    struct shell_command command = {.line = current_line(reader)};
    for (;;) {
        if (take_redirection(reader))
            continue;
        if (!sees_word(reader))
            break;
        if (command.words.count == 1 && sees_empty_parentheses(reader)) {
            read_function(reader, command.words.items[0].text);
            return false;
        }
        bool is_first = command.words.count == 0;
        command.line = is_first ? current_line(reader) : command.line;
        struct shell_words *list =
            is_first && is_assignment(reader->at) ? &command.assignments : &command.words;
        struct shell_word word = read_word(reader);
        list_add(list, word);
    }
    if (command.words.count || command.assignments.count)
        add_command(reader, command);
    return leaves(reader, &command);
}

static bool read_if(struct reader *reader, int line)
{
    unsigned context = 0;
    bool all_leave = true;
    do {
        size_t first = reader->script->commands.count;
        read_list(reader);
        add_context(reader, first, context);
        context |= SHELL_UNCERTAIN | (tests_variables(reader, first) ? SHELL_GUARDED : 0);
        require(reader, take_keyword(reader, "then"), line);
        first = reader->script->commands.count;
        all_leave &= read_list(reader);
        add_context(reader, first, context);
    } while (take_keyword(reader, "elif"));
    size_t first = reader->script->commands.count;
    all_leave &= take_keyword(reader, "else") && read_list(reader);
    add_context(reader, first, context);
    require(reader, take_keyword(reader, "fi") || take_keyword(reader, "endif"), line);
    return all_leave;
}

static bool read_group(struct reader *reader, int line)
{
    bool has_left = read_list(reader);
    require(reader, take_keyword(reader, "}"), line);
    return has_left;
}

/* After "while", or after the name of a "for", whose other words pass for a command. */
static bool read_loop(struct reader *reader, int line)
{
    size_t first = reader->script->commands.count;
    read_list(reader);
    require(reader, take_keyword(reader, "do"), line);
    read_list(reader);
    require(reader, take_keyword(reader, "done"), line);
    add_context(reader, first, SHELL_UNCERTAIN | SHELL_RECURS);
    return false;
}

static bool read_for(struct reader *reader, int line)
{
    struct shell_words name = {0};
    if (sees_word(reader))
        list_add(&name, read_word(reader));
    add_keyword(reader, "for", name);
    skip_blanks(reader);
    take(reader, ";");
    return read_loop(reader, line);
}

static bool read_case(struct reader *reader, int line)
{
    bool is_guarded = sees_word(reader) && !shell_is_literal(read_word(reader).text);
    bool all_leave = true, takes_all = false;
    size_t first = reader->script->commands.count;
    skip_lines(reader);
    require(reader, take_keyword(reader, "in"), line);
    for (skip_lines(reader); *reader->at && !sees_keyword(reader, "esac"); skip_lines(reader)) {
        struct shell_words patterns = read_loose_words(reader, ")");
        takes_all |= list_any(pattern, &patterns, text_equal(pattern->text, "*"));
        all_leave &= read_list(reader);
        if (!is_at(reader, ";"))
            break;
        reader->at += strspn(reader->at, ";&|");
    }
    require(reader, take_keyword(reader, "esac"), line);
    add_context(reader, first, SHELL_UNCERTAIN | (is_guarded ? SHELL_GUARDED : 0));
    return all_leave && takes_all;
}

static bool read_test(struct reader *reader, int line)
{
    (void)line;
    add_keyword(reader, "[[", read_loose_words(reader, "]]"));
    return false;
}

static bool read_named_function(struct reader *reader, int line)
{
    const char *name = sees_word(reader) ? read_word(reader).text : "";
    (void)line;
    skip_blanks(reader);
    read_function(reader, name);
    return false;
}

/* After "time" or "!". */
static bool read_prefixed(struct reader *reader, int line)
{
    (void)line;
    take_keyword(reader, "-p");
    return read_command(reader);
}

static const struct keyword {
    const char *name;
    bool (*read)(struct reader *reader, int line); /* NULL for one that ends a list */
} keywords[] = {
    {"if", read_if},
    {"{", read_group},
    {"while", read_loop},
    {"until", read_loop},
    {"for", read_for},
    {"select", read_for},
    {"case", read_case},
    {"[[", read_test},
    {"function", read_named_function},
    {"time", read_prefixed},
    {"!", read_prefixed},
    {"then"},
    {"elif"},
    {"else"},
    {"fi"},
    {"endif"},
    {"do"},
    {"done"},
    {"esac"},
    {"}"},
};

static const struct keyword *next_keyword(struct reader *reader)
{
    return table_find(keyword, keywords, sees_keyword(reader, keyword->name));
}

static bool read_command(struct reader *reader)
{
    descend(reader);
    const struct keyword *keyword = next_keyword(reader);
    bool has_left = false;
    if (keyword && keyword->read && take(reader, keyword->name)) {
        has_left = keyword->read(reader, current_line(reader));
    } else if (text_after(reader->at, "((") && take(reader, "(")) {
        skip_nested(reader, '(', ')');
        add_keyword(reader, "((", (struct shell_words){0});
    } else if (take(reader, "(")) {
        read_subshell(reader);
    } else if (!keyword) {
        has_left = read_simple_command(reader);
    }
    while (take_redirection(reader))
        continue;
    reader->depth--;
    return has_left;
}

static bool read_pipeline(struct reader *reader)
{
    size_t first = reader->script->commands.count, length = 1;
    bool has_left = read_command(reader);
    for (; !text_after(reader->at, "||") && (take(reader, "|&") || take(reader, "|")); length++) {
        skip_lines(reader);
        read_command(reader);
    }
    if (length > 1)
        add_context(reader, first, SHELL_UNCERTAIN);
    return has_left && length == 1;
}

/* Pipelines between && and ||, with the & or ; after them. */
static bool read_chain(struct reader *reader)
{
    size_t start = reader->script->commands.count, first = start;
    unsigned context = SHELL_UNCERTAIN;
    bool may_succeed = !read_pipeline(reader), may_fail = may_succeed;
    for (bool is_and; (is_and = take(reader, "&&")) || take(reader, "||");) {
        context |= tests_variables(reader, first) ? SHELL_GUARDED : 0;
        first = reader->script->commands.count;
        skip_lines(reader);
        bool goes_on = !read_pipeline(reader) && (is_and ? may_succeed : may_fail);
        may_succeed = goes_on || (may_succeed && !is_and);
        may_fail = goes_on || (may_fail && is_and);
        add_context(reader, first, context);
    }
    if (take(reader, "&")) {
        add_context(reader, start, SHELL_UNCERTAIN);
        return false;
    }
    reader->at += *reader->at == ';' && !(reader->at[1] && strchr(";&|", reader->at[1]));
    return !may_succeed && !may_fail;
}

static bool ends_list(struct reader *reader)
{
    const struct keyword *keyword = next_keyword(reader);
    return !*reader->at || is_at(reader, ");") || (keyword && !keyword->read);
}

static bool read_list(struct reader *reader)
{
    bool has_left = false;
    size_t reached = 0;
    for (skip_lines(reader); !ends_list(reader); skip_lines(reader)) {
        if (read_chain(reader) && !has_left) {
            has_left = true;
            reached = reader->script->commands.count;
        }
        /* The shell reads a line whole before it runs any of it. */
        if (has_left && reader->depth == 0 && take_line_end(reader))
            break;
    }
    if (has_left)
        reader->script->commands.count = reached;
    return has_left;
}

struct shell_script shell_read(const char *text)
{
    struct shell_script script = {0};
    struct reader reader = {.script = &script, .at = text, .counted = text, .line = 1};
    bool is_cut = read_list(&reader) && !reader.has_stopped && reader.at[-1] == '\n';
    script.length = is_cut ? (size_t)(reader.at - text) : strlen(text);
    return script;
}
