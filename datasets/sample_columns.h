/* Where a table of samples keeps its times and joints. */
#ifndef HT_DATASETS_SAMPLE_COLUMNS_H
#define HT_DATASETS_SAMPLE_COLUMNS_H

#include "datasets/header.h"
#include "datasets/skeleton.h"

/* Each may be HT_NO_COLUMN, except x and y. */
typedef struct {
    int status, position[HT_MAX_AXES], confidence, orientation[4];
} ht_joint_columns;

/* Free it with g_free. */
typedef struct {
    int participant, trial, time, joint_count;
    ht_joint_columns joints[];
} ht_sample_columns;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_sample_columns, g_free)

/* The names by which the header is told from a title, in a list that ends in NULL. */
extern const char *const HT_SAMPLE_HEADER_NAMES[];

/* Finds the columns of a joint's `parts`, such as x or qw. */
bool ht_joint_require(const ht_header *header, const char *joint, const char *const *parts,
                      int count, int *columns, ht_error *error);

/* Of the position alone; `joint` is NULL for plain x and y. */
ht_sample_columns *ht_sample_columns_of_joint(const ht_header *header, const char *joint,
                                              ht_error *error);

/* Of the joints of `wanted`, or with NULL of all. `skeleton` receives a new list of them. */
ht_sample_columns *ht_sample_columns_of_skeleton(const ht_header *header, const ht_skeleton *wanted,
                                                 ht_skeleton **skeleton, ht_error *error);

/* Always false, for a table whose positions do not have the `wanted` number of axes. */
bool ht_fail_axes(const ht_header *header, int wanted, ht_error *error);

#endif
