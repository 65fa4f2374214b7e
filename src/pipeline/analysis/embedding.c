#include "pipeline/analysis/embedding.h"

#include "core/linalg.h"
#include "datasets/writer.h"

#include <math.h>

bool ht_embedding_is_wanted(const ht_settings *settings) {
    return settings->embedding.rows > 0;
}

bool ht_results_embed(ht_results *results, ht_error *error) {
    if (!ht_embedding_is_wanted(&results->settings))
        return true;
    if (!ht_linalg_load(error))
        return false;
    results->embedding = ht_embed(&results->labelled->rows, results->evaluation,
                                  &results->settings.embedding, &results->settings.work);
    return true;
}

GString *ht_embedding_table(const ht_results *results) {
    const ht_embedding *embedding = results->embedding;
    if (!embedding)
        return NULL;
    const ht_labelled_rows *rows = &results->labelled->rows;
    const ht_table *table = results->features;
    int participant = ht_header_find(table->header, "participant");
    int trial = ht_header_find(table->header, "trial");
    GString *csv = g_string_new("row,participant,trial,condition,feature_1,feature_2,pca_1,pca_2,"
                                "lle_1,lle_2,tsne_1,tsne_2\n");
    for (size_t i = 0; i < embedding->count; i++) {
        size_t row = g_array_index(results->labelled->table_rows, size_t, embedding->rows[i]);
        ht_csv_number(csv, (double)row + 1);
        ht_csv_text(csv, ht_table_cell(table, row, participant));
        ht_csv_text(csv, ht_table_cell(table, row, trial));
        ht_csv_text(csv, rows->class_names[rows->classes[embedding->rows[i]]]);
        for (int view = 0; view < HT_VIEW_COUNT; view++)
            for (size_t axis = 0; axis < 2; axis++)
                ht_csv_number(csv, embedding->places[view] ? HT_AT(embedding->places[view], i, axis)
                                                           : NAN);
        ht_csv_end_row(csv);
    }
    return csv;
}
