"""Writes rows as workbooks, with two independent writers or as bare XML."""

import zipfile

import openpyxl
import xlsxwriter

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def openpyxl_book(rows, title="Data"):
    book = openpyxl.Workbook()
    book.active.title = title
    for row in rows:
        book.active.append([None if cell == "" else cell for cell in row])
    return book


def save_with_openpyxl(path, rows):
    openpyxl_book(rows).save(path)


def save_with_xlsxwriter(path, rows, **options):
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False, **options}) as book:
        sheet = book.add_worksheet("Data")
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)


def links(**targets):
    items = [
        f'<Relationship Id="{k}" Type="{LINKS}/{k}" Target="{v}"/>' for k, v in targets.items()
    ]
    return f"<Relationships>{''.join(items)}</Relationships>"


def bare_parts(rows, after="", strings="", styles="", settings=""):
    """The files of a workbook whose sheet has the XML `rows`. All names have a prefix."""
    parts = {
        "book/main.xml": f'<workbook>{settings}<sheets><sheet name="Data" r:id="worksheet"/>'
        "</sheets></workbook>",
        "book/cells.xml": f"<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>",
        "words.xml": f"<sst>{strings}</sst>",
        "book/styles.xml": f"<styleSheet>{styles}</styleSheet>",
    }
    for name, text in parts.items():
        text = text.replace("<", "<x:").replace("<x:/", "</x:")
        parts[name] = text.replace(">", f' xmlns:x="{MAIN}" xmlns:r="{LINKS}">', 1)
    return {
        "_rels/.rels": links(officeDocument="book/main.xml"),
        "book/_rels/main.xml.rels": links(
            worksheet="/book/Cells.xml", sharedStrings="../words.xml", styles="styles.xml"
        ),
        **parts,
    }


def save_parts(path, parts, packing=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", packing) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
