"""Writes the parts of small workbooks with every kind of cell, in the form of fuzz_workbooks.c."""

import sys
from pathlib import Path

from workbooks import bare_parts

HEADER = '<row r="2">' + "".join(f'<c t="s"><v>{i}</v></c>' for i in range(3)) + "</row>"
STRINGS = (
    "<si><t>trial</t></si><si><r><t>手 </t></r><r><t>a_x000D_</t></r><rPh><t>te</t></rPh></si>"
    "<si><t>_x005F_b\u00a0</t></si>"
)
CODES = ["00", "&quot;P&quot;\\é000;@", "[$-409]d-mmm_)", "[h]:mm:ss.0"]
STYLES = (
    "<numFmts>"
    + "".join(f'<numFmt numFmtId="{164 + i}" formatCode="{c}"/>' for i, c in enumerate(CODES))
    + "</numFmts><cellXfs>"
    + "".join(f'<xf numFmtId="{i}"/>' for i in (0, 164, 165, 166, 167, 22))
    + "</cellXfs>"
)
ROWS = {
    "numbers": '<row><c s="1"><v>1</v></c><c><v>0.10000000000000001</v></c><c><v>7.0E-2</v></c>'
    '</row><row r="9"><c r="A9" s="2"><v>2.0</v></c><c r="C9"><f>A9</f><v>2</v></c></row>',
    "dates": '<row><c s="3"><v>45000</v></c><c s="4"><v>1.25</v></c><c s="5"><v>59.9</v></c></row>'
    '<row><c t="d"><v>2024-03-01T00:00:00</v></c></row>',
    "others": '<row><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c><c t="str"><f/><v/></c></row>'
    '<row><c/><c t="inlineStr"><is><t>1,5</t><rPh><t>x</t></rPh></is></c></row>',
}
MERGES = '<mergeCells><mergeCell ref="A3:A4"/><mergeCell ref="B1:C2"/></mergeCells>'
SETTINGS = {
    "numbers": '<calcPr fullCalcOnLoad="1"/>',
    "dates": '<workbookPr date1904="true"/>',
    "others": '<sheet name="input" state="visible" r:id="worksheet"/>',
}

for name, rows in ROWS.items():
    parts = bare_parts(HEADER + rows, MERGES, STRINGS, STYLES, SETTINGS[name])
    text = "\f".join(piece for part in parts.items() for piece in part)
    (Path(sys.argv[1]) / name).write_bytes(text.encode())
