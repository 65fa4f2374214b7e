/* The trials as points in a plane, in several ways, for pictures. No score depends on them. */
#ifndef HT_CLASSIFIERS_EMBEDDING_H
#define HT_CLASSIFIERS_EMBEDDING_H

#include "classifiers/evaluate.h"

enum {
    HT_EMBEDDING_NEIGHBOURS = 12, /* of LLE */
    /* With fewer rows, LLE and t-SNE have no neighbourhoods to speak of. */
    HT_LEAST_ROWS_FOR_NEIGHBOURS = 20,
};

typedef struct {
    int rows; /* the most; 0 for no pictures */
} ht_embedding_settings;

ht_embedding_settings ht_embedding_defaults(void);
extern const ht_option ht_embedding_options[];

typedef enum {
    HT_VIEW_FEATURES, /* the two most important, in their own units; NaN for missing */
    HT_VIEW_PCA,
    HT_VIEW_LLE,
    HT_VIEW_TSNE,
    HT_VIEW_COUNT
} ht_view;

/* How often a row's nearest other row has the same key, and how often a random other row has. */
typedef struct {
    double nearest, chance;
} ht_company;

typedef struct {
    size_t count;
    int *rows;                        /* of the table, rising */
    ht_matrix *places[HT_VIEW_COUNT]; /* `count` by 2; NULL where the table is too small */
    size_t features[2];               /* the columns of HT_VIEW_FEATURES */
    double variance_shares[2];        /* of HT_VIEW_PCA */
    double perplexity;                /* of HT_VIEW_TSNE */
    ht_company by_class, by_group;    /* among the standardised features */
} ht_embedding;

/* Of all rows, or past the settings' number, of a sample that thins the largest classes first. NULL
 * when no pictures are wanted or fewer than two features are ranked. Needs ht_linalg_load. */
ht_embedding *ht_embed(const ht_labelled_rows *table, const ht_evaluation *evaluation,
                       const ht_embedding_settings *settings, const ht_work_settings *work);
void ht_embedding_free(ht_embedding *embedding);

#endif
