/* The layout of qconf's objects: a name and its value on each line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sge/qconf/qconf.h"

enum { LINE_WIDTH = 80 };

void config_print_line(FILE *out, const char *start, const char *value, int indent)
{
    bool folds = !getenv("SGE_SINGLE_LINE");
    int column = fprintf(out, "%s", start);

    for (const char *piece = value; *piece;) {
        int length = (int)strcspn(piece, ", ");
        length += piece[length] != '\0';
        if (folds && piece != value && column + length > LINE_WIDTH - (piece[length] ? 2 : 0)) {
            fprintf(out, "%s\\\n%*s", piece[-1] == ' ' ? "" : " ", indent, "");
            column = indent;
        }
        column += fprintf(out, "%.*s", length, piece);
        piece += length;
    }
    fputc('\n', out);
}

void config_print(FILE *out, struct settings attributes, const struct settings *changes, int width)
{
    if (changes)
        config_override(&attributes, changes);
    list_each(attribute, &attributes)
        config_print_line(out, text_format("%-*s ", width - 1, attribute->name), attribute->value, width);
}

struct settings config_defaults(const struct setting *table)
{
    struct settings attributes = {0};

    for (; table->name; table++)
        list_add(&attributes, *table);
    return attributes;
}

void config_override(struct settings *attributes, const struct settings *changes)
{
    list_each(attribute, attributes)
        attribute->value = text_or(settings_get(changes, attribute->name), attribute->value);
}

const char *config_list(const struct strings *items, const char *separator)
{
    return items->count ? strings_join(items, separator) : "NONE";
}

const char *config_pairs(const struct settings *pairs)
{
    return pairs->count ? settings_join(pairs, ",") : "NONE";
}
