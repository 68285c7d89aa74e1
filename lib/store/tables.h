/* The tables whose rows are structs, for this folder alone. Each is defined beside its queries. */
#ifndef STORE_TABLES_H
#define STORE_TABLES_H

#include "store/db.h"

/* Any change to a table, or to a struct that is kept as JSON, makes a new format, so that an older program
 * refuses the file. */
enum { STORE_FORMAT = 2 };

extern const struct db_table cluster_table, job_table, step_table, signal_table;
extern const struct db_table payload_table, fault_table, wait_table;
extern const struct db_table tally_table, use_table;
extern const struct db_table site_table, qos_table, user_table, association_table;

/* A database in memory, with no tables. */
struct store *store_open_blank(void);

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
