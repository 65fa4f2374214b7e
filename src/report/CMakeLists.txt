ht_module(report)
