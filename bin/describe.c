/* A build-time program, not part of the executable: it writes the manual pages and the
 * option tables of docs/options.md from every `struct command`. */
#include <ctype.h>
#include <string.h>

#include "base/fail.h"
#include "base/files.h"
#include "cluster/command.h"

struct commands {
    LIST_OF(const struct command *);
};

struct rows {
    LIST_OF(const struct option_row *);
};

static const struct {
    const char *word, *remark;
} supports[] = {
    [OPTION_SUPPORTED] = {"supported", NULL},
    [OPTION_NO_EFFECT] = {"without effect", "Accepted, but without effect here."},
    [OPTION_REFUSED] = {"refused", "Refused here as unsupported."},
};

/* Those that users are shown: of one dialect, or for NULL of any. */
static struct commands visible(const struct command *const *table, const struct dialect *dialect)
{
    struct commands commands = {0};
    for (; *table; table++)
        if (!(*table)->hidden && (!dialect || (*table)->dialect == dialect))
            list_add(&commands, *table);
    return commands;
}

static bool has_single_dashes(const struct command *command)
{
    return command->dialect && command->dialect->single_dash_options;
}

/* A row without help is another spelling of one that has it, or only serves to reject a sibling command's
 * option, which gives NULL. */
static const char *meaning_of(const struct option_row *row, const struct command *command)
{
    if (row->help)
        return row->help;
    const struct option_row *original = NULL;
    for (const struct option_row *other = command_options(command); other->name || other->letter; other++) {
        bool is_alike = other->set == row->set && other->offset == row->offset && other->tag == row->tag &&
                        other->support == row->support && (row->set || row->tag);
        if (other->help && is_alike && (!original || other < row))
            original = other;
    }
    if (!original)
        return NULL;
    if (!original->name)
        return text_format("the same as -%c", original->letter);
    return text_format("the same as %s", command_long_option(command, original));
}

static struct rows rows_of(const struct command *command)
{
    struct rows rows = {0};
    for (const struct option_row *row = command_options(command); row && (row->name || row->letter); row++)
        if (meaning_of(row, command))
            list_add(&rows, row);
    return rows;
}

/* Without a capital or a full stop, as a NAME section has it. */
static const char *summary_of(const struct command *command)
{
    char *summary =
        text_slice(command->summary, strlen(command->summary) - text_ends_with(command->summary, "."));
    summary[0] = (char)tolower((unsigned char)summary[0]);
    return summary;
}

/* ---- Manual pages ---- */

static const char *roff(const char *text)
{
    static const char *const escapes[][2] = {{"\\", "\\e"},   {"-", "\\-"},   {"'", "\\(aq"}, {"`", "\\(ga"},
                                             {"\"", "\\(dq"}, {"~", "\\(ti"}, {"^", "\\(ha"}};
    for (size_t index = 0; index < COUNT_OF(escapes); index++)
        text = text_replace(text, escapes[index][0], escapes[index][1]);
    return text[0] == '.' ? text_format("\\&%s", text) : text;
}

/* Long runs without a space, such as lists of choices, may be broken after a bar or a comma. */
static const char *roff_breakable(const char *text)
{
    return text_replace(text_replace(roff(text), "|", "|\\:"), ",", ",\\:");
}

static void add_head(struct buf *page, const char *name, const char *summary)
{
    buf_format(page, ".TH %s 1 \"\" \"mocksched %s\" \"mocksched manual\"\n.nh\n.ad l\n",
               roff(text_upper(name)), MOCKSCHED_VERSION);
    buf_format(page, ".SH NAME\n%s \\- %s\n", roff(name), roff(summary));
}

/* A blank line parts paragraphs, and an indented line is a term, two spaces and its meaning. */
static void add_notes(struct buf *page, const char *notes)
{
    struct strings lines = strings_fields(text_trim(notes), '\n');
    buf_add(page, ".PP\n");
    list_each(line, &lines) {
        const char *text = text_trim(*line), *gap = **line == ' ' ? strstr(text, "  ") : NULL;
        if (gap)
            buf_format(page, ".TP\n.B %s\n%s\n", roff(text_slice(text, (size_t)(gap - text))),
                       roff(text_trim(gap)));
        else
            buf_format(page, "%s\n", text_empty(text) ? ".PP" : roff(text));
    }
}

static void add_options(struct buf *page, const struct command *command)
{
    struct rows rows = rows_of(command);
    if (rows.count > 0)
        buf_add(page, ".SH OPTIONS\n");
    list_each(each, &rows) {
        const struct option_row *row = *each;
        buf_format(page, ".TP\n\\fB%s\\fR\n%s\n",
                   roff_breakable(option_synopsis(row, has_single_dashes(command))),
                   roff(meaning_of(row, command)));
        if (supports[row->support].remark)
            buf_format(page, ".br\n%s\n", supports[row->support].remark);
        if (row->env)
            buf_format(page, ".br\nEnvironment: %s\n", roff(text_replace(row->env, " ", ", ")));
    }
}

