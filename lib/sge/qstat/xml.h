/* Writes qstat's XML, one element a line. */
#ifndef SGE_QSTAT_XML_H
#define SGE_QSTAT_XML_H

#include "base/text.h"

#define SGE_XML_DECLARATION "<?xml version='1.0'?>"
#define SGE_SCHEMAS "http://arc.liv.ac.uk/repos/darcs/sge/source/dist/util/resources/schemas"

struct xml {
    FILE *out;
    struct strings open;    /* the names of the open elements */
    const char *empty_list; /* opened, but not written yet */
};

/* Grid Engine's escapes, in which < is %lt;. */
const char *xml_escape(const char *text);

/* The declaration and the outermost element. */
void xml_begin(struct xml *xml, const char *root, const char *schema);
/* A `tag` is a name, and then any attributes, escaped. */
void xml_open(struct xml *xml, const char *tag);
/* An element that is left out unless another is opened in it. */
void xml_open_list(struct xml *xml, const char *tag);
void xml_close(struct xml *xml);
/* NULL writes nothing. */
void xml_text(const struct xml *xml, const char *tag, const char *text);
void xml_number(const struct xml *xml, const char *tag, int64_t number);
void xml_real(const struct xml *xml, const char *tag, double number, int decimals);
void xml_truth(const struct xml *xml, const char *tag, bool truth);
/* One element for each. */
void xml_texts(const struct xml *xml, const char *tag, const struct strings *texts);

/* A list with an item for each text, which has that as its only field. */
void xml_text_list(struct xml *xml, const char *tag, const char *item_tag, const char *field,
                   const struct strings *texts);

#endif
