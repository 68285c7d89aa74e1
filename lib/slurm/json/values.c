/* The shapes that recur in Slurm's JSON. */
#include <string.h>

#include "base/users.h"
#include "slurm/dialect.h"
#include "slurm/json/documents.h"
#include "slurm/text/names.h"

void slurm_json_optional(struct json *json, const char *key, int64_t number)
{
    bool is_set = number >= 0 && number != UNLIMITED;

    json_open_object(json, key);
    json_bool(json, "set", is_set);
    json_bool(json, "infinite", number == UNLIMITED);
    json_number(json, "number", is_set ? number : 0);
    json_close_object(json);
}

void put_text(struct json *json, const char *key, const char *text)
{
    json_text(json, key, text_or(text, ""));
}

void put_blanks(struct json *json, const char *keys)
{
    struct strings each = strings_split(keys, " ");

    list_each(key, &each)
        json_text(json, *key, "");
}

void put_zeros(struct json *json, const char *keys)
{
    struct strings each = strings_split(keys, " ");

    list_each(key, &each)
        json_number(json, *key, 0);
}

void put_set_zeros(struct json *json, const char *keys)
{
    struct strings each = strings_split(keys, " ");

    list_each(key, &each)
        slurm_json_optional(json, *key, 0);
}

void put_whole_real(struct json *json, const char *key, int64_t number)
{
    json_number(json, key, number);
    buf_add(&json->text, ".0");
}

void put_if_given(struct json *json, const char *key, int64_t number)
{
    slurm_json_optional(json, key, number ? number : UNSET);
}

void put_minutes(struct json *json, const char *key, int64_t seconds)
{
    slurm_json_optional(json, key,
                        seconds == UNLIMITED || seconds < 0 ? seconds : divide_up(seconds, MINUTE));
}

void put_words(struct json *json, const char *key, const char *words)
{
    struct strings each = strings_split(words, " ");

    json_texts(json, key, &each);
}

void put_outcome(struct json *json, const char *key, const struct outcome *outcome)
{
    json_open_object(json, key);
    put_words(json, "status", outcome->signal ? "SIGNALED" : outcome->exit_code ? "ERROR" : "SUCCESS");
    slurm_json_optional(json, "return_code", outcome->signal ? UNSET : outcome->exit_code);
    put_if_given(json, "signal/id", outcome->signal);
    put_text(json, "signal/name", outcome->signal ? slurm_signal_name(outcome->signal) : NULL);
    json_close_object(json);
}

void put_memory(struct json *json, const struct request *request)
{
    bool per_cpu = request->memory_basis == MEMORY_PER_CPU;

    slurm_json_optional(json, "memory_per_cpu", per_cpu ? request->memory : UNSET);
    slurm_json_optional(json, "memory_per_node", per_cpu ? UNSET : request->memory);
}

struct json *document_open(struct document *document, const char *key)
{
    document->json = (struct json){.has_paths = true};
    json_open_object(&document->json, NULL);
    json_open_array(&document->json, key);
    return &document->json;
}

static void put_meta(struct json *json, const struct session *session, const struct strings *arguments)
{
    const struct release *release = slurm_release(session->engine->site);
    struct strings numbers = strings_split(release->version, "."), command = {0};

    json_open_object(json, "meta");
    put_blanks(json, "plugin/type plugin/name");
    json_text(json, "plugin/data_parser", text_format("data_parser/%s", release->parser));
    json_text(json, "plugin/accounting_storage",
              session->engine->site->keeps_accounts ? "accounting_storage/slurmdbd" : "");
    put_blanks(json, "client/source");
    json_text(json, "client/user", session->user);
    json_text(json, "client/group", user_group(session->user));
    /* Slurm leaves out the last word. */
    list_add(&command, session->command->name);
    for (size_t i = 0; i + 1 < arguments->count; i++)
        list_add(&command, arguments->items[i]);
    json_texts(json, "command", &command);
    json_text(json, "slurm/version/major", numbers.items[0]);
    json_text(json, "slurm/version/micro", numbers.items[2]);
    json_text(json, "slurm/version/minor", numbers.items[1]);
    json_text(json, "slurm/release", release->version);
    json_text(json, "slurm/cluster", session->engine->site->cluster_name);
    json_close_object(json);
}

/* Slurm escapes slashes, which stand only inside strings. */
static void print_escaped(FILE *out, const char *text)
{
    while (*text) {
        size_t plain = strcspn(text, "/");
        fwrite(text, 1, plain, out);
        text += plain;
        if (*text == '/') {
            fputs("\\/", out);
            text++;
        }
    }
}

void document_flush(struct document *document)
{
    if (document->is_yaml)
        yaml_print_json(document);
    else
        print_escaped(document->out, buf_text(&document->json.text));
    buf_clear(&document->json.text);
}

void document_finish(struct document *document, const char *times)
{
    struct json *json = &document->json;
    struct strings keys = strings_split(times, " ");

    json_close_array(json);
    list_each(key, &keys)
        slurm_json_optional(json, *key, document->session->engine->now);
    put_meta(json, document->session, &document->arguments);
    put_words(json, "errors", "");
    put_words(json, "warnings", "");
    json_close_object(json);
    document_flush(document);
    fputc('\n', document->out);
}

void put_tres_entry(struct json *json, const struct tres_entry *entry, int64_t count)
{
    const char *slash = strchr(entry->name, '/');

    json_open_object(json, NULL);
    json_text(json, "type", text_slice(entry->name, strcspn(entry->name, "/")));
    json_text(json, "name", slash ? slash + 1 : "");
    json_number(json, "id", entry->id);
    json_number(json, "count", count);
    json_close_object(json);
}
