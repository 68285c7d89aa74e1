#include "base/markup.h"

#include <locale.h>
#include <string.h>
#include <wchar.h>

#include "base/text.h"

static const char replacement[] = "\xef\xbf\xbd";

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

const char *markup_utf8(const char *text)
{
    static locale_t utf8;
    struct buf clean = {0};

    if (is_ascii(text))
        return text;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t earlier = uselocale(utf8);
    for (const char *end = text + strlen(text); text < end;) {
        wchar_t letter = 0;
        size_t length = mbrtowc(&letter, text, (size_t)(end - text), &(mbstate_t){0});
        bool valid = length <= 4 && letter <= 0x10ffff && letter != 0xfffe && letter != 0xffff;
        buf_add_bytes(&clean, valid ? text : replacement, valid ? length : strlen(replacement));
        text += valid ? length : 1;
    }
    uselocale(earlier);
    return buf_text(&clean);
}

const char *markup_xml(const char *text)
{
    static const char *const entities[] = {
        ['\t'] = "\t",   ['\n'] = "\n",     ['\r'] = "&#13;", ['"'] = "&quot;",
        ['&'] = "&amp;", ['\''] = "&apos;", ['<'] = "&lt;",   ['>'] = "&gt;"};
    struct buf escaped = {0};

    for (text = markup_utf8(text); *text; text++) {
        unsigned char letter = (unsigned char)*text;
        if (letter < COUNT_OF(entities) && entities[letter])
            buf_add(&escaped, entities[letter]);
        else if (letter < ' ')
            buf_add(&escaped, replacement);
        else
            buf_add_char(&escaped, *text);
    }
    return buf_text(&escaped);
}
