ht_module(filters)
