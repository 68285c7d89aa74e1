#include "site/expression.h"

#include <math.h>
#include <sqlite3.h>
#include <string.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "base/pool.h"

enum { MAX_STEPS = 100000, MAX_LENGTH = 4096, MAX_VALUE_LENGTH = 1 << 16, MAX_PATTERN_LENGTH = 1024 };

struct variable {
    const char *name;
    size_t offset;
    bool is_text;
};

#define TEXT_VARIABLE(name) #name, offsetof(struct facts, name), true
#define REAL_VARIABLE(name) #name, offsetof(struct facts, name), false
static const struct variable variables[] = {
    {TEXT_VARIABLE(user)},        {TEXT_VARIABLE(account)},
    {TEXT_VARIABLE(qos)},         {TEXT_VARIABLE(partition)},
    {TEXT_VARIABLE(name)},        {TEXT_VARIABLE(features)},
    {TEXT_VARIABLE(modules)},     {REAL_VARIABLE(nodes)},
    {REAL_VARIABLE(max_nodes)},   {REAL_VARIABLE(tasks)},
    {REAL_VARIABLE(cpus)},        {REAL_VARIABLE(gpus)},
    {REAL_VARIABLE(memory)},      {REAL_VARIABLE(billing)},
    {REAL_VARIABLE(minutes)},     {REAL_VARIABLE(array_tasks)},
    {REAL_VARIABLE(has_memory)},  {REAL_VARIABLE(exclusive)},
    {REAL_VARIABLE(interactive)}, {REAL_VARIABLE(has_nodes)},
    {REAL_VARIABLE(has_cpus)},    {REAL_VARIABLE(threads_per_core)},
};

/* None of them reads a clock, a file or chance. */
static const char functions[] =
    "abs ceil coalesce floor glob iif instr length like lower max min nullif round replace substr trim upper";

struct compiled {
    const char *expression;
    sqlite3_stmt *statement;
};

/* An empty database in memory, and what was compiled in it, for the life of the process. */
static struct {
    sqlite3 *database;
    struct pool *pool;
    LIST_OF(struct compiled);
    int steps;
} cache;

static int authorize(void *context, int action, const char *table, const char *name, const char *schema,
                     const char *view)
{
    (void)context, (void)table, (void)schema, (void)view;
    bool is_allowed = action == SQLITE_FUNCTION ? text_is_among(name, functions) : action == SQLITE_SELECT;
    return is_allowed ? SQLITE_OK : SQLITE_DENY;
}

static int count_step(void *context)
{
    (void)context;
    return ++cache.steps > MAX_STEPS;
}

/* SQLite has these only from 3.35, and then only if it was built with them. */
static struct rounding {
    const char *name;
    double (*round)(double number);
} roundings[] = {{"ceil", ceil}, {"floor", floor}};

static void apply_rounding(sqlite3_context *context, int count, sqlite3_value **values)
{
    const struct rounding *rounding = sqlite3_user_data(context);
    int type = sqlite3_value_numeric_type(values[0]);
    (void)count;
    if (type == SQLITE_INTEGER)
        sqlite3_result_value(context, values[0]);
    else if (type == SQLITE_FLOAT)
        sqlite3_result_double(context, rounding->round(sqlite3_value_double(values[0])));
}

