#include "base/json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/markup.h"

void json_quote(struct buf *out, const char *text)
{
    buf_add_char(out, '"');
    while (*text) {
        size_t plain = 0;
        while ((unsigned char)text[plain] >= ' ' && text[plain] != '"' && text[plain] != '\\')
            plain++;
        buf_add_bytes(out, text, plain);
        text += plain;
        if (*text == '"' || *text == '\\' || *text == '\n')
            buf_format(out, "\\%c", *text == '\n' ? 'n' : *text);
        else if (*text)
            buf_format(out, "\\u%04x", *text);
        text += *text != '\0';
    }
    buf_add_char(out, '"');
}

static void start_line(struct json *json)
{
    buf_add_char(&json->text, '\n');
    buf_repeat(&json->text, ' ', 2 * (size_t)json->depth);
}

/* Returns where the value goes. */
static struct buf *start_member(struct json *json, const char *key)
{
    if (json->has_sibling)
        buf_add_char(&json->text, ',');
    if (json->depth)
        start_line(json);
    if (key) {
        json_quote(&json->text, markup_utf8(key));
        buf_add(&json->text, ": ");
    }
    json->has_sibling = true;
    return &json->text;
}

static void go_in(struct json *json, const char *key, char bracket)
{
    buf_add_char(start_member(json, key), bracket);
    json->depth++;
    json->has_sibling = false;
}

static void go_out(struct json *json, char bracket)
{
    json->depth--;
    if (json->has_sibling)
        start_line(json);
    buf_add_char(&json->text, bracket);
    json->has_sibling = true;
}

/* Goes from the last key's object to this one's, and gives its last part. */
static const char *follow_path(struct json *json, const char *key)
{
    if (!json->has_paths || !key)
        return key;
    const char *last = text_or(json->last_keys[json->level], "");
    json->last_keys[json->level] = key;
    for (size_t length; key[length = strcspn(key, "/")] && strncmp(last, key, length + 1) == 0;
         key += length + 1)
        last += length + 1;
    for (; (last = strchr(last, '/')); last++)
        go_out(json, '}');
    for (size_t length; key[length = strcspn(key, "/")]; key += length + 1)
        go_in(json, text_slice(key, length), '{');
    return key;
}

static struct buf *start_value(struct json *json, const char *key)
{
    return start_member(json, follow_path(json, key));
}

static void open_container(struct json *json, const char *key, char bracket)
{
    go_in(json, follow_path(json, key), bracket);
    json->last_keys[++json->level] = NULL;
}

static void close_container(struct json *json, char bracket)
{
    follow_path(json, "");
    json->level--;
    go_out(json, bracket);
}

void json_open_object(struct json *json, const char *key)
{
    open_container(json, key, '{');
}

void json_close_object(struct json *json)
{
    close_container(json, '}');
}

void json_open_array(struct json *json, const char *key)
{
    open_container(json, key, '[');
}

void json_close_array(struct json *json)
{
    close_container(json, ']');
}

void json_text(struct json *json, const char *key, const char *text)
{
    if (text)
        json_quote(start_value(json, key), markup_utf8(text));
    else
        buf_add(start_value(json, key), "null");
}

void json_texts(struct json *json, const char *key, const struct strings *texts)
{
    json_open_array(json, key);
    list_each(text, texts)
        json_text(json, NULL, *text);
    json_close_array(json);
}

void json_number(struct json *json, const char *key, int64_t number)
{
    buf_add_number(start_value(json, key), number);
}

void json_number_or_null(struct json *json, const char *key, int64_t number, bool is_known)
{
    if (is_known)
        json_number(json, key, number);
    else
        json_text(json, key, NULL);
}

void json_real(struct json *json, const char *key, double number)
{
    if (isfinite(number))
        buf_format(start_value(json, key), "%.12g", number);
    else
        json_text(json, key, NULL);
}

void json_bool(struct json *json, const char *key, bool truth)
{
    buf_add(start_value(json, key), truth ? "true" : "false");
}

void json_print(const struct json *json)
{
    puts(buf_text(&json->text));
}
