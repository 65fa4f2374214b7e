/* One XML file within a workbook's zip archive, parsed while it is unpacked. */
#ifndef HT_DATASETS_XLSX_PART_H
#define HT_DATASETS_XLSX_PART_H

#include "core/error.h"

#include <zip.h>

typedef struct ht_part ht_part;

/* Either may be NULL. Names come without their namespace prefix. `text` is what stood in the
 * element after its last child, and may be changed. */
typedef struct {
    void (*start)(ht_part *part, void *context, const char *name, const char **attributes);
    void (*end)(ht_part *part, void *context, const char *name, GString *text);
} ht_part_handlers;

ht_part *ht_part_open(zip_t *archive, const char *name, ht_part_handlers handlers, void *context,
                      ht_error *error);
void ht_part_free(ht_part *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_part, ht_part_free)

/* Parses on, until a handler pauses or the part ends. After a failure, it fails again. */
bool ht_part_continue(ht_part *part, ht_error *error);

/* Opens a part and parses all of it. */
bool ht_part_read(zip_t *archive, const char *name, ht_part_handlers handlers, void *context,
                  ht_error *error);

/* Whether the word stands anywhere in the part; several times faster than parsing it. */
bool ht_part_mentions(zip_t *archive, const char *name, const char *word, bool *is_found,
                      ht_error *error);

/* For handlers. */
void ht_part_pause(ht_part *part);
void ht_part_fail(ht_part *part, const char *format, ...) G_GNUC_PRINTF(2, 3);
void ht_part_fail_damaged(ht_part *part, const char *cause);

/* Empty when the element has no such attribute. */
const char *ht_attribute(const char **attributes, const char *name);
bool ht_attribute_is_true(const char **attributes, const char *name);

/* Reads a whole number from 0 to G_MAXINT; -1 for any other text. */
int ht_parse_index(const char *text);

/* Always false. */
bool ht_fail_damaged_workbook(const char *cause, ht_error *error);

#endif
