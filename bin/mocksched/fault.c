#include "base/fail.h"
#include "base/json.h"
#include "cluster/faults.h"
#include "cluster/options.h"
#include "engine/job/faults.h"
#include "fault/options.h"
#include "report/table.h"

extern const struct command cmd_mocksched_fault;

static int add(const struct strings *words)
{
    return fault_add(session_open(&cmd_mocksched_fault), words) ? 0 : EXIT_USAGE;
}

static void print_json(const struct engine *engine, const struct faults *faults)
{
    struct json json = {0};
    json_open_object(&json, NULL);
    json_open_array(&json, "faults");
    list_each(fault, faults) {
        json_open_object(&json, NULL);
        json_number(&json, "id", fault->id);
        json_text(&json, "kind", fault_kinds[fault->kind].name);
        json_texts(&json, "options", &fault->words);
        json_number(&json, "fired", fault->fired);
        json_bool(&json, "active", fault_is_live(fault, engine->now));
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    json_print(&json);
}

static int list(const struct strings *words)
{
    bool as_json = words->count == 1 && text_equal(words->items[0], "--json");
    if (words->count && !as_json) {
        complain("`fault list` takes only --json");
        return EXIT_USAGE;
    }
    struct session *session = session_open(&cmd_mocksched_fault);
    session_read(session);
    const struct faults *faults = engine_faults(session->engine);
    struct table table = table_create("ID KIND STATE FIRED OPTIONS");
    list_each(fault, faults) {
        table_add(&table, text_of_number(fault->id));
        table_add(&table, fault_kinds[fault->kind].name);
        table_add(&table, fault_is_live(fault, session->engine->now) ? "active" : "spent");
        table_add(&table, text_of_number(fault->fired));
        table_add(&table, report_words(&fault->words));
    }
    if (as_json)
        print_json(session->engine, faults);
    else if (faults->count)
        table_print(&table);
    return 0;
}

static int clear(const struct strings *words)
{
    return faults_clear(session_open(&cmd_mocksched_fault), words) ? 0 : EXIT_USAGE;
}

static const char *describe_kinds(void)
{
    struct buf text = {0};
    buf_add(&text, "The options are those of `add`. The kinds:\n\n");
    for (enum fault_kind kind = 0; kind < FAULT_KINDS; kind++)
        buf_format(&text, "  %-20s %s\n", fault_kinds[kind].name, fault_kinds[kind].help);
    return buf_text(&text);
}

static int fault_run(const struct strings *words)
{
    static const struct {
        const char *name;
        int (*run)(const struct strings *words);
    } actions[] = {{"add", add}, {"list", list}, {"clear", clear}};

    if (words->count == 2 && text_equal(words->items[1], "--help")) {
        command_print_help(stdout, &cmd_mocksched_fault);
        return 0;
    }
    for (size_t i = 0; words->count && i < COUNT_OF(actions); i++)
        if (text_equal(words->items[0], actions[i].name))
            return actions[i].run(&(struct strings){.items = words->items + 1, .count = words->count - 1});
    complain("`fault` is followed by add, list or clear");
    return EXIT_USAGE;
}

const struct command cmd_mocksched_fault = {
    .name = "fault",
    .synopsis = "add KIND [OPTIONS] | list [--json] | clear [ID|KIND...]",
    .summary = "make commands or jobs fail on demand",
    .write_notes = describe_kinds,
    .options = fault_option_rows,
    .run = fault_run,
};
