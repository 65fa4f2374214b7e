#ifndef HT_CORE_FILE_H
#define HT_CORE_FILE_H

#include "core/error.h"
#include "core/rows.h"

/* Writes the file whole or not at all, making its folder if need be. */
bool ht_file_write(const char *path, const GString *content, ht_error *error);
bool ht_file_write_rows(const char *path, const ht_rows *rows, ht_error *error);

/* The same for a file too large to hold: `next` appends a part to the empty `part` in each call,
 * and nothing at the end. The parts go to `path` + HT_PARTIAL_ENDING first, which must not exist.
 */
#define HT_PARTIAL_ENDING ".partial"
bool ht_file_write_parts(const char *path, bool (*next)(void *context, GString *part, ht_error *),
                         void *context, ht_error *error);

/* For a write that ends in a rename to `path`: refuses all but a plain file, and makes its folder.
 */
bool ht_file_prepare(const char *path, ht_error *error);

/* Always false, with a message that gives the cause. */
bool ht_fail_writing(const char *path, const char *cause, ht_error *error);

/* Makes the folder and its parents. */
bool ht_folder_make(const char *path, ht_error *error);

/* Whether both names lead to one existing file, so that an output would replace an input. */
bool ht_file_is_same(const char *first, const char *second);

/* Fails if it would. Either may be NULL. */
bool ht_file_check_output(const char *output, const char *input, ht_error *error);

#endif
