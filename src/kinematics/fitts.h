/* Fitts's law in five forms, and throughput as in ISO 9241-9. docs/fitts.md has the method. */
#ifndef HT_KINEMATICS_FITTS_H
#define HT_KINEMATICS_FITTS_H

#include "stats/distributions.h"
#include "stats/least_squares.h"

#include <stdbool.h>

typedef enum {
    HT_FORM_FITTS,
    HT_FORM_WELFORD,
    HT_FORM_SHANNON,
    HT_FORM_MEYER,
    HT_FORM_SPATIAL,
    HT_FORMS,
} ht_fitts_form;

/* What sorts trials into conditions. The angles are in degrees, the first from straight up. */
typedef enum {
    HT_TASK_DISTANCE,
    HT_TASK_WIDTH,
    HT_TASK_INCLINATION,
    HT_TASK_AZIMUTH,
    HT_TASK_PARTS,
} ht_task_part;

enum {
    HT_FEWEST_DIFFICULTIES = 3,
    HT_FEWEST_END_POINTS = 5,
};

extern const char *const HT_TASK_NAMES[HT_TASK_PARTS];
extern const struct ht_form_names { const char *key, *title, *formula; } HT_FORM_NAMES[HT_FORMS];

/* NaN marks what is not known. */
typedef struct {
    size_t row;
    int group, participant;
    double task[HT_TASK_PARTS], classes[HT_TASK_PARTS];
    double seconds;
    double travel, overshoot; /* along the task axis, in the end points' unit */
    double off_centre;        /* in any direction, in that unit */
    double miss;              /* 0 or 1 */
    const char *left_out;     /* the reason, or NULL */
    bool is_outlier;
} ht_fitts_trial;

/* Means over one condition: of one participant's trials, or of the participants' means. */
typedef struct {
    int participant;
    size_t condition, trials, participants;
    double distance, width, inclination, sine, cosine; /* the last two of the azimuth */
    double difficulty[HT_FORM_SPATIAL], seconds;
} ht_fitts_mean;

/* One participant at one distance and width. */
typedef struct {
    ht_fitts_mean mean;
    size_t end_points;
    double miss_share, effective_distance, effective_width, effective_difficulty, throughput;
} ht_fitts_cell;

typedef struct {
    int participant;
    size_t trials, cells; /* the latter with a throughput */
    double throughput, intercept, slope;
} ht_fitts_person;

typedef struct {
    bool is_fitted;
    ht_least_squares line;
    double held_out_error; /* root mean square, in seconds */
} ht_fitts_fit;

/* The trials of one level of --by. */
typedef struct {
    GArray *conditions, *cells, *people; /* of ht_fitts_mean, ht_fitts_cell and ht_fitts_person */
    size_t trials, difficulties;
    ht_fitts_fit fits[HT_FORMS];
    bool is_slight;     /* time rises, but no more than finding its ends could explain */
    ht_fitts_form best; /* by AIC */
    double baseline_error, miss_share, throughput;
    ht_bounds throughput_bounds;
} ht_fitts_group;

typedef struct {
    /* Given: */
    GArray *trials;                        /* of ht_fitts_trial; the analysis reorders them */
    GPtrArray *group_names, *participants; /* of text that lives elsewhere */
    bool has_directions;
    bool has_found_times; /* from onsets and offsets that were read off the speed */
    /* Found: */
    bool is_continuous[HT_TASK_PARTS];
    size_t outliers;
    ht_fitts_group *groups;
} ht_fitts;

ht_fitts *ht_fitts_new(void);
void ht_fitts_free(ht_fitts *fitts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_fitts, ht_fitts_free)

void ht_fitts_analyse(ht_fitts *fitts, bool keeps_outliers);

double ht_fitts_predict(const ht_fitts_group *group, ht_fitts_form form, const ht_fitts_mean *at);
ht_bounds ht_fitts_bounds(const ht_fitts_fit *fit, int term);

/* Whether time rises with the difficulty. Shannon's form decides, so that trying five does not
 * raise the chance of a false find. */
bool ht_fitts_holds(const ht_fitts_group *group);

#endif
