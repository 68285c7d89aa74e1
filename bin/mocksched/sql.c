#include "base/fail.h"
#include "cluster/session.h"
#include "report/results.h"

struct sql_options {
    bool json, csv;
};

static const struct option_row sql_options[] = {
    {"json", .set = option_set_flag, .offset = offsetof(struct sql_options, json), .help = "print JSON"},
    {"csv", .set = option_set_flag, .offset = offsetof(struct sql_options, csv), .help = "print CSV"},
    {0},
};

static int sql_run(const struct strings *words)
{
    struct sql_options options = {0};
    struct strings queries = {0};
    struct result result = {0};

    options_read(sql_options, words, &options, &queries);
    if (queries.count != 1 || (options.json && options.csv))
        die_usage(queries.count != 1 ? "give one query, in quotes" : "give --json or --csv, not both");
    struct session *session = session_open(NULL);
    session_read(session);
    struct sqlite3 *copy = view_copy(session->store, session->engine->now);
    session_close(session);
    const char *mistake = view_query(copy, queries.items[0], &result);
    if (mistake)
        die_usage("%s", mistake);
    (options.json ? result_print_json : options.csv ? result_print_csv : result_print)(&result);
    return 0;
}

const struct command cmd_mocksched_sql = {
    .name = "sql",
    .synopsis = "[--json|--csv] QUERY",
    .summary = "ask about the jobs in SQL",
    .notes =
        "QUERY is one SELECT, in SQLite's dialect, over the table `jobs`. That has a column for each key of "
        "`mocksched jobs --json`, and `PRAGMA table_info(jobs)` lists them. A query can change nothing, and "
        "sees no saved environment.",
    .options = sql_options,
    .run = sql_run,
};
