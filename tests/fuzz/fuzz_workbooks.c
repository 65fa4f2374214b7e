/* Checksums keep mutations of a whole workbook from reaching its XML. So the input here is the
 * parts' names and contents, separated by form feeds, and is packed before it is read. */
#include "datasets/table.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>
#include <zip.h>

static void pack(const char *path, GStrv pieces) {
    zip_t *archive = zip_open(path, ZIP_CREATE, NULL);
    g_assert_nonnull(archive);
    for (; pieces[0] && pieces[1]; pieces += 2) {
        zip_source_t *content = zip_source_buffer(archive, pieces[1], strlen(pieces[1]), 0);
        zip_int64_t index = zip_file_add(archive, pieces[0], content, 0);
        if (index < 0)
            zip_source_free(content);
        else
            zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0);
    }
    if (zip_close(archive) != 0)
        zip_discard(archive);
}

void fuzz_file(const char *path) {
    g_autofree char *text = NULL, *packed = g_strconcat(path, ".xlsx", NULL);
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) pieces = g_strsplit(text, "\f", -1);
    pack(packed, pieces);
    ht_error error;
    g_autoptr(ht_table) table = ht_table_read(packed, (const char *[]){"trial", NULL}, &error);
    for (guint i = 0; table && i < table->cells->len; i++)
        g_assert_true(g_utf8_validate(table->cells->pdata[i], -1, NULL));
}
