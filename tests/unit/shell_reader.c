/* Random scripts that bash takes. The reader must find each `mark` that is a command, on its line, and no
 * other. */
#include <string.h>

#include "base/list_search.h"
#include "base/random.h"
#include "report/shell/parsers.h"
#include "report/shell/script.h"
#include "unit.h"

enum { MAX_DEPTH = 4, TURNS = 1000, TURNS_WITH_BASH = 40, MANGLINGS = 20 };

/* In each form, % stands for further commands. */
static const char *const forms[] = {
    "%; %",
    "%\n\n%",
    "% # mark 'it\n%",
    "{ %; } &&\n  { %; } || true",
    "{ %; } | ( % ) 2>&1 |& cat",
    "if %; then %; elif %\nthen %; else %; fi",
    "while %; do %; done <in",
    "for mark in mark 1; do\n%\ndone",
    "for ((i = 0; i < 2; i++)); do %; done",
    "case $1 in\n(mark | 1) % ;;\n*) % ;&\nesac",
    "f() { %; }",
    "function g {\n%\n}",
    "x=$( % ) true",
    "echo \"a ${b:-$( % )} mark\"",
    "diff <( % ) >( % )",
    "true; time { %; }",
    "for i; do %; done",
    "for i do %; done",
    "until %\ndo %\ndone & %",
    "a[$i + 1]=2 b[0]+=3; %",
    "select i in a; do %; done",
    "g ()\n( % )",
    "[[ $a =~ ^(a|b)[[:digit:]]+$ ]]; %",
    "echo \"${a//\\\"/'}'}\" \"$(echo \")\")\"; %",
    "cat <<<a <<A <<B\nA\nmark\nB\n%",
    "cat <<END\nmark ' (\nEND\n%",
    "cat <<-'END' >out\n\tmark $(\n\tEND\n%",
    "echo 'a\nmark' \"b\nmark\" $'\\'\nmark' \\\n  mark; %",
    "a=(mark\n  'b)' c); %",
    "[[ $a < mark && ( b || $# -gt 1 ) ]] && (( a <<= 2 )); %",
    "echo $((1 << 2)) ${#a[@]} a#b {1..2}; %",
};

struct writer {
    uint64_t *seed;
    struct buf text;
    int line;
    struct strings marks; /* their lines */
};

static size_t below(uint64_t *seed, size_t count)
{
    return (size_t)random_between(seed, 0, (int64_t)count - 1);
}

// NOLINTNEXTLINE(misc-no-recursion): down to MAX_DEPTH
static void write_commands(struct writer *writer, int depth)
{
    static const char *const marks[] = {"mark", "A=1 mark a", "'ma'rk \"a b\" >out", "2>&1 m\\ark",
                                        "x=`mark`"};
    if (depth == MAX_DEPTH || below(writer->seed, 4) == 0) {
        buf_add(&writer->text, marks[below(writer->seed, COUNT_OF(marks))]);
        list_add(&writer->marks, text_of_number(writer->line));
        return;
    }
    for (const char *at = forms[below(writer->seed, COUNT_OF(forms))]; *at; at++) {
        writer->line += *at == '\n';
        if (*at == '%')
            write_commands(writer, depth + 1);
        else
            buf_add_char(&writer->text, *at);
    }
}

static void check_marks(const char *text, const struct strings *marks)
{
    struct shell_script script = shell_read(text);
    struct strings found = {0};
    list_each(command, &script.commands)
        if (shell_runs(command, "mark"))
            list_add(&found, text_of_number(command->line));
    CHECK(text_equal(strings_join(&found, " "), strings_join(marks, " ")), "found %s, not %s, in\n%s",
          strings_join(&found, " "), strings_join(marks, " "), text);
    CHECK(!script.open_line && !script.document_line && script.length == strlen(text), "%s", text);
}

/* Whatever becomes of the text, the reader ends, and tells of no place outside it. */
static void check_mangled(uint64_t *seed, const char *whole, int lines)
{
    static const char *const pieces[] = {"'",  "\"", "`", "\\", "(",       ")",    "${", "}",
                                         "<<", ";",  "&", "|",  "; exit;", " fi ", "<a>"};
    size_t cut = below(seed, strlen(whole));
    const char *text = text_format("%s%s%s", text_slice(whole, cut), pieces[below(seed, COUNT_OF(pieces))],
                                   below(seed, 2) ? whole + cut : "");
    struct shell_script script = shell_read(text);
    CHECK(script.length <= strlen(text) && script.open_line <= lines && script.document_line <= lines, "%s",
          text);
    list_each(command, &script.commands) {
        CHECK(command->line >= 1 && command->line <= lines, "%s", text);
        CHECK(shell_call_of(command).words.count <= command->words.count, "%s", text);
    }
    shell_changes_of(&script);
}

int main(void)
{
    uint64_t seed = test_seed();

    for (int turn = 0; turn < TURNS; turn++) {
        struct pool *pool = pool_enter();
        struct writer writer = {&seed, .line = 1};
        write_commands(&writer, 0);
        const char *text = buf_text(&writer.text);
        if (turn < TURNS_WITH_BASH) {
            struct shell_answer answer = shell_ask(shell_named("bash"), text, false);
            CHECK(!answer.fault, "%s in\n%s", answer.fault, text);
        }
        check_marks(text, &writer.marks);
        for (int each = 0; each < MANGLINGS; each++)
            check_mangled(&seed, text, writer.line);
        pool_leave(pool);
    }
    return 0;
}
