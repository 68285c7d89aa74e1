/* The scheduler's messages about several jobs at once. */
#include <stdio.h>

#include "base/pool.h"
#include "sge/qstat/job_view.h"

enum { IDS_PER_LINE = 8 };

void job_notes_add(struct job_notes *notes, int64_t id, const struct sge_messages *messages)
{
    const char *label = text_of_number(id);

    list_each(message, messages) {
        struct job_note *note = list_find(known, notes, text_equal(known->message.text, message->text));
        if (!note) {
            list_add(notes, (struct job_note){*message, .is_first = message == messages->items});
            note = &notes->items[notes->count - 1];
            note->message.text = text_copy(message->text); /* it may lie in a scratch pool */
        }
        if (!note->ids.count || !text_equal(note->ids.items[note->ids.count - 1], label))
            list_add(&note->ids, label);
    }
}

static void write_note(struct xml *xml, const struct job_note *note)
{
    xml_open(xml, "element");
    xml_text_list(xml, "MES_job_number_list", note->is_first ? "ulong_sublist" : "element", "ULNG_value",
                  &note->ids);
    xml_number(xml, "MES_message_number", note->message.number);
    xml_text(xml, "MES_message", note->message.text);
    xml_close(xml);
}

void scheduling_write_xml(struct xml *xml, struct engine *engine, const struct job_notes *notes)
{
    struct sge_messages general = sge_cluster_messages(engine);

    xml_open(xml, "element");
    xml_open_list(xml, "SME_message_list");
    list_each(note, notes)
        write_note(xml, note);
    xml_close(xml);
    xml_open_list(xml, "SME_global_message_list");
    list_each(message, &general)
        write_note(xml, &(struct job_note){*message});
    xml_close(xml);
    xml_close(xml);
}

void scheduling_print(FILE *out, const struct sge_messages *first, const struct sge_messages *second)
{
    for (size_t i = 0; i < first->count + second->count; i++)
        fprintf(out, "%-28s%s\n", i ? "" : "scheduling info:",
                (i < first->count ? first->items[i] : second->items[i - first->count]).text);
}

static struct job_notes notes_by_kind(struct engine *engine)
{
    struct jobs jobs = store_find_jobs(engine->store, &(struct job_filter){.active_only = true});
    struct job_notes notes = {0};

    list_each(job, &jobs) {
        struct pool *scratch = pool_create(), *kept = pool_use(scratch);
        struct sge_messages messages = sge_job_messages(engine, *job);
        pool_use(kept);
        list_each(message, &messages)
            message->text = text_or(message->heading, message->text);
        job_notes_add(&notes, job_family(*job), &messages);
        pool_free(scratch);
    }
    struct job_notes ordered = {0};
    for (int rank = 0; rank <= SGE_LAST_MESSAGE_RANK; rank++)
        list_each(note, &notes)
            if (note->message.rank == rank)
                list_add(&ordered, *note);
    return ordered;
}

void scheduling_print_all(FILE *out, struct engine *engine, bool as_xml)
{
    struct sge_messages general = sge_cluster_messages(engine);
    struct job_notes notes = notes_by_kind(engine);
    struct xml xml = {out};

    if (as_xml) {
        xml_begin(&xml, "message", "message");
        scheduling_write_xml(&xml, engine, &notes);
        xml_close(&xml);
        return;
    }
    scheduling_print(out, &general, &(struct sge_messages){0});
    if (general.count)
        fputc('\n', out);
    list_each(note, &notes) {
        fprintf(out, "%s%s", note == notes.items ? "" : "\n", note->message.text);
        for (size_t i = 0; i < note->ids.count; i++)
            fprintf(out, "%s%s\t%s", i ? "," : "", i % IDS_PER_LINE ? "" : "\n", note->ids.items[i]);
        fputc('\n', out);
    }
}
