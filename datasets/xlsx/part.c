#include "datasets/xlsx/part.h"

#include "datasets/cell.h"

#include <expat.h>
#include <string.h>

enum {
    CHUNK_BYTES = 1 << 16,
    MAX_TOKEN_BYTES = 1 << 20, /* expat parses an unfinished tag again with every chunk */
    MAX_DEPTH = 100,
};

struct ht_part {
    zip_file_t *file;
    zip_uint64_t declared_bytes, unpacked_bytes;
    XML_Parser parser;
    ht_part_handlers handlers;
    void *context;
    GString *text;
    int depth;
    bool has_failed;
    ht_error failure;
};

bool ht_fail_damaged_workbook(const char *cause, ht_error *error) {
    return ht_fail(error,
                   "is damaged, or is no .xlsx workbook (%s); open it and save it again as .xlsx "
                   "or as CSV UTF-8",
                   cause);
}

void ht_part_fail(ht_part *part, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!part->has_failed)
        ht_error_set(&part->failure, HT_ERROR_INPUT, "%s", message);
    part->has_failed = true;
    XML_StopParser(part->parser, XML_FALSE);
}

void ht_part_fail_damaged(ht_part *part, const char *cause) {
    ht_error error;
    ht_fail_damaged_workbook(cause, &error);
    ht_part_fail(part, "%s", error.message);
}

void ht_part_pause(ht_part *part) {
    XML_StopParser(part->parser, XML_TRUE);
}

static const char *without_prefix(const char *name) {
    for (const char *letter = name; *letter; letter++)
        if (*letter == ':')
            return letter + 1;
    return name;
}

const char *ht_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (ht_cell_is(without_prefix(attributes[0]), name))
            return attributes[1];
    return "";
}

bool ht_attribute_is_true(const char **attributes, const char *name) {
    const char *value = ht_attribute(attributes, name);
    return g_str_equal(value, "1") || g_str_equal(value, "true");
}

int ht_parse_index(const char *text) {
    gint64 index = *text ? 0 : -1;
    for (; g_ascii_isdigit(*text) && index <= G_MAXINT; text++)
        index = index * 10 + (*text - '0');
    return *text || index > G_MAXINT ? -1 : (int)index;
}

static void clear_text(ht_part *part) {
    part->text->str[part->text->len = 0] = '\0';
}

static void on_start(void *context, const char *name, const char **attributes) {
    ht_part *part = context;
    clear_text(part);
    if (++part->depth > MAX_DEPTH)
        ht_part_fail_damaged(part, "its XML is nested too deeply");
    if (part->handlers.start && !part->has_failed)
        part->handlers.start(part, part->context, without_prefix(name), attributes);
}

static void on_end(void *context, const char *name) {
    ht_part *part = context;
    part->depth--;
    if (part->handlers.end && !part->has_failed)
        part->handlers.end(part, part->context, without_prefix(name), part->text);
    clear_text(part);
}

static void on_text(void *context, const char *text, int length) {
    ht_part *part = context;
    g_string_append_len(part->text, text, length);
    if (part->text->len > MAX_TOKEN_BYTES)
        ht_part_fail(part, "has a cell that is longer than the limit of 1 MB; shorten it");
}

/* No workbook has one, and its entities could make a small file expand without end. */
static void on_document_type(void *context, G_GNUC_UNUSED const char *name,
                             G_GNUC_UNUSED const char *system_id,
                             G_GNUC_UNUSED const char *public_id, G_GNUC_UNUSED int has_subset) {
    ht_part_fail_damaged(context, "its XML declares a document type");
}

ht_part *ht_part_open(zip_t *archive, const char *name, ht_part_handlers handlers, void *context,
                      ht_error *error) {
    zip_stat_t entry;
    zip_file_t *file = zip_stat(archive, name, ZIP_FL_NOCASE, &entry) == 0
                           ? zip_fopen_index(archive, entry.index, 0)
                           : NULL;
    if (!file) {
        g_autofree char *cause = g_strdup_printf("%.80s: %s", name, zip_strerror(archive));
        ht_fail_damaged_workbook(cause, error);
        return NULL;
    }
    ht_part *part = g_new(ht_part, 1);
    *part = (ht_part){file,     entry.size, .parser = XML_ParserCreate(NULL),
                      handlers, context,    g_string_new(NULL)};
    XML_SetUserData(part->parser, part);
    XML_SetElementHandler(part->parser, on_start, on_end);
    XML_SetCharacterDataHandler(part->parser, on_text);
    XML_SetStartDoctypeDeclHandler(part->parser, on_document_type);
    return part;
}

void ht_part_free(ht_part *part) {
    if (!part)
        return;
    zip_fclose(part->file);
    XML_ParserFree(part->parser);
    g_string_free(part->text, TRUE);
    g_free(part);
}

/* Gives 0 at the end, and after a failure. The limits on size rest on what the archive declares. */
static int unpack(ht_part *part, char *chunk) {
    zip_int64_t count = zip_fread(part->file, chunk, CHUNK_BYTES);
    if (count < 0)
        ht_part_fail_damaged(part, zip_file_strerror(part->file));
    else if ((part->unpacked_bytes += (zip_uint64_t)count) > part->declared_bytes)
        ht_part_fail_damaged(part, "it unpacks to more than it declares");
    return part->has_failed ? 0 : (int)count;
}

static enum XML_Status parse_chunk(ht_part *part) {
    if ((XML_Index)part->unpacked_bytes - XML_GetCurrentByteIndex(part->parser) > MAX_TOKEN_BYTES) {
        ht_part_fail_damaged(part, "an XML tag is longer than 1 MB");
        return XML_STATUS_ERROR;
    }
    char *chunk = XML_GetBuffer(part->parser, CHUNK_BYTES);
    int count = chunk ? unpack(part, chunk) : 0;
    return chunk ? XML_ParseBuffer(part->parser, count, count == 0) : XML_STATUS_ERROR;
}

static bool report_failure(const ht_part *part, ht_error *error) {
    if (part->has_failed)
        *error = part->failure;
    return !part->has_failed;
}

bool ht_part_continue(ht_part *part, ht_error *error) {
    for (enum XML_Status status = XML_STATUS_OK; status == XML_STATUS_OK && !part->has_failed;) {
        XML_ParsingStatus state;
        XML_GetParsingStatus(part->parser, &state);
        if (state.parsing == XML_FINISHED)
            break;
        status =
            state.parsing == XML_SUSPENDED ? XML_ResumeParser(part->parser) : parse_chunk(part);
        if (status == XML_STATUS_ERROR)
            ht_part_fail_damaged(part, XML_ErrorString(XML_GetErrorCode(part->parser)));
    }
    return report_failure(part, error);
}

bool ht_part_read(zip_t *archive, const char *name, ht_part_handlers handlers, void *context,
                  ht_error *error) {
    g_autoptr(ht_part) part = ht_part_open(archive, name, handlers, context, error);
    return part && ht_part_continue(part, error);
}

bool ht_part_mentions(zip_t *archive, const char *name, const char *word, bool *is_found,
                      ht_error *error) {
    g_autoptr(ht_part) part = ht_part_open(archive, name, (ht_part_handlers){0}, NULL, error);
    if (!part)
        return false;
    /* The end of each chunk is kept, since the word may lie across two. */
    size_t length = strlen(word);
    g_autofree char *window = g_malloc0(length + CHUNK_BYTES);
    *is_found = false;
    for (int count; !*is_found && (count = unpack(part, window + length)) > 0;) {
        *is_found = memmem(window, length + (size_t)count, word, length);
        memmove(window, window + count, length);
    }
    return report_failure(part, error);
}
