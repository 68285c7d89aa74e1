#include "slurm/cli/console.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "cluster/session.h"
#include "slurm/release.h"

enum { LONGEST_LINE = 1 << 20 };

bool keyword_matches(const char *word, const char *keyword, size_t shortest)
{
    return strlen(word) >= shortest && text_after_nocase(keyword, word);
}

struct strings words_after(const struct strings *words, size_t count)
{
    struct strings rest = {0};

    for (size_t i = count; i < words->count; i++)
        list_add(&rest, words->items[i]);
    return rest;
}

struct strings names_edit(const struct strings *list, char sign, const char *value)
{
    struct strings given = strings_split(value, ",");
    struct strings result = {0};

    list_each(name, list)
        if (sign && !strings_contain_nocase(&given, *name))
            list_add(&result, *name);
    list_each(name, &given)
        if (sign != '-')
            strings_add_once(&result, *name);
    return result;
}

/* Byte by byte, since the answer to a question may follow on the same descriptor. */
static bool read_line(struct buf *line)
{
    char letter = 0;

    while (read(STDIN_FILENO, &letter, 1) == 1) {
        if (letter == '\n')
            return true;
        if (line->length > LONGEST_LINE)
            return true;
        buf_add_char(line, letter);
    }
    return line->length > 0;
}

/* Quotes keep a word together, and stay in it. */
static struct strings split_line(const char *line)
{
    struct strings words = {0};
    struct buf word = {0};
    char quote = 0;

    for (const char *at = line;; at++) {
        if (!*at || (!quote && isspace((unsigned char)*at))) {
            if (word.length)
                list_add(&words, buf_text(&word));
            word = (struct buf){0};
            if (!*at)
                return words;
            continue;
        }
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        buf_add_char(&word, *at);
    }
}

bool console_run(FILE *out, const struct strings *words, console_verb *run, void *context,
                 const bool *finished)
{
    bool succeeded = !words->count || run(context, words);

    while (!words->count && !*finished) {
        struct buf line = {0};
        fprintf(out, "%s: ", program_name());
        fflush(out);
        bool has_line = read_line(&line);
        if (line.length > LONGEST_LINE)
            return complain("a command is longer than %d bytes", LONGEST_LINE);
        if (!has_line || !isatty(STDIN_FILENO))
            fprintf(out, "%s\n", buf_text(&line));
        if (!has_line)
            break;
        struct strings typed = split_line(buf_text(&line));
        succeeded &= !typed.count || run(context, &typed);
        session_end_any();
    }
    return succeeded;
}

bool console_fail(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    fprintf(diagnostics(), "%s\n", text_vformat(format, args));
    va_end(args);
    return false;
}

bool console_fatal(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    console_fail("%s: fatal: %s", program_name(), text_vformat(format, args));
    va_end(args);
    return false;
}

static const char known_flags[] =
    "Accrue Agent AuditRPCs Backfill BackfillMap BurstBuffer Cgroup ConMgr CPU_Bind CpuFrequency Data "
    "DB_Archive "
    "DB_Assoc DB_Event DB_Job DB_QOS DB_Query DB_Reservation DB_Resource DB_Step DB_TRES DB_Usage DB_WCKey "
    "DBD_Agent Dependency Elasticsearch Energy Federation FrontEnd Gang GLOB_SILENCE Gres Hetjob "
    "Interconnect JAG "
    "JobAccountGather JobComp JobContainer License MPI Net NetRaw Network NetworkRaw NO_CONF_HASH "
    "NodeFeatures "
    "Power PowerSave Priority Profile Protocol Reservation Route Sack Script SelectType Steps Switch Task "
    "TLS "
    "TraceJobs Trigger Triggers WorkQueue";

bool console_check_debug_flags(void)
{
    const char *list = getenv("SLURM_DEBUG_FLAGS");
    struct strings flags = strings_split(list, ",");

    list_each(flag, &flags) {
        if (text_is_among(*flag, known_flags))
            continue;
        complain("Invalid DebugFlag: %s", *flag);
        complain("DebugFlags invalid: %s", list);
        return console_fatal("Unable to process configuration file");
    }
    return true;
}

bool console_print_info(FILE *out, const struct command *command, enum info_request info)
{
    switch (info) {
    case INFO_HELP:
        command_print_help(out, command);
        return true;
    case INFO_USAGE:
        fprintf(out, "Usage: %s %s\n", command->name, command->synopsis);
        return true;
    case INFO_VERSION:
        fprintf(out, "slurm %s\n", slurm_release(NULL)->version);
        return true;
    case INFO_PARSERS:
        fputs("Possible data_parser plugins:\n", diagnostics());
        fprintf(out, "data_parser/%s\n", slurm_release(NULL)->parser);
        return true;
    default:
        return false;
    }
}

bool console_parse(FILE *out, const struct command *command, const struct strings *words, void *target,
                   struct strings *operands, int *status)
{
    struct arguments arguments = options_scan(command->options, words, OPTIONS_ANYWHERE);
    enum info_request info = INFO_NONE;

    *status = 1;
    if (!console_check_debug_flags())
        return false;
    for (const struct option_row *row = command->options; row->name || row->letter; row++) {
        const char *value = row->env ? getenv(row->env) : NULL;
        if (value && *value && (row->value || !strchr("fF0", *value)))
            option_apply(&(struct option_use){row, row->value ? value : NULL}, target);
    }
    if (!options_parse(command->options, words, OPTIONS_ANYWHERE, target, operands))
        return console_fail("Try \"%s --help\" for more information", command->name);
    list_each(use, &arguments.options)
        if (!use->row->set && use->row->tag && info != INFO_HELP)
            info = (enum info_request)use->row->tag;
    *status = 0;
    return !console_print_info(out, command, info);
}
