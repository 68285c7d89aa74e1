/* Users' text inside documents that must stay well-formed. */
#ifndef BASE_MARKUP_H
#define BASE_MARKUP_H

/* `text` with each byte that is not UTF-8 replaced by U+FFFD. */
const char *markup_utf8(const char *text);
/* Escaped for XML or SVG, as content or as an attribute. Characters that XML forbids become U+FFFD. */
const char *markup_xml(const char *text);

#endif
