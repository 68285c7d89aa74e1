/* A site's resources and their values. Numbers are bytes, seconds or counts; "INFINITY" is HUGE_VAL. */
#ifndef SITE_RESOURCES_H
#define SITE_RESOURCES_H

#include "site/site.h"

/* Resources that mean something to the scheduler. */
#define RESOURCE_SLOTS "slots"
#define RESOURCE_HARD_TIME "h_rt"
#define RESOURCE_SOFT_TIME "s_rt"
#define RESOURCE_HARD_MEMORY "h_vmem"
#define RESOURCE_GPU "gpu"
#define RESOURCE_HOST_NAME "hostname"
#define RESOURCE_QUEUE_NAME "qname"

/* What a host reports as its arch, unless its NodeName line has another. */
#define HOST_ARCHITECTURE "lx-amd64"

/* As the cell's own value of a resource, this meets every request for it. */
#define RESOURCE_ANY_VALUE "*"

struct resources {
    LIST_OF(const struct resource *);
};

/* Of those that every site has, by name or shortcut; NULL if there is none. See also site_resource(). */
const struct resource *stock_resource(const char *name);
/* The stock ones and the site's own, sorted by name. */
struct resources site_all_resources(const struct site *site);

bool site_offers_any(const struct site *site, const struct resource *resource);

/* All but the strings and host names. A truth value is 0 or 1. */
bool resource_is_numeric(enum resource_type type);
/* False if `text` is no value of that type. A string's number is 0. */
bool resource_parse(enum resource_type type, const char *text, double *number);
/* The same as a whole number: 0 for NULL or a bad value, UNLIMITED for infinity. */
int64_t resource_amount(enum resource_type type, const char *text);
/* Rounds up, and keeps within 0 and UNLIMITED. */
int64_t resource_whole(double number);
/* "43.000G", "192:00:00", "2", "0.500000" or "infinity". */
const char *resource_print(enum resource_type type, double number);
const char *resource_print_memory(double bytes, int decimals);
/* Whether what is `offered` meets what is `asked`, by the resource's relation. */
bool resource_satisfies(const struct resource *resource, const char *asked, const char *offered);
bool resource_number_satisfies(const struct resource *resource, double asked, double offered);
/* Its name, in any case, with or without its domain. */
bool host_is_called(const char *host, const char *name);
/* Wildcards, combined with | & ! and brackets, as in "lx-*&!*arm*". */
bool resource_pattern_matches(const char *pattern, const char *text);

/* "INT", "MEMORY"... The table ends with NULL. */
extern const char *const resource_type_names[];
const char *resource_type_name(enum resource_type type);

#endif
