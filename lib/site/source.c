#include "site/source.h"

const struct written_line *source_setting(const struct site_source *source, const char *key)
{
    const struct written_line *last = NULL;

    list_each(line, source)
        if (!line->kind && text_equal_nocase(line->words.items[0].name, key))
            last = line;
    return last;
}

struct place source_place(const struct site_source *source, const char *key)
{
    const struct written_line *line = source_setting(source, key);
    return line ? line->place : (struct place){source->file};
}

const char *place_prefix(struct place place)
{
    if (!place.file)
        return "";
    return place.line ? text_format("%s:%d: ", place.file, place.line) : text_format("%s: ", place.file);
}
