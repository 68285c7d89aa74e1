/* The tables, and the steps that bring an older file up to date. */
#ifndef STORE_SCHEMA_H
#define STORE_SCHEMA_H

#include "store/store.h"

/* The file's format; 0 if it has no tables yet. Dies if it is newer than this program. */
int64_t schema_version(struct store *store);
bool schema_is_current(int64_t version);
/* Whether a database that starts with these bytes has the tables of some format. */
bool schema_is_on_page(const char *page, size_t length);
/* Inside a write transaction. */
void schema_upgrade(struct store *store);

#endif
