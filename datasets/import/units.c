#include "datasets/import/units.h"

#include <string.h>

static const ht_unit lengths[] = {
    {{"m", "metres"}, 1},           {{"cm", "centimetres"}, 100}, {{"mm", "millimetres"}, 1000},
    {{"in", "inches"}, 1 / 0.0254}, {{"ft", "feet"}, 1 / 0.3048}, {{"px", "pixels"}, 0},
};
static const ht_unit times[] = {
    {{"s", "seconds"}, 1},
    {{"ms", "milliseconds"}, 1000},
    {{"frames", "frame numbers, with --fps"}, 0},
};

const ht_choice *ht_length_unit_choice(size_t index) {
    return index < G_N_ELEMENTS(lengths) ? &lengths[index].choice : NULL;
}

const ht_choice *ht_time_unit_choice(size_t index) {
    return index < G_N_ELEMENTS(times) ? &times[index].choice : NULL;
}

const ht_unit *ht_unit_find(const ht_choice *(*choice)(size_t index), const char *name) {
    g_autoptr(GString) word = g_string_ascii_down(g_string_new(name));
    g_string_replace(word, "meter", "metre", 1);
    for (size_t i = 0; choice(i); i++)
        if (g_str_equal(word->str, choice(i)->name) || g_str_equal(word->str, choice(i)->help))
            return (const ht_unit *)choice(i);
    return NULL;
}

const char *ht_heading_cut_unit(char *heading) {
    char *bracket = strrchr(heading, '(');
    if (!bracket || !g_str_has_suffix(bracket, ")"))
        return "";
    bracket[strlen(bracket) - 1] = '\0';
    *bracket = '\0';
    g_strchomp(heading);
    return bracket + 1;
}
