/* An expression is read once, from the left, into a flat list of terms that point into its text. A kind of
 * node is matched by folding the terms in that order. */
#include "engine/scheduler/nodes/features.h"

#include <ctype.h>
#include <string.h>

#define OPERATORS "&,|"
#define PUNCTUATION OPERATORS "()[]* \t"

enum { MAX_COUNT = 65535 };

struct parser {
    const char *at;
    struct features *features;
    size_t bracket_start;
    bool in_brackets, had_brackets;
};

static bool accept(struct parser *parser, char letter)
{
    if (*parser->at != letter)
        return false;
    parser->at++;
    return true;
}

static bool read_term(struct parser *parser, struct feature_term *term)
{
    bool is_group = accept(parser, '(');

    term->start = parser->at;
    do {
        size_t length = strcspn(parser->at, PUNCTUATION);
        if (length == 0)
            return false;
        term->end = parser->at += length;
    } while (is_group && (accept(parser, '|') || accept(parser, '&') || accept(parser, ',')));
    if (is_group && !accept(parser, ')'))
        return false;
    if (!accept(parser, '*'))
        return true;
    while (isdigit((unsigned char)*parser->at) && term->nodes <= MAX_COUNT)
        term->nodes = term->nodes * 10 + (*parser->at++ - '0');
    return term->nodes > 0 && term->nodes <= MAX_COUNT;
}

/* Brackets hold either alternatives or counted terms. */
static bool close_brackets(struct parser *parser)
{
    struct features *features = parser->features;
    struct feature_term *first = &features->terms[parser->bracket_start],
                        *end = &features->terms[features->count];
    bool are_alternatives = first + 1 < end && first[1].joined_by_or;

    parser->in_brackets = false;
    if (first + 1 == end)
        return true;
    for (struct feature_term *term = first; term < end; term++) {
        if (are_alternatives == (term->nodes > 0) || (term > first && term->joined_by_or != are_alternatives))
            return false;
        term->is_alternative = are_alternatives;
        term->joined_by_or = false;
    }
    features->alternatives = are_alternatives ? (size_t)(end - first) : 0;
    return true;
}

bool features_parse(const char *text, struct features *features)
{
    struct parser parser = {.at = text ? text : "", .features = features};
    bool after_or = false, has_loose_count = false;

    features->count = features->alternatives = 0;
    features->counted_nodes = 0;
    while (*parser.at) {
        bool opens = accept(&parser, '[');
        if (features->count == MAX_FEATURE_TERMS || (opens && parser.had_brackets))
            return false;
        if (opens) {
            parser.in_brackets = parser.had_brackets = true;
            parser.bracket_start = features->count;
        }
        struct feature_term *term = &features->terms[features->count++];
        *term = (struct feature_term){.joined_by_or = after_or};
        if (!read_term(&parser, term))
            return false;
        features->counted_nodes += term->nodes;
        has_loose_count = has_loose_count || (term->nodes > 0 && !parser.in_brackets);
        if (parser.in_brackets && accept(&parser, ']') && !close_brackets(&parser))
            return false;
        after_or = accept(&parser, '|');
        if (!after_or && !accept(&parser, '&') && !accept(&parser, ',') && *parser.at)
            return false;
    }
    /* Outside brackets, a count may only follow a lone name. */
    return !parser.in_brackets && !(has_loose_count && strpbrk(text, OPERATORS));
}

static bool has_feature(const struct hardware *hardware, const char *name, size_t length)
{
    list_each(feature, &hardware->features)
        if (strncmp(*feature, name, length) == 0 && (*feature)[length] == '\0')
            return true;
    return false;
}

static bool some_node_has(const struct site *site, const char *name, size_t length)
{
    const struct hardware *tried = NULL;

    list_each(node, &site->nodes) {
        if (node->hardware != tried && has_feature(node->hardware, name, length))
            return true;
        tried = node->hardware;
    }
    return false;
}

bool features_exist(const struct features *features, const struct site *site)
{
    for (const struct feature_term *term = features->terms; term < features->terms + features->count; term++)
        for (const char *name = term->start; name < term->end; name += strcspn(name, PUNCTUATION) + 1)
            if (!some_node_has(site, name, strcspn(name, PUNCTUATION)))
                return false;
    return true;
}

static bool join(bool so_far, bool by_or, bool next)
{
    return by_or ? so_far || next : so_far && next;
}

bool feature_term_matches(const struct feature_term *term, const struct hardware *hardware)
{
    bool matches = true;

    for (const char *name = term->start; name < term->end; name += strcspn(name, PUNCTUATION) + 1)
        matches = join(matches, name > term->start && name[-1] == '|',
                       has_feature(hardware, name, strcspn(name, PUNCTUATION)));
    return matches;
}

bool features_match(const struct features *features, size_t alternative, const struct hardware *hardware)
{
    size_t alternatives_seen = 0;
    bool matches = true;

    for (const struct feature_term *term = features->terms; term < features->terms + features->count;
         term++) {
        if (term->nodes > 0 || (term->is_alternative && alternatives_seen++ != alternative))
            continue;
        matches = join(matches, term->joined_by_or, feature_term_matches(term, hardware));
    }
    return matches;
}

bool features_match_any(const struct features *features, const struct hardware *hardware)
{
    size_t alternative = 0;
    while (!features_match(features, alternative, hardware))
        if (++alternative >= features->alternatives)
            return false;
    return true;
}
