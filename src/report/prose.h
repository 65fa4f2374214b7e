/* The account of the method, as plain sentences for a paper. It says only what was done. */
#ifndef HT_REPORT_PROSE_H
#define HT_REPORT_PROSE_H

#include "report/wording.h"

/* In the order of the list of references. */
typedef enum {
    HT_WORK_BENJAMINI,
    HT_WORK_BESAG,
    HT_WORK_BREIMAN,
    HT_WORK_CHANG,
    HT_WORK_CLEVELAND,
    HT_WORK_LEE,
    HT_WORK_MIKHEEV,
    HT_WORK_OJALA,
    HT_WORK_RAUCH,
    HT_WORK_SAVITZKY,
    HT_WORK_COUNT,
} ht_cited_work;

typedef struct {
    const ht_overview *overview;
    GString *text;
    bool cited[HT_WORK_COUNT];
} ht_prose;

#define ht_say(prose, ...) g_string_append_printf((prose)->text, __VA_ARGS__)

/* "Cleveland, 1979". The work joins the references. */
const char *ht_cite(ht_prose *prose, ht_cited_work work);
/* As the list of references has it. */
const char *ht_reference(ht_cited_work work);

/* An option's value, or "" if it has none or took no part. Lives as long as the process. */
const char *ht_prose_option(const ht_prose *prose, const char *name);

/* As it was typed, without padding zeros. */
ht_numeral ht_as_typed(double value);

/* What stands before item `index` of `count` in "a, b and c". */
const char *ht_list_joint(size_t index, size_t count);

/* Each sentence ends in a space. */
void ht_say_measurement(ht_prose *prose);
void ht_say_statistics(ht_prose *prose);

#endif