static const char *command_page(const struct command *command)
{
    struct buf page = {0};
    add_head(&page, text_format("mocksched-%s", command->name), summary_of(command));
    buf_format(&page, ".SH SYNOPSIS\n\\fB%s\\fR %s\n", roff(command_title(command)),
               roff_breakable(text_or(command->synopsis, "")));
    buf_format(&page, ".SH DESCRIPTION\nUse \\fB%s\\fR to %s.\n", roff(command_title(command)),
               roff(summary_of(command)));
    if (command->dialect)
        buf_format(&page, "This is \\fBmocksched\\fR standing in for %s. No real cluster is involved.\n",
                   command->dialect->title);
    if (command_named(site_commands, command->name) == command)
        buf_add(&page, "Only a cluster whose site lists it in MockCommands has this command.\n");
    if (command_notes(command))
        add_notes(&page, command_notes(command));
    add_options(&page, command);
    buf_add(&page, ".SH SEE ALSO\n.BR mocksched (1)\n");
    return buf_text(&page);
}

static void save_page(const char *folder, const char *name, const char *text)
{
    const char *path = text_format("%s/%s.1", folder, name);
    if (!file_write(path, text, 0644))
        die_errno("cannot write %s", path);
}

/* Writes the commands' pages, and lists them in the overview. */
static void add_group(struct buf *overview, const char *folder, const char *title, struct commands commands)
{
    buf_format(overview, ".SS %s\n", title);
    list_each(command, &commands) {
        buf_format(overview, ".TP\n.B %s\n%s\n", roff(command_title(*command)), roff(summary_of(*command)));
        save_page(folder, text_format("mocksched-%s", (*command)->name), command_page(*command));
    }
}

/* `prose` is a file of roff with the line @COMMANDS@. */
static void write_manual(const char *prose, const char *folder)
{
    struct buf page = {0}, text = {0}, list = {0};
    if (!file_read(prose, SIZE_MAX / 2, &text))
        die_errno("cannot read %s", prose);
    add_group(&list, folder, "Clusters, time, faults and reports", visible(mocksched_commands, NULL));
    for (const struct dialect *const *dialect = dialects; *dialect; dialect++)
        add_group(&list, folder, (*dialect)->title, visible(scheduler_commands, *dialect));
    add_group(&list, folder, "Commands that some sites add", visible(site_commands, NULL));
    add_head(&page, "mocksched", "a Slurm or Grid Engine cluster on one machine");
    buf_add(&page, text_replace(buf_text(&text), "@COMMANDS@\n", buf_text(&list)));
    save_page(folder, "mocksched", buf_text(&page));
}

/* ---- The tables of docs/options.md ---- */

static const char *markdown(const char *text)
{
    struct buf escaped = {0};
    for (; *text; text++) {
        if (strchr("\\|<*$", *text))
            buf_add_char(&escaped, '\\');
        buf_add_char(&escaped, *text);
    }
    return buf_text(&escaped);
}

static void print_totals(struct commands commands)
{
    puts("| Command | Supported | Without effect | Refused |\n|---|--:|--:|--:|");
    list_each(command, &commands) {
        int counts[COUNT_OF(supports)] = {0};
        struct rows rows = rows_of(*command);
        list_each(row, &rows)
            counts[(*row)->support]++;
        printf("| [%s](#%s) | %d | %d | %d |\n", (*command)->name, (*command)->name, counts[OPTION_SUPPORTED],
               counts[OPTION_NO_EFFECT], counts[OPTION_REFUSED]);
    }
}

static void print_option_table(const struct command *command)
{
    struct rows rows = rows_of(command);
    printf("\n### %s\n\n| Option | Here | Meaning |\n|---|---|---|\n", command->name);
    list_each(row, &rows) {
        const char *synopsis = option_synopsis(*row, has_single_dashes(command));
        printf("| `%s` | %s | %s |\n", text_replace(synopsis, "|", "\\|"), supports[(*row)->support].word,
               markdown(meaning_of(*row, command)));
    }
}

static void print_option_tables(void)
{
    for (const struct dialect *const *dialect = dialects; *dialect; dialect++) {
        struct commands commands = visible(scheduler_commands, *dialect);
        printf("\n## %s options\n\n", (*dialect)->title);
        print_totals(commands);
        list_each(command, &commands)
            print_option_table(*command);
    }
}

int main(int argc, char **argv)
{
    program_set_name("describe");
    if (argc == 4 && text_equal(argv[1], "manual"))
        write_manual(argv[2], argv[3]);
    else if (argc == 2 && text_equal(argv[1], "options"))
        print_option_tables();
    else
        die("usage: describe manual PROSE FOLDER | options");
    if (fflush(stdout) != 0)
        die_errno("cannot write the output");
    return 0;
}
