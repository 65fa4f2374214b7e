#ifndef HT_REPORT_STYLE_H
#define HT_REPORT_STYLE_H

/* The page's style sheet, for a laptop, a phone and paper. */
extern const char ht_report_style[];

#endif
