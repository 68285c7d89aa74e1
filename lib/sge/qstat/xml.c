#include "sge/qstat/xml.h"

#include <stdio.h>
#include <string.h>

#include "base/markup.h"

static int indent(const struct xml *xml)
{
    return 2 * (int)xml->open.count;
}

const char *xml_escape(const char *text)
{
    char *escaped = text_copy(markup_xml(text));

    for (char *less = strstr(escaped, "&lt;"); less; less = strstr(less, "&lt;"))
        *less = '%';
    return escaped;
}

void xml_begin(struct xml *xml, const char *root, const char *schema)
{
    fprintf(xml->out, "%s\n", SGE_XML_DECLARATION);
    xml_open(xml, text_format("%s  xmlns:xsd=\"%s/qstat/%s.xsd\"", root, SGE_SCHEMAS, schema));
}

static void start_element(struct xml *xml, const char *tag)
{
    fprintf(xml->out, "%*s<%s>\n", indent(xml), "", tag);
    list_add(&xml->open, text_slice(tag, strcspn(tag, " ")));
}

void xml_open(struct xml *xml, const char *tag)
{
    if (xml->empty_list)
        start_element(xml, xml->empty_list);
    xml->empty_list = NULL;
    start_element(xml, tag);
}

void xml_open_list(struct xml *xml, const char *tag)
{
    xml->empty_list = tag;
}

void xml_close(struct xml *xml)
{
    if (!xml->empty_list) {
        const char *name = xml->open.items[--xml->open.count];
        fprintf(xml->out, "%*s</%s>\n", indent(xml), "", name);
    }
    xml->empty_list = NULL;
}

void xml_text(const struct xml *xml, const char *tag, const char *text)
{
    if (text)
        fprintf(xml->out, "%*s<%s>%s</%.*s>\n", indent(xml), "", tag, xml_escape(text),
                (int)strcspn(tag, " "), tag);
}

void xml_number(const struct xml *xml, const char *tag, int64_t number)
{
    fprintf(xml->out, "%*s<%s>%lld</%s>\n", indent(xml), "", tag, (long long)number, tag);
}

void xml_real(const struct xml *xml, const char *tag, double number, int decimals)
{
    fprintf(xml->out, "%*s<%s>%.*f</%s>\n", indent(xml), "", tag, decimals, number, tag);
}

void xml_truth(const struct xml *xml, const char *tag, bool truth)
{
    xml_text(xml, tag, truth ? "true" : "false");
}

void xml_texts(const struct xml *xml, const char *tag, const struct strings *texts)
{
    list_each(text, texts)
        xml_text(xml, tag, *text);
}

void xml_text_list(struct xml *xml, const char *tag, const char *item_tag, const char *field,
                   const struct strings *texts)
{
    xml_open_list(xml, tag);
    list_each(text, texts) {
        xml_open(xml, item_tag);
        xml_text(xml, field, *text);
        xml_close(xml);
    }
    xml_close(xml);
}
