/* The environment modules that a site declares. One that declares none has every module. */
#ifndef SITE_MODULES_H
#define SITE_MODULES_H

#include "site/keys.h"

extern const struct line_kind module_line;

/* "gcc" and "gcc/13" also name "gcc/13.2". */
bool module_is_named(const char *module, const char *name);
/* What `module load NAME` loads, under the name that it is then listed by. NULL if there is no such module.
 */
const struct module *site_module(const struct site *site, const char *name);
/* By name and version. */
int module_order(const void *left, const void *right);

#endif
