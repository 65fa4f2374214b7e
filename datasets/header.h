/* A table's column names. They match in any letter case, and with spaces for underscores. */
#ifndef HT_DATASETS_HEADER_H
#define HT_DATASETS_HEADER_H

#include "core/error.h"

enum {
    HT_NO_COLUMN = -1
};

typedef struct {
    char *path;    /* of the table, for messages */
    bool is_sheet; /* of a workbook, whose lines are called rows */
    int count;
    char **names; /* as written; empty for a column without one */
    char **keys;  /* as matched */
} ht_header;

/* Fails when two columns share a name. */
ht_header *ht_header_new(const char *path, const char *const *names, int count, ht_error *error);
void ht_header_free(ht_header *header);

/* For `return ht_fail_at(error, header, line, " has ...")`: begins the message with the table and
 * the line. */
#define ht_fail_at(error, header, line, format, ...)                                               \
    ht_fail(error, "%s: %s %zu" format, (header)->path, ht_line_word(header),                      \
            line __VA_OPT__(, ) __VA_ARGS__)

static inline const char *ht_line_word(const ht_header *header) {
    return header->is_sheet ? "row" : "line";
}

/* The form in which a name is matched. The caller frees it. */
char *ht_column_key(const char *name);

/* The column's index, or HT_NO_COLUMN. */
int ht_header_find(const ht_header *header, const char *name);

/* Fails with the nearest name, or else with all of them. */
bool ht_header_require(const ht_header *header, const char *name, int *column, ht_error *error);

/* What a table of another program may call its participants, less any underscores. Ends in NULL. */
extern const char *const HT_PEOPLE_COLUMNS[];

/* The column of the first of those names that is there, or HT_NO_COLUMN. */
int ht_header_find_people(const ht_header *header);

/* Whether the column says which trial a row is of. Such cells are text, whatever they look like. */
bool ht_header_is_identity(const ht_header *header, int column);

bool ht_header_names_files(const ht_header *header, int column);

/* For a copy of the column: its name as it was written, but an identity's in our own spelling. */
const char *ht_header_name_to_write(const ht_header *header, int column);

#endif
