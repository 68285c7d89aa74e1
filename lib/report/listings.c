#include "report/listings.h"

#include <string.h>

#include "base/fail.h"
#include "base/json.h"
#include "cluster/call_log.h"
#include "engine/job/faults.h"
#include "report/results.h"
#include "report/table.h"
#include "site/file.h"

const struct option_row json_option[] = {{"json", .set = option_set_flag, .help = "print JSON"}, {0}};

static void print_calls_as_json(const struct logged_calls *calls)
{
    struct json json = report_open_list("calls");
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
    report_print_list(&json);
}

void listing_of_calls(struct session *session, bool as_json)
{
    struct logged_calls calls = call_log_read(session->home, &session->engine->cluster);
    if (as_json) {
        print_calls_as_json(&calls);
        return;
    }
    struct table table = table_create("TIME USER EXIT FAULT COMMAND");
    list_each(call, &calls) {
        table_add(&table, report_time(call->time));
        table_add(&table, call->user);
        table_add(&table, call->has_ended ? text_format("%d", call->exit_code) : NULL);
        table_add(&table, strings_join(&call->faults, ","));
        table_add(&table, report_words(&call->argv));
    }
    table_print(&table);
}

void listing_of_faults(struct session *session, bool as_json)
{
    session_read(session);
    const struct faults *faults = engine_faults(session->engine);
    struct json json = report_open_list("faults");
    struct table table = table_create("ID KIND STATE FIRED OPTIONS");
    list_each(fault, faults) {
        table_add(&table, text_of_number(fault->id));
        table_add(&table, fault_kinds[fault->kind].name);
        table_add(&table, fault_is_live(fault, session->engine->now) ? "active" : "spent");
        table_add(&table, text_of_number(fault->fired));
        table_add(&table, report_words(&fault->words));
        json_open_object(&json, NULL);
        json_number(&json, "id", fault->id);
        json_text(&json, "kind", fault_kinds[fault->kind].name);
        json_texts(&json, "options", &fault->words);
        json_number(&json, "fired", fault->fired);
        json_bool(&json, "active", fault_is_live(fault, session->engine->now));
        json_close_object(&json);
    }
    if (as_json)
        report_print_list(&json);
    else if (faults->count)
        table_print(&table);
}

void listing_of_sites(bool as_json)
{
    struct json json = report_open_list("sites");
    int width = 0;
    for (const struct builtin_site *builtin = builtin_sites; builtin->name; builtin++)
        width = (int)larger_of(width, (int64_t)strlen(builtin->name));
    if (!as_json)
        printf("%-*s  %-7s %-9s %5s  %s\n", width, "NAME", "DIALECT", "JOBS", "NODES", "SUMMARY");
    for (const struct builtin_site *builtin = builtin_sites; builtin->name; builtin++) {
        const char *error;
        const struct site *site = site_read(builtin->name, NULL, &error);
        if (!site)
            bug("%s", error);
        if (!as_json)
            printf("%-*s  %-7s %-9s %5zu  %s\n", width, builtin->name, site->dialect,
                   site->simulate ? "simulated" : "run", site->nodes.count, site->summary);
        json_open_object(&json, NULL);
        json_text(&json, "name", builtin->name);
        json_text(&json, "dialect", site->dialect);
        json_text(&json, "summary", site->summary);
        json_bool(&json, "simulate", site->simulate);
        json_number(&json, "nodes", (int64_t)site->nodes.count);
        json_open_array(&json, "partitions");
        list_each(partition, &site->partitions)
            json_text(&json, NULL, partition->name);
        json_close_array(&json);
        json_texts(&json, "commands", &site->commands);
        json_close_object(&json);
    }
    if (as_json)
        report_print_list(&json);
}
