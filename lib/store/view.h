/* The documented view `jobs`, and users' queries of it. Any SQLite program must be able to read it, so what
 * only a dialect can say is put in the job's row whenever that is saved. */
#ifndef STORE_VIEW_H
#define STORE_VIEW_H

#include "store/job.h"
#include "store/store.h"

struct job_words {
    const char *label, *state, *reason;
    const char *output_path, *error_path;
};
typedef struct job_words job_describer(void *context, const struct job *job, bool with_paths);

void view_create(struct store *store);
/* Jobs that are saved with no describer have no words. */
void view_set_describer(struct store *store, job_describer *describe, void *context);
/* Gives every job its words anew. */
void view_describe_all(struct store *store);

enum cell_kind { CELL_NULL, CELL_INTEGER, CELL_BOOLEAN, CELL_REAL, CELL_TEXT, CELL_LIST };

struct cell {
    enum cell_kind kind;
    const char *text; /* of any kind but CELL_NULL; a list's is JSON, and a blob's is hexadecimal */
    int64_t integer;
    double real;
    struct strings list;
};

struct result {
    struct strings columns;
    struct {
        LIST_OF(struct cell);
    } cells; /* row by row */
};

/* One job's row, as it is at `now`. */
struct result view_row(struct store *store, int64_t key, int64_t now);

/* A database in memory that has the view's rows and nothing else. So a query can reach no environment, file
 * or lock of the cluster, whatever it says and however long it takes. */
struct sqlite3 *view_copy(struct store *store, int64_t now);
/* Runs one SELECT there, and closes it. Returns what was wrong, or NULL. */
const char *view_query(struct sqlite3 *copy, const char *sql, struct result *result);

#endif
