/* Feature expressions: names joined by & and |, which bind equally and from the left; one level of
 * parentheses; NAME*COUNT; and one pair of brackets, as [a|b] (all nodes alike) or [a*2&b*1]. */
#ifndef ENGINE_SCHEDULER_NODES_FEATURES_H
#define ENGINE_SCHEDULER_NODES_FEATURES_H

#include "site/site.h"

enum { MAX_FEATURE_TERMS = 128 };

/* A name, or all that one pair of parentheses holds. It points into the parsed text. */
struct feature_term {
    const char *start, *end;
    bool joined_by_or;   /* to what comes before it */
    bool is_alternative; /* one of [a|b] */
    int64_t nodes;       /* how many must have it; 0 for all */
};

struct features {
    size_t count;
    size_t alternatives;
    int64_t counted_nodes; /* the sum of the terms' counts */
    struct feature_term terms[MAX_FEATURE_TERMS];
};

/* Allocates nothing. NULL and "" ask for nothing. False if the text is malformed. */
bool features_parse(const char *text, struct features *features);
/* Whether every name is a feature of some node. */
bool features_exist(const struct features *features, const struct site *site);
/* Counted terms aside, and with only that one of the alternatives. */
bool features_match(const struct features *features, size_t alternative, const struct hardware *hardware);
bool features_match_any(const struct features *features, const struct hardware *hardware);
bool feature_term_matches(const struct feature_term *term, const struct hardware *hardware);

#endif
