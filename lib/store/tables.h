/* The tables whose rows are structs, for schema.c and the migration. Each is defined beside its queries. */
#ifndef STORE_TABLES_H
#define STORE_TABLES_H

#include "store/db.h"

extern const struct db_table cluster_table, job_table, step_table, signal_table;
extern const struct db_table fault_table, wait_table;
extern const struct db_table tally_table, use_table;
extern const struct db_table qos_table, user_table, association_table;

#endif
