/* The names of trackable resources, as limits and billing weights spell them. */
#ifndef SITE_TRES_NAMES_H
#define SITE_TRES_NAMES_H

#include "site/site.h"

/* `name` is in lower case. False if it names no kind of resource. */
bool tres_kind_named(const char *name, enum tres_kind *kind);

#endif
