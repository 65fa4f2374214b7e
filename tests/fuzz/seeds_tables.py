"""Writes small tables of each kind, in several saved forms, and a study.ini."""

import gzip
import sys
from pathlib import Path

from workbooks import save_with_xlsxwriter

TABLES = {
    "trials": "participant,trial,video,point_x,point_y,box_thumb_x,box_thumb_y,box_thumb_w,"
    "box_thumb_h,fps,start_frame,end_frame,exclude,side\n"
    "01,1,clips\\a.mp4,10.5,20,,,,,240,0,99,no,Zoe\u0308\n"
    '01,2,b.mp4,,,1,2,3,4,NA,,,sneezed,"\'=left ""x""\nhand"\n',
    "samples": "participant,trial,t,index_tip_x,index_tip_y,index_tip_z,wrist_x,wrist_y\n"
    "01,1,0,1.234,\u22122,3e-2,0,0\n01,1,0.01,NaN,2,3,0,0\n02,1.0,0.25,1,2,3,0,0\n",
    "track": "frame,t,x,y,confidence,status\n0,0,1.5,2,1,ok\n1,0.004,,,0,lost\nTotal,1,1,1,1,\n",
    "features": ",participant,trial,side,maxSpeed\n0,01,1,左,0.12345678901234567\n1,01,2,右,\n",
    "times": "frame,Time (ms)\n0,1700000000000.5\n1,1700000000004.75\n2,1.8e12\n",
    "list": "# timestamp format v2\n0\n4.2\n8\n",
    "dates": "True,2024-03-01T10:00:00.0041667+01:00\nTrue,2024-03-01 10:00:00.5Z\n",
}
FORMS = {
    "csv": lambda text: text.encode(),
    "semicolons": lambda text: text.replace(",", ";").replace(".", ",").encode(),
    "titled": lambda text: ("\ufeffStudy\n\n" + text).replace(",", " \t").encode(),
    "gz": lambda text: gzip.compress(text.replace("\n", "\r\n").encode(), mtime=0),
}
SETTINGS = "\ufeff; ours\r\n[a]\nWindow = 80\nseed=3\n# more\nsimulated = true\nlabel = side\n"

folder = Path(sys.argv[1])
for name, text in TABLES.items():
    for form, save in FORMS.items():
        (folder / f"{name}.{form}").write_bytes(save(text))
(folder / "study.ini").write_bytes(SETTINGS.encode())
(folder / "page.tif").write_bytes(b"II*\0\x08\0\0\0\1" + bytes(17))
save_with_xlsxwriter(folder / "book.xlsx", [["t", "x", "y"], [0, 1, 2], [0.1, 2, 3]])
