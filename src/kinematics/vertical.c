#include "kinematics/vertical.h"

static const ht_choice axes[] = {
    {"+x", "along x"},   {"-x", "against x"}, {"+y", "along y"},
    {"-y", "against y"}, {"+z", "along z"},   {"-z", "against z"},
    {"x", "as +x"},      {"y", "as +y"},      {"z", "as +z"},
};

const ht_choice *ht_signed_axis_choice(size_t index) {
    return index < G_N_ELEMENTS(axes) ? &axes[index] : NULL;
}

int ht_signed_axis_find(const char *name) {
    const ht_choice *found = ht_choice_find(ht_signed_axis_choice, name);
    int index = found ? (int)(found - axes) : -1;
    return index < HT_SIGNED_AXES ? index : 2 * (index - HT_SIGNED_AXES);
}

const ht_option ht_vertical_options[] = {
    {"up", "AXIS",
     "the axis that points up: y (the default) in OpenXR and Unity, z in most motion capture, -y "
     "in a camera's frame",
     HT_OPTION_TEXT, .choice = ht_signed_axis_choice},
    {0},
};

ht_vertical ht_vertical_of(const char *option) {
    const char *name = option ? option : "y";
    int direction = ht_signed_axis_find(name);
    return (ht_vertical){direction / 2, direction % 2 ? -1 : 1, name};
}
