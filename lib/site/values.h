/* Lists of named amounts and of named texts. */
#ifndef SITE_VALUES_H
#define SITE_VALUES_H

#include "base/text.h"
#include "base/units.h"

struct amount {
    const char *name;
    int64_t count;
};
struct amounts {
    LIST_OF(struct amount);
};

struct setting {
    const char *name;
    const char *value;
};
struct settings {
    LIST_OF(struct setting);
};

/* Names are compared without case. */
const char *settings_get(const struct settings *settings, const char *name);
void settings_set(struct settings *settings, const char *name, const char *value);
void settings_unset(struct settings *settings, const char *name);
/* NAME=VALUE for each. */
const char *settings_join(const struct settings *settings, const char *separator);
/* 0 if absent. */
int64_t amounts_get(const struct amounts *amounts, const char *name);
void amounts_add(struct amounts *amounts, const char *name, int64_t count);

#endif
