"""Writes a menu in both spellings, vectors of words and of sentences, and a log."""

import sys
from pathlib import Path

COLUMNS = "participant,trial,menu,target,pointing_time,consumed,symbol_search,symbol_coding\n"
TARGETS = ["owl", "fish > eel"]
TASKS = "".join(f"p{i % 4},{i},zoo,{TARGETS[i % 2]},1.{i},0.5,9,{8 + i % 4}\n" for i in range(12))
SEEDS = {
    "outline": "bird\n\towl\n\tsea bird\n\t\ttern\nfish\n\teel\n",
    "paths": "bird > owl\nbird > hen\nfish > eel\n",
    "words": "2 3\nowl 0.1 -2 3e-1\nhen 1 2 3\n",
    "sentences": "text,a,b\nowl,0.5,1\nsea bird,2,-1\n",
    "log": COLUMNS + TASKS,
}
for name, text in SEEDS.items():
    (Path(sys.argv[1]) / name).write_text(text)
