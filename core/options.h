/* Settings described once. A module keeps a plain settings struct, a function that gives its
 * defaults, and a table of ht_option; the command line, study.ini, --help and run.json all work
 * from that table. */
#ifndef HT_CORE_OPTIONS_H
#define HT_CORE_OPTIONS_H

#include "core/error.h"

#include <math.h>
#include <stddef.h>

#define HT_OPTION_AUTO (-INFINITY)

typedef enum {
    HT_OPTION_FLAG,    /* bool */
    HT_OPTION_INTEGER, /* int; below `minimum` stands for "not given" */
    HT_OPTION_NUMBER,  /* double, or `count` of them given as A,B,...; NaN stands for "not given" */
    HT_OPTION_TEXT,    /* const char *, which lives as long as the process; NULL for "not given" */
    HT_OPTION_CUSTOM,  /* whatever `parse` and `format` make of it */
} ht_option_kind;

/* The first member of every descriptor (tracker, filter, model) that an option can select. */
typedef struct {
    const char *name;
    const char *help;
} ht_choice;

typedef struct {
    const char *name; /* NULL ends a table */
    const char *value_name;
    const char *help;
    ht_option_kind kind;
    size_t offset; /* of the field in the settings struct */
    double minimum, maximum;
    int count;
    /* For text that must be one of a set: the choice at `index`, or NULL past the last. */
    const ht_choice *(*choice)(size_t index);
    /* As ht_options_set and ht_option_format, for the field of a custom option. */
    bool (*parse)(const char *text, void *field, ht_error *error);
    char *(*format)(const void *field);
    bool takes_auto;       /* a number may be given as "auto", which is stored as HT_OPTION_AUTO */
    bool last_is_optional; /* of `count` numbers; it is then NaN */
} ht_option;

/* A table with the struct that it fills. In an array, a NULL `options` ends the list. */
typedef struct {
    const ht_option *options;
    void *settings;
} ht_option_group;

/* Parses and checks `text`, and stores it in the option called `name`. An unknown name is an error
 * that suggests the nearest one. The message leaves it to the caller to say where the text stood.
 */
bool ht_options_set(const ht_option_group *groups, const char *name, const char *text,
                    ht_error *error);

/* That error. `further` is NULL, or more names to suggest from, in a list that ends in NULL. */
bool ht_options_fail_unknown(const ht_option_group *groups, const char *const *further,
                             const char *name, ht_error *error);

/* The option called `name`, or NULL. `settings`, if not NULL, receives its struct. */
const ht_option *ht_options_find(const ht_option_group *groups, const char *name, void **settings);

/* The option's value as ht_options_set would take it, or NULL if not given. The caller frees it. */
char *ht_option_format(const ht_option *option, const void *settings);

/* The parts of the above for HT_OPTION_NUMBER, for custom options that hold numbers. */
bool ht_option_parse_numbers(const ht_option *option, const char *text, double *numbers,
                             ht_error *error);
char *ht_option_format_numbers(const double *numbers, int count);

/* To 1 to 9 significant digits, for a setting that is chosen from data: it can then be typed, and a
 * few samples more or less give the same. */
double ht_option_rounded(double value, int digits);

/* For custom options that hold a set: the words of a list A,B as bits, by their places in `names`.
 * Gives NULL, or a word that is not among them, which the caller frees. */
char *ht_option_parse_set(const char *text, const char *const *names, int count, unsigned *bits);
/* NULL for the empty set. */
char *ht_option_format_set(unsigned bits, const char *const *names, int count);

/* The descriptor called `name`, or NULL. */
const ht_choice *ht_choice_find(const ht_choice *(*choice)(size_t index), const char *name);

/* "a, b, c". The caller frees it. */
char *ht_choice_names(const ht_choice *(*choice)(size_t index));

#endif
