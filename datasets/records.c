/* The file is read a block at a time, and its lines go through libcsv. That alone takes nearly half
 * of pandas's time, so a row without quotes, as nearly all rows of a large file are, takes a short
 * cut: it is searched for delimiters eight bytes at a time, and cut where it lies. */
#include "datasets/records.h"

#include "datasets/byte_source.h"
#include "datasets/sheets.h"

#include <csv.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 1 << 20, /* also the longest row */
};

struct ht_records {
    ht_sheets *sheets; /* stands in for all the rest, unless NULL */
    char *path;
    ht_byte_source *file;
    FILE *pipe;  /* stands in for `file`, which would wait to fill its buffer */
    char *block; /* a word of zero bytes follows its `filled` ones */
    size_t position, filled, line;
    bool committed, file_ended, row_ended, follows_return;
    char delimiter;
    struct csv_parser parser;
    GString *text; /* the row's cells, each followed by a zero byte */
    char **cells;
    size_t count, capacity;
};

static bool fail_long_line(const ht_records *records, ht_error *error) {
    return ht_fail(error, "line %zu is longer than the limit of 1 MB; is this a table?",
                   records->line + 1);
}

static bool add_block(ht_records *records, ht_error *error) {
    size_t added = 0;
    if (!ht_byte_source_read(records->file, records->block + records->filled,
                             BLOCK_BYTES - records->filled, &added, error))
        return false;
    records->filled += added;
    records->file_ended = records->filled < BLOCK_BYTES;
    return true;
}

/* Ends the line in CR LF, whatever it had, so that nothing waits to see what follows a CR. */
static bool add_line(ht_records *records, ht_error *error) {
    int byte = getc_unlocked(records->pipe);
    if (byte == '\n' && records->follows_return)
        byte = getc_unlocked(records->pipe);
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = getc_unlocked(records->pipe)) {
        if (records->filled >= BLOCK_BYTES)
            return fail_long_line(records, error);
        records->block[records->filled++] = (char)byte;
    }
    records->follows_return = byte == '\r';
    records->file_ended = byte == EOF;
    if (byte != EOF) {
        records->block[records->filled++] = '\r';
        records->block[records->filled++] = '\n';
    }
    return !ferror(records->pipe) || ht_fail_unreadable(error);
}

static bool refill(ht_records *records, ht_error *error) {
    size_t kept = records->filled - records->position;
    if (kept >= BLOCK_BYTES)
        return fail_long_line(records, error);
    memmove(records->block, records->block + records->position, kept);
    records->position = 0;
    records->filled = kept;
    bool is_added = records->pipe ? add_line(records, error) : add_block(records, error);
    memset(records->block + records->filled, 0, sizeof(uint64_t));
    return is_added;
}

static bool open_format(ht_records *records, const char *path, ht_error *error) {
    g_autofree char *name = g_path_get_basename(path);
    if (records->pipe && (g_str_has_prefix(records->block, "\x1f\x8b") ||
                          g_str_has_prefix(records->block, "PK\3\4")))
        return ht_fail(error, "is gzip data or a workbook; send plain text, or name the file");
    if (g_str_has_prefix(name, "~$"))
        return ht_fail(error, "is Excel's mark that a workbook is open; name the workbook itself");
    if (g_str_has_prefix(records->block, "\xd0\xcf\x11\xe0"))
        return ht_fail(error, "is an .xls workbook, or one with a password; save it as .xlsx "
                              "without one, or as CSV UTF-8");
    if (!g_str_has_prefix(records->block, "PK\3\4"))
        return true;
    records->sheets = ht_sheets_open(path, error);
    return records->sheets != NULL;
}

/* Takes over `file` or `pipe`; with neither, errno says why. */
static ht_records *start_reading(const char *path, ht_byte_source *file, FILE *pipe,
                                 ht_error *error) {
    if (!file && !pipe) {
        ht_error_set(error, HT_ERROR_INPUT, "cannot be opened (%s); check the name",
                     g_strerror(errno));
        return NULL;
    }
    ht_records *records = g_new0(ht_records, 1);
    records->path = g_strdup(path);
    records->file = file;
    records->pipe = pipe;
    records->block = g_malloc(BLOCK_BYTES + strlen("\r\n") + sizeof(uint64_t));
    records->text = g_string_new(NULL);
    csv_init(&records->parser, CSV_STRICT | CSV_REPALL_NL);
    csv_set_blk_size(&records->parser, BLOCK_BYTES);
    if (refill(records, error) && open_format(records, path, error))
        return records;
    ht_records_free(records);
    return NULL;
}

