/* A site's expressions are SQL over the facts of one job. Each is compiled when it is first used. */
#ifndef SITE_EXPRESSION_H
#define SITE_EXPRESSION_H

#include "base/text.h"

/* The variables, as docs/site-files.md describes them. A NULL text reads as ''. */
struct facts {
    const char *user, *account, *qos, *partition, *name, *features, *modules;
    double nodes, max_nodes, tasks, cpus, gpus, memory, billing, minutes, array_tasks, threads_per_core;
    double has_nodes, has_cpus, has_memory, exclusive, interactive;
};

/* These return what is wrong, or NULL. */
const char *expression_check(const char *expression);
const char *template_check(const char *template);

/* An expression that fails on these facts ends the program with a message. NULL is false and zero. */
bool expression_holds(const char *expression, const struct facts *facts);
double expression_number(const char *expression, const struct facts *facts);
/* Whether an expression, or a template, names a variable that differs between the two. */
bool expression_sees_change(const char *expression, const struct facts *one, const struct facts *other);
bool template_sees_change(const char *template, const struct facts *one, const struct facts *other);
/* With each {EXPRESSION} replaced by its value. */
const char *template_fill(const char *template, const struct facts *facts);

#endif
