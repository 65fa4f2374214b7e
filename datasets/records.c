/* The file is read a block at a time and cut into lines. A row with quotes goes through libcsv. One
 * without, as nearly all rows of a large file are, is only cut at its delimiters, which takes a
 * third of the time. */
#include "datasets/records.h"

#include <csv.h>
#include <errno.h>
#include <string.h>
#include <zlib.h>

enum {
    BLOCK_BYTES = 1 << 20, /* also the longest row */
    INFLATE_BYTES = 1 << 16,
};

struct ht_records {
    gzFile file;
    char *block; /* ends in a zero byte, at `filled` */
    size_t position, filled, line;
    bool committed, file_ended, quoted_row_ended;
    char delimiter;
    struct csv_parser parser;
    GString *text; /* the row's cells, each followed by a zero byte */
    char **cells;
    size_t count, capacity;
};

static bool refill(ht_records *records, ht_error *error) {
    size_t kept = records->filled - records->position;
    if (kept == BLOCK_BYTES)
        return ht_fail(error, "line %zu is longer than the limit of 1 MB; is this a table?",
                       records->line + 1);
    memmove(records->block, records->block + records->position, kept);
    int added = gzread(records->file, records->block + kept, BLOCK_BYTES - kept), status = Z_OK;
    gzerror(records->file, &status);
    if (status == Z_ERRNO)
        return ht_fail(error, "cannot be read (%s); name a CSV file", g_strerror(errno));
    if (status != Z_OK)
        return ht_fail(error, "the gzip data is damaged or cut off; copy the file again");
    records->position = 0;
    records->filled = kept + (size_t)added;
    records->block[records->filled] = '\0';
    records->file_ended = records->filled < BLOCK_BYTES;
    return true;
}

static bool check_format(const char *start, ht_error *error) {
    if (g_str_has_prefix(start, "PK\3\4") || g_str_has_prefix(start, "\xd0\xcf\x11\xe0"))
        return ht_fail(error, "is a workbook or a zip archive; save the sheet as CSV UTF-8");
    return true;
}

ht_records *ht_records_open(const char *path, ht_error *error) {
    gzFile file = gzopen(path, "rbe");
    if (!file) {
        ht_error_set(error, HT_ERROR_INPUT, "cannot be opened (%s); check the name",
                     g_strerror(errno));
        return NULL;
    }
    gzbuffer(file, INFLATE_BYTES);
    ht_records *records = g_new0(ht_records, 1);
    records->file = file;
    records->block = g_malloc(BLOCK_BYTES + 1);
    records->text = g_string_new(NULL);
    if (refill(records, error) && check_format(records->block, error))
        return records;
    ht_records_free(records);
    return NULL;
}

void ht_records_free(ht_records *records) {
    if (!records)
        return;
    gzclose(records->file);
    csv_free(&records->parser);
    g_string_free(records->text, TRUE);
    g_free(records->block);
    g_free(records->cells);
    g_free(records);
}

void ht_records_restart(ht_records *records, char delimiter) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    records->position =
        g_str_has_prefix(records->block, byte_order_mark) ? strlen(byte_order_mark) : 0;
    records->line = 0;
    records->delimiter = delimiter;
}

/* Gives the next line without its end, or NULL past the last. */
static bool next_line(ht_records *records, const char **line, size_t *length, ht_error *error) {
    for (;;) {
        *line = records->block + records->position;
        *length = strcspn(*line, "\r\n");
        size_t end = records->position + *length;
        /* A line end in the block's last byte may be the first half of CR LF. */
        if (end + 1 < records->filled || records->file_ended || !records->committed)
            break;
        if (!refill(records, error))
            return false;
    }
    if (records->position == records->filled) {
        *line = NULL;
        return true;
    }
    records->line++;
    const char *end = *line + *length;
    unsigned char all_bits = 0;
    for (const char *byte = *line; byte < end; byte++)
        all_bits |= (unsigned char)*byte;
    records->position += *length + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    bool has_zero_byte = !*end && records->position < records->filled;
    if (has_zero_byte || (all_bits > 127 && !g_utf8_validate_len(*line, *length, NULL)))
        return ht_fail(error, "line %zu is not UTF-8 text; save the file as CSV UTF-8",
                       records->line);
    return true;
}

bool ht_records_commit(ht_records *records, char delimiter, size_t line, ht_error *error) {
    ht_records_restart(records, delimiter);
    const char *text = NULL;
    for (size_t skipped = 1, length = 0; skipped < line; skipped++)
        if (!next_line(records, &text, &length, error))
            return false;
    records->committed = true;
    return true;
}

/* Spaces, tabs and no-break spaces. */
static size_t blank_length(const char *text) {
    return *text == ' ' || *text == '\t' ? 1 : text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

static void add_cell(ht_records *records, char *start, char *end) {
    if (records->count == records->capacity) {
        records->capacity = 2 * records->capacity + 16;
        records->cells = g_renew(char *, records->cells, records->capacity);
    }
    *end = '\0';
    for (size_t blank; (blank = blank_length(start));)
        start += blank;
    while (end > start) {
        char *last = end - (end[-1] == '\xa0' ? 2 : 1);
        if (!blank_length(last))
            break;
        *(end = last) = '\0';
    }
    records->cells[records->count++] = start;
}

static void cut_cells(ht_records *records, char delimiter) {
    char *start = records->text->str, *end = start + records->text->len;
    while (start < end) {
        char *cut = rawmemchr(start, delimiter);
        add_cell(records, start, cut);
        start = cut + 1;
    }
}

static void take_quoted_cell(void *cell, size_t length, void *context) {
    ht_records *records = context;
    g_string_append_len(records->text, cell, (gssize)length);
    g_string_append_c(records->text, '\0');
}

static void end_quoted_row(G_GNUC_UNUSED int terminator, void *context) {
    ((ht_records *)context)->quoted_row_ended = true;
}

/* A quoted cell may go on over further lines. */
static bool read_quoted_row(ht_records *records, const char *line, size_t length, ht_error *error) {
    size_t first_line = records->line;
    csv_free(&records->parser);
    csv_init(&records->parser, CSV_STRICT);
    csv_set_delim(&records->parser, (unsigned char)records->delimiter);
    records->quoted_row_ended = false;
    for (size_t total = length; line && total < BLOCK_BYTES; total += length + 1) {
        if (csv_parse(&records->parser, line, length, take_quoted_cell, NULL, records) != length)
            break;
        csv_parse(&records->parser, "\n", 1, take_quoted_cell, end_quoted_row, records);
        if (records->quoted_row_ended)
            return true;
        if (!next_line(records, &line, &length, error))
            return false;
    }
    return ht_fail(error,
                   "line %zu has a stray quote; put the whole cell in quotes, and double any "
                   "quote inside it",
                   first_line);
}

bool ht_records_next(ht_records *records, ht_row *row, ht_error *error) {
    const char *line = NULL;
    size_t length = 0;
    if (!next_line(records, &line, &length, error))
        return false;
    *row = (ht_row){.line = records->line};
    if (!line)
        return true;
    records->count = 0;
    g_string_truncate(records->text, 0);
    if (memchr(line, '"', length)) {
        if (!read_quoted_row(records, line, length, error))
            return false;
        cut_cells(records, '\0');
    } else {
        g_string_append_len(records->text, line, (gssize)length);
        g_string_append_c(records->text, records->delimiter);
        cut_cells(records, records->delimiter);
    }
    row->cells = records->cells;
    row->count = records->count;
    return true;
}
