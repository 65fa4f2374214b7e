#include "report/prose.h"

static const struct {
    const char *citation, *reference;
} works[HT_WORK_COUNT] = {
    [HT_WORK_BENJAMINI] = {"Benjamini & Hochberg, 1995",
                           "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery "
                           "rate: A practical and powerful approach to multiple testing. Journal "
                           "of the Royal Statistical Society, Series B, 57(1), 289-300."},
    [HT_WORK_BESAG] = {"Besag & Clifford, 1991",
                       "Besag, J., & Clifford, P. (1991). Sequential Monte Carlo p-values. "
                       "Biometrika, 78(2), 301-304."},
    [HT_WORK_BREIMAN] = {"Breiman, 2001",
                         "Breiman, L. (2001). Random forests. Machine Learning, 45(1), 5-32."},
    [HT_WORK_CHANG] =
        {"Chang & Lin, 2011",
         "Chang, C.-C., & Lin, C.-J. (2011). LIBSVM: A library for support vector machines. ACM "
         "Transactions on Intelligent Systems and Technology, 2(3), 27."},
    [HT_WORK_CLEVELAND] =
        {"Cleveland, 1979",
         "Cleveland, W. S. (1979). Robust locally weighted regression and smoothing scatterplots. "
         "Journal of the American Statistical Association, 74(368), 829-836."},
    [HT_WORK_LEE] = {"Lee, Han & Whang, 2007",
                     "Lee, J.-G., Han, J., & Whang, K.-Y. (2007). Trajectory clustering: A "
                     "partition-and-group framework. Proceedings of the 2007 ACM SIGMOD "
                     "International Conference on Management of Data, 593-604."},
    [HT_WORK_MIKHEEV] =
        {"Mikheev, 2018",
         "Mikheev, D. (2018). Analysis of hand movements in 3D touch screen usability experiment. "
         "Master's thesis, Lappeenranta University of Technology."},
    [HT_WORK_OJALA] =
        {"Ojala & Garriga, 2010",
         "Ojala, M., & Garriga, G. C. (2010). Permutation tests for studying classifier "
         "performance. Journal of Machine Learning Research, 11, 1833-1863."},
    [HT_WORK_RAUCH] = {"Rauch et al., 1965",
                       "Rauch, H. E., Tung, F., & Striebel, C. T. (1965). Maximum likelihood "
                       "estimates of linear dynamic systems. AIAA Journal, 3(8), 1445-1450."},
    [HT_WORK_SAVITZKY] =
        {"Savitzky & Golay, 1964",
         "Savitzky, A., & Golay, M. J. E. (1964). Smoothing and differentiation of data by "
         "simplified least squares procedures. Analytical Chemistry, 36(8), 1627-1639."},
};

const char *ht_cite(ht_prose *prose, ht_cited_work work) {
    prose->cited[work] = true;
    return works[work].citation;
}

const char *ht_reference(ht_cited_work work) {
    return works[work].reference;
}

const char *ht_prose_option(const ht_prose *prose, const char *name) {
    const ht_option_group *groups = prose->overview->input->settings;
    void *settings = NULL;
    const ht_option *option = groups ? ht_options_find(groups, name, &settings) : NULL;
    g_autofree char *value = option ? ht_option_format(option, settings) : NULL;
    return value ? g_intern_string(value) : "";
}

ht_numeral ht_as_typed(double value) {
    ht_numeral result;
    g_ascii_formatd(result.text, sizeof result.text, "%g", value);
    return result;
}

const char *ht_list_joint(size_t index, size_t count) {
    return index == 0 ? "" : index + 1 < count ? ", " : " and ";
}
