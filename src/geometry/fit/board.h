/* Chessboards and ChArUco boards: describing one, printing it, and the pictures that show it. */
#ifndef HT_GEOMETRY_FIT_BOARD_H
#define HT_GEOMETRY_FIT_BOARD_H

#include "core/options.h"
#include "geometry/fit/bundle.h"

typedef struct {
    const char *kind, *dictionary;
    int squares[2];
    double square_mm, marker_mm;
} ht_board_settings;

ht_board_settings ht_board_defaults(void);
extern const ht_option ht_board_options[];

/* Reads "640x480" or "640,480". */
bool ht_size_parse(const char *text, int size[2]);

/* In millimetres. Loads the plugin. */
bool ht_board_make(const ht_board_settings *settings, ht_board *board, ht_error *error);

const ht_choice *ht_paper_choice(size_t index);

/* One page of SVG, at true size. The caller frees it. */
GString *ht_board_page(const ht_board_settings *settings, const char *paper, ht_error *error);

typedef struct {
    double seconds;
    double sharpness; /* comparable among views of one camera */
    int count;
    ht_mark *marks;
} ht_board_view;

/* What one camera saw of the board. */
typedef struct {
    char *name; /* of its file, for messages */
    int width, height;
    bool is_clip;  /* else still pictures */
    int searched;  /* pictures */
    GArray *views; /* in the order of time */
} ht_board_footage;

ht_board_footage *ht_board_footage_new(const char *name);
void ht_board_footage_free(ht_board_footage *footage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_board_footage, ht_board_footage_free)

/* As the plugin's find_board. If there are corners, fills `view`, whose marks the caller frees. */
int ht_board_find(const ht_board *board, const ht_grey *picture, ht_board_view *view);

/* Up to `most` sharp views that differ from each other. The caller frees the list alone. */
GPtrArray *ht_board_choose(const ht_board *board, const ht_board_footage *footage, int most);

/* A view for each time that the board was held still, averaged over that time. */
ht_board_footage *ht_board_holds(const ht_board_footage *footage);

#endif
