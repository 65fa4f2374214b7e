/* Student's t and Fisher's F. Degrees of freedom need not be whole. */
#ifndef HT_STATS_DISTRIBUTIONS_H
#define HT_STATS_DISTRIBUTIONS_H

/* Every interval here is a two-sided 95% confidence interval. */
typedef struct {
    double low, high;
} ht_bounds;

/* The chance of an F above `f`. For a two-sided t-test, F is t² and `df1` is 1. */
double ht_f_tail(double f, double df1, double df2);

/* How many standard errors an interval reaches each way. */
double ht_t_reach(double df);

/* The interval of the noncentrality, given an observed statistic. */
ht_bounds ht_t_noncentrality(double t, double df);
ht_bounds ht_f_noncentrality(double f, double df1, double df2);

#endif
