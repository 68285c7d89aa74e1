#include "base/fail.h"
#include "base/json.h"
#include "cluster/call_log.h"
#include "cluster/options.h"
#include "cluster/session.h"
#include "report/table.h"

extern const struct command cmd_mocksched_calls;

struct calls_options {
    bool json, clear;
};

static const struct option_row calls_options[] = {
    {"json", .set = option_set_flag, .offset = offsetof(struct calls_options, json), .help = "print JSON"},
    {"clear", .set = option_set_flag, .offset = offsetof(struct calls_options, clear),
     .help = "empty the log instead"},
    {0},
};

static void print_json(const struct logged_calls *calls)
{
    struct json json = {0};
    json_open_object(&json, NULL);
    json_open_array(&json, "calls");
    list_each(call, calls) {
        json_open_object(&json, NULL);
        json_texts(&json, "argv", &call->argv);
        json_number(&json, "time", call->time);
        json_text(&json, "user", call->user);
        json_number_or_null(&json, "exit", call->exit_code, call->has_ended);
        json_text(&json, "fault", call->faults.count ? call->faults.items[call->faults.count - 1] : NULL);
        json_texts(&json, "faults", &call->faults);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    json_print(&json);
}

static void print_table(const struct logged_calls *calls)
{
    struct table table = table_create("TIME USER EXIT FAULT COMMAND");
    list_each(call, calls) {
        table_add(&table, report_time(call->time));
        table_add(&table, call->user);
        table_add(&table, call->has_ended ? text_format("%d", call->exit_code) : NULL);
        table_add(&table, strings_join(&call->faults, ","));
        table_add(&table, report_words(&call->argv));
    }
    table_print(&table);
}

static int calls_run(const struct strings *words)
{
    struct calls_options options = {0};
    if (!options_parse(calls_options, words, OPTIONS_ANYWHERE, &options, NULL))
        return EXIT_USAGE;

    struct session *session = session_open(&cmd_mocksched_calls);
    if (options.clear) {
        call_log_clear(session->home);
        return 0;
    }
    struct logged_calls calls = call_log_read(session->home, &session->engine->cluster);
    (options.json ? print_json : print_table)(&calls);
    return 0;
}

const struct command cmd_mocksched_calls = {
    .name = "calls",
    .synopsis = "[OPTIONS]",
    .summary = "list the scheduler commands that were run",
    .notes =
        "A call that is still running, or was killed, has no exit status. The log keeps the last 4 to 8 MiB.",
    .options = calls_options,
    .run = calls_run,
};
