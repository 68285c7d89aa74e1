/* Between a row of the job table and struct job, for this folder alone. */
#ifndef STORE_JOB_ROWS_H
#define STORE_JOB_ROWS_H

#include "store/tables.h"

/* A statement with all the columns is slow to prepare, so there is only one: store_load_job()'s. */
#define SELECT_JOB "SELECT key FROM job "
#define ACTIVE "ended=9223372036854775807"

struct job *job_from_row(struct store *store, sqlite3_stmt *row);
/* NULL if there is no row. */
struct job *job_from_first_row(struct store *store, sqlite3_stmt *rows);
struct jobs jobs_from_rows(struct store *store, sqlite3_stmt *rows);
/* Inserts it under the key that it has. */
void store_restore_job(struct store *store, const struct job *job);

#endif
