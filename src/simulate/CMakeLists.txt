ht_module(simulate)