static sqlite3 *database(void)
{
    if (cache.database)
        return cache.database;
    if (sqlite3_open_v2(":memory:", &cache.database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) !=
        SQLITE_OK)
        die("cannot set up the site's expressions: %s", sqlite3_errmsg(cache.database));
    sqlite3_db_config(cache.database, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_limit(cache.database, SQLITE_LIMIT_LENGTH, MAX_VALUE_LENGTH);
    sqlite3_limit(cache.database, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, MAX_PATTERN_LENGTH);
    for (size_t index = 0; index < COUNT_OF(roundings); index++)
        sqlite3_create_function(cache.database, roundings[index].name, 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                &roundings[index], apply_rounding, NULL, NULL);
    sqlite3_set_authorizer(cache.database, authorize, NULL);
    sqlite3_progress_handler(cache.database, 1, count_step, NULL);
    cache.pool = pool_create();
    return cache.database;
}

/* Parameter N is the Nth variable. Those that cannot be meant are left out, which makes compiling quicker. */
static const char *query_for(const char *expression)
{
    struct buf query = {0};

    buf_format(&query, "SELECT (%s\n) FROM (SELECT 0", expression);
    for (size_t index = 0; index < COUNT_OF(variables); index++)
        if (strcasestr(expression, variables[index].name))
            buf_format(&query, ", ?%zu AS \"%s\"", index + 1, variables[index].name);
    buf_add_char(&query, ')');
    return buf_text(&query);
}

static const char *last_error(void)
{
    const char *message = sqlite3_errmsg(cache.database);
    const char *unknown = text_after(message, "no such column: ");

    if (unknown)
        return text_format("unknown variable %s", unknown);
    return sqlite3_errcode(cache.database) == SQLITE_INTERRUPT ? "it takes too many steps"
                                                               : text_copy(message);
}

static const char *compile(const char *expression, sqlite3_stmt **statement)
{
    const struct compiled *known = list_find(each, &cache, text_equal(each->expression, expression));
    const char *rest;

    if (known) {
        *statement = known->statement;
        return NULL;
    }
    if (sqlite3_prepare_v2(database(), query_for(expression), -1, statement, &rest) != SQLITE_OK)
        return last_error();
    if (*rest || sqlite3_column_count(*statement) != 1) {
        sqlite3_finalize(*statement);
        return "it is not one expression";
    }
    struct pool *callers = pool_use(cache.pool);
    list_add(&cache, (struct compiled){text_copy(expression), *statement});
    pool_use(callers);
    return NULL;
}

/* Leaves the value in the statement's only column. */
static const char *evaluate(const char *expression, const struct facts *facts, sqlite3_stmt **statement)
{
    cache.steps = 0;
    const char *error = compile(expression, statement);
    if (error)
        return error;
    sqlite3_reset(*statement);
    int count = sqlite3_bind_parameter_count(*statement);
    for (int index = 0; index < count && index < (int)COUNT_OF(variables); index++) {
        const void *member = (const char *)facts + variables[index].offset;
        if (!variables[index].is_text) {
            sqlite3_bind_double(*statement, index + 1, *(const double *)member);
            continue;
        }
        /* What a job brings is cut to fit, since SQLite would take a longer text for NULL. */
        const char *text = text_or(*(const char *const *)member, "");
        sqlite3_bind_text(*statement, index + 1, text, (int)strnlen(text, MAX_VALUE_LENGTH / 2),
                          SQLITE_STATIC);
    }
    return sqlite3_step(*statement) == SQLITE_ROW ? NULL : last_error();
}

static const char *describe(const char *expression, const char *error)
{
    return error ? text_format("bad expression \"%s\": %s", expression, error) : NULL;
}

/* Nested queries can cost exponential time to compile, where no steps are counted. With their keywords
 * misspelt, only an expression that has those words inside its strings alone still compiles. */
static bool has_subquery(const char *expression)
{
    const char *lower = text_lower(expression);
    const char *misspelt = text_replace(text_replace(lower, "select", "xelect"), "values", "xalues");
    sqlite3_stmt *statement;
    return !text_equal(lower, misspelt) && compile(misspelt, &statement);
}

const char *expression_check(const char *expression)
{
    sqlite3_stmt *statement;
    if (strlen(expression) > MAX_LENGTH)
        return text_format("an expression can be at most %d bytes long", MAX_LENGTH);
    if (has_subquery(expression))
        return describe(expression, "it must be one plain expression, without SELECT or VALUES");
    return describe(expression, evaluate(expression, &(struct facts){0}, &statement));
}

static sqlite3_stmt *value_of(const char *expression, const struct facts *facts)
{
    sqlite3_stmt *statement = NULL;
    const char *error = describe(expression, evaluate(expression, facts, &statement));

    if (error)
        die("the site file has a %s", error);
    return statement;
}

double expression_number(const char *expression, const struct facts *facts)
{
    return sqlite3_column_double(value_of(expression, facts), 0);
}

bool expression_holds(const char *expression, const struct facts *facts)
{
    return expression_number(expression, facts) != 0;
}

static const char *expression_text(const char *expression, const struct facts *facts)
{
    sqlite3_stmt *statement = value_of(expression, facts);

    if (sqlite3_column_type(statement, 0) == SQLITE_FLOAT)
        return text_format("%.15g", sqlite3_column_double(statement, 0));
    return text_copy(text_or((const char *)sqlite3_column_text(statement, 0), ""));
}

static bool differs(const struct variable *variable, const struct facts *one, const struct facts *other)
{
    const void *first = (const char *)one + variable->offset,
               *second = (const char *)other + variable->offset;

    if (!variable->is_text)
        return *(const double *)first != *(const double *)second;
    return !text_equal(text_or(*(const char *const *)first, ""), text_or(*(const char *const *)second, ""));
}

bool expression_sees_change(const char *expression, const struct facts *one, const struct facts *other)
{
    struct strings pieces = strings_fields(text_or(expression, ""), '\'');

    /* Every second piece is a text in quotes. */
    for (size_t index = 0; index < pieces.count; index += 2) {
        struct strings words = strings_split(pieces.items[index], " \t\r\n()[]`\",+-*/%<>=!|&~");
        if (table_find(variable, variables,
                       strings_contain_nocase(&words, variable->name) && differs(variable, one, other)))
            return true;
    }
    return false;
}

/* Text and expressions by turns, starting with text. An even count means that a brace is not closed. */
static struct strings template_pieces(const char *template)
{
    struct strings pieces = {0};

    for (;; template ++) {
        size_t length = strcspn(template, pieces.count % 2 ? "}" : "{");
        list_add(&pieces, text_slice(template, length));
        template += length;
        if (!*template)
            return pieces;
    }
}

const char *template_check(const char *template)
{
    struct strings pieces = template_pieces(template);
    const char *error = pieces.count % 2 ? NULL : text_format("'%s' lacks a closing brace", template);

    for (size_t index = 1; !error && index < pieces.count; index += 2)
        error = expression_check(pieces.items[index]);
    return error;
}

bool template_sees_change(const char *template, const struct facts *one, const struct facts *other)
{
    struct strings pieces = template_pieces(template);

    for (size_t index = 1; index < pieces.count; index += 2)
        if (expression_sees_change(pieces.items[index], one, other))
            return true;
    return false;
}

const char *template_fill(const char *template, const struct facts *facts)
{
    struct strings pieces = template_pieces(template);
    struct buf out = {0};

    for (size_t index = 0; index < pieces.count; index++)
        buf_add(&out, index % 2 ? expression_text(pieces.items[index], facts) : pieces.items[index]);
    return buf_text(&out);
}
