#include "datasets/import/advice.h"

#include "datasets/import/format.h"

void ht_import_advise(const char *path, ht_error *error) {
    ht_import_settings settings = ht_import_defaults();
    g_autoptr(ht_source) source = ht_source_unread(path, &settings);
    ht_error cause;
    if (!ht_source_recognise(source, &cause)) {
        if (source->is_hdf5)
            ht_error_set(error, HT_ERROR_INPUT, "%s: %s", path, cause.message);
        return;
    }
    /* Tracker's t, x and y are those of samples too, so the first error is the apter. */
    if (source->format == &ht_import_tracker)
        return;
    g_autofree char *quoted = g_shell_quote(path);
    ht_error_set(error, HT_ERROR_INPUT,
                 "%s: is another tool's file (%s); make a study of it with: handtrace import %s "
                 "-o STUDY",
                 path, source->format->choice.name, quoted);
}
