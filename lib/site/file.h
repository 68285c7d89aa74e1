/* Site files: text to a site, and back. A cluster stores its accounts as rows and the rest as text. Every
 * command parses that text, so parsing must be quick. */
#ifndef SITE_FILE_H
#define SITE_FILE_H

#include "site/account_rows.h"
#include "site/source.h"

/* NULL after a mistake, with "FILE:LINE: cause" in `error`. */
struct site *site_parse(const char *text, const char *file_name, const char **error);
/* A built-in site's name or a file's path, then Key=Value overrides. Also checks what site_parse() takes on
 * trust, such as expressions. */
struct site *site_read(const char *name_or_path, const struct strings *overrides, const char **error);
/* The same, leaving out what is wrong and adding it to `mistakes`. NULL if too little is left. */
struct site *site_read_past_mistakes(const char *name_or_path, const struct strings *overrides,
                                     struct findings *mistakes);
/* As site_read() would read a file of this text. */
struct site *site_read_text(const char *text, const char *file_name, const char **error);
/* Parses back to an equal site, changes made to the structs included. */
const char *site_print(const struct site *site);
/* The same without accounts, users and QoS, and the site that this text and their rows make. */
const char *site_print_configuration(const struct site *site);
struct site *site_restore(const char *text, struct account_source source);
/* For a site that an earlier release stored whole, with values that it kept unread: drops those that are
 * invalid. */
struct site *site_salvage(const char *text);
/* A private copy to change and hand to engine_replace_site(). */
struct site *site_copy(const struct site *site);

struct builtin_site {
    const char *name;
    const char *text;
};
/* Generated from fixtures/sites; each ends with a zeroed row. The unlisted ones are for our own tests. */
extern const struct builtin_site builtin_sites[], unlisted_sites[];
/* NULL if there is no such site. */
const char *builtin_site_text(const char *name);

#endif
