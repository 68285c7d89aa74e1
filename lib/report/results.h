/* The rows of a query, as a table, JSON or CSV. */
#ifndef REPORT_RESULTS_H
#define REPORT_RESULTS_H

#include "base/json.h"
#include "store/view.h"

/* The members of the object for the row that begins at that cell. */
void result_write_json(struct json *json, const struct result *result, size_t first_cell);
void result_print_json(const struct result *result);
void result_print_csv(const struct result *result);
void result_print(const struct result *result);
/* The frame of a report in JSON: {"KEY": [...]}. */
struct json report_open_list(const char *key);
void report_print_list(struct json *json);

#endif