ht_records *ht_records_open(const char *path, ht_error *error) {
    return start_reading(path, ht_byte_source_open(path), NULL, error);
}

ht_records *ht_records_open_live(const char *path, ht_error *error) {
    bool is_input = g_str_equal(path, "-");
    struct stat status;
    if ((is_input ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
        S_ISREG(status.st_mode))
        return ht_records_open(is_input ? "/dev/stdin" : path, error);
    return start_reading(path, NULL, is_input ? stdin : fopen(path, "rbe"), error);
}

bool ht_records_await_line(ht_records *records) {
    ht_error left_to_the_header;
    records->position = 0;
    return records->pipe && !records->file_ended && refill(records, &left_to_the_header);
}

void ht_records_free(ht_records *records) {
    if (!records)
        return;
    ht_sheets_free(records->sheets);
    ht_byte_source_free(records->file);
    if (records->pipe && records->pipe != stdin)
        (void)fclose(records->pipe);
    csv_free(&records->parser);
    g_string_free(records->text, TRUE);
    g_free(records->path);
    g_free(records->block);
    g_free(records->cells);
    g_free(records);
}

const char *ht_records_sheet_name(const ht_records *records, size_t index) {
    return records->sheets ? ht_sheets_name(records->sheets, index) : NULL;
}

void ht_records_choose_sheet(ht_records *records, size_t index) {
    ht_sheets_choose(records->sheets, index);
}

void ht_records_restart(ht_records *records, char delimiter) {
    if (records->sheets)
        ht_sheets_restart(records->sheets);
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
    records->position += *length + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    bool has_zero_byte = !*end && records->position < records->filled;
    if (has_zero_byte || !g_utf8_validate_len(*line, *length, NULL))
        return ht_fail(error, "line %zu is not UTF-8 text; save the file as CSV UTF-8",
                       records->line);
    return true;
}

bool ht_records_commit(ht_records *records, char delimiter, size_t line, ht_error *error) {
    if (records->sheets) {
        ht_sheets_commit(records->sheets, line);
        return true;
    }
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

static char *trimmed(char *start) {
    for (size_t blank; (blank = blank_length(start));)
        start += blank;
    for (char *end = start + strlen(start); end > start; *end = '\0') {
        end -= end[-1] == '\xa0' ? 2 : 1;
        if (!blank_length(end))
            break;
    }
    return start;
}

static void trim_cells(ht_records *records) {
    for (size_t i = 0; i < records->count; i++)
        records->cells[i] = trimmed(records->cells[i]);
}

static inline void add_cell(ht_records *records, char *start) {
    if (records->count == records->capacity) {
        records->capacity = 2 * records->capacity + 16;
        records->cells = g_renew(char *, records->cells, records->capacity);
    }
    records->cells[records->count++] = start;
}

/* Sets the top bit of each byte that is the delimiter, is not ASCII, or is a quote or below one. */
static inline uint64_t notable_bytes(const char *text, char delimiter) {
    const uint64_t ones = UINT64_MAX / 255, low = ones * 127;
    uint64_t word = 0;
    memcpy(&word, text, sizeof word);
    word = GUINT64_FROM_LE(word);
    uint64_t above_quote = (word & low) + ones * (127 - '"');
    uint64_t not_delimiter = ((word & low) ^ (ones * (uint64_t)delimiter)) + low;
    return (word | ~(above_quote & not_delimiter)) & ~low;
}

/* Notes the cells' starts and gives the line's end, or NULL at a quote or at the block's end. */
static char *scan_plain_row(ht_records *records, char *start, bool *is_bare) {
    char delimiter = records->delimiter;
    add_cell(records, start);
    for (char *word = start;; word += sizeof(uint64_t))
        for (uint64_t found = notable_bytes(word, delimiter); found; found &= found - 1) {
            char *byte = word + __builtin_ctzll(found) / 8;
            if (*byte == delimiter)
                add_cell(records, byte + 1);
            else if (*byte == '\n' || *byte == '\r')
                return byte[1] ? byte : NULL;
            else if (*byte == '"' || !*byte)
                return NULL;
            else
                *is_bare = false;
        }
}

static bool cut_plain_row(ht_records *records, ht_row *row) {
    bool is_bare = true; /* ASCII without spaces */
    char *start = records->block + records->position;
    char *end = scan_plain_row(records, start, &is_bare);
    if (!end || (!is_bare && !g_utf8_validate_len(start, (size_t)(end - start), NULL)))
        return false;
    records->position += (size_t)(end - start) + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
    records->line++;
    row->text = start;
    row->bytes = (size_t)(end + 1 - start);
    *end = '\0';
    for (size_t i = 1; i < records->count; i++)
        records->cells[i][-1] = '\0';
    if (!is_bare)
        trim_cells(records);
    return true;
}

static void take_cell(void *cell, size_t length, void *context) {
    ht_records *records = context;
    g_string_append_len(records->text, cell, (gssize)length);
    g_string_append_c(records->text, '\0');
}

static void end_row(G_GNUC_UNUSED int terminator, void *context) {
    ((ht_records *)context)->row_ended = true;
}

/* A quoted cell may go on over further lines. */
static bool parse_row(ht_records *records, const char *line, size_t length, ht_error *error) {
    size_t first_line = records->line;
    csv_fini(&records->parser, NULL, NULL, NULL); /* forgets a row that failed */
    csv_set_delim(&records->parser, (unsigned char)records->delimiter);
    g_string_truncate(records->text, 0);
    records->row_ended = false;
    for (size_t total = length; line && total < BLOCK_BYTES; total += length + 1) {
        if (csv_parse(&records->parser, line, length, take_cell, NULL, records) != length)
            break;
        csv_parse(&records->parser, "\n", 1, take_cell, end_row, records);
        if (records->row_ended)
            return true;
        if (!next_line(records, &line, &length, error))
            return false;
    }
    return ht_fail(error,
                   "line %zu has a stray quote; put the whole cell in quotes, and double any "
                   "quote inside it",
                   first_line);
}

static bool next_sheet_row(ht_sheets *sheets, ht_row *row, ht_error *error) {
    if (!ht_sheets_next(sheets, row, error))
        return false;
    for (size_t i = 0; i < row->count; i++)
        row->cells[i] = trimmed(row->cells[i]);
    return true;
}

bool ht_records_next(ht_records *records, ht_row *row, ht_error *error) {
    if (records->sheets)
        return next_sheet_row(records->sheets, row, error);
    *row = (ht_row){.line = records->line + 1};
    records->count = 0;
    bool awaits_line = records->pipe && records->committed && !records->file_ended &&
                       records->position == records->filled;
    if (awaits_line && !refill(records, error))
        return false;
    if (!records->committed || !cut_plain_row(records, row)) {
        const char *line = NULL;
        size_t length = 0;
        if (!next_line(records, &line, &length, error))
            return false;
        if (!line)
            return true;
        if (!parse_row(records, line, length, error))
            return false;
        records->count = 0;
        char *cell = records->text->str, *end = cell + records->text->len;
        do
            add_cell(records, cell);
        while ((cell += strlen(cell) + 1) < end);
        trim_cells(records);
        row->text = records->text->str;
        row->bytes = records->text->len;
    }
    row->cells = records->cells;
    row->count = records->count;
    return true;
}

static size_t count_lines(const char *path, size_t enough) {
    g_autoptr(ht_byte_source) file = ht_byte_source_open(path);
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    size_t feeds = 0, returns = 0, count = 1;
    ht_error left_to_the_reader;
    while (file && count > 0 && MAX(feeds, returns) < enough &&
           ht_byte_source_read(file, block, BLOCK_BYTES, &count, &left_to_the_reader))
        for (size_t i = 0; i < count; i++) {
            feeds += block[i] == '\n';
            returns += block[i] == '\r';
        }
    return MAX(feeds, returns);
}

bool ht_records_foresee_excess(const ht_records *records, size_t limit) {
    return !records->sheets && records->file &&
           (double)records->line > 0.5 * ht_byte_source_share(records->file) * (double)limit &&
           count_lines(records->path, limit + 1) > limit;
}
