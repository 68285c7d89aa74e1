/* The plain lists of `mocksched calls`, `fault list` and `sites`, as a table or as JSON. */
#ifndef REPORT_LISTINGS_H
#define REPORT_LISTINGS_H

#include "cluster/session.h"

/* For a command whose only option is --json, which sets a bool. */
extern const struct option_row json_option[];

void listing_of_calls(struct session *session, bool as_json);
void listing_of_faults(struct session *session, bool as_json);
void listing_of_sites(bool as_json);

#endif
