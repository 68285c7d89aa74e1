#include "base/fail.h"
#include "cluster/faults.h"
#include "fault/options.h"
#include "report/listings.h"

extern const struct command cmd_mocksched_fault;

static const char *describe_kinds(void)
{
    struct buf text = {0};
    buf_add(&text,
            "The options are those of `add`, which also takes 'KIND OPTIONS' as one word. The kinds:\n\n");
    for (enum fault_kind kind = 0; kind < FAULT_KINDS; kind++)
        buf_format(&text, "  %-20s %s\n", fault_kinds[kind].name, fault_kinds[kind].help);
    return buf_text(&text);
}

static int fault_run(const struct strings *words)
{
    const char *action = words->count ? words->items[0] : NULL;
    struct strings rest = action ? (struct strings){words->items + 1, words->count - 1} : *words;
    const char *option = rest.count == 1 ? rest.items[0] : NULL;

    if (text_equal(option, "--help"))
        command_print_help(stdout, &cmd_mocksched_fault);
    else if (text_equal(action, "add") && option)
        fault_add_from_text(session_open(NULL), option);
    else if (text_equal(action, "add"))
        fault_add(session_open(NULL), &rest);
    else if (text_equal(action, "clear"))
        faults_clear(session_open(NULL), &rest);
    else if (!text_equal(action, "list"))
        die_usage("`fault` is followed by add, list or clear");
    else if (rest.count && !text_equal(option, "--json"))
        die_usage("`fault list` takes only --json");
    else
        listing_of_faults(session_open(NULL), rest.count);
    return 0;
}

const struct command cmd_mocksched_fault = {
    .name = "fault",
    .synopsis = "add KIND [OPTIONS] | list [--json] | clear [ID|KIND...]",
    .summary = "make commands or jobs fail on demand",
    .write_notes = describe_kinds,
    .options = fault_option_rows,
    .run = fault_run,
};
