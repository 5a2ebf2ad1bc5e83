from tests.memories.documents.files import archive, sections, word

NAMESPACES = (
    'xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def part(root, content):
    return f"<w:{root} {NAMESPACES}>{content}</w:{root}>"


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def test_headings_lists_and_tables_keep_their_order():
    def build(document):
        document.add_heading("Handbook", 0)
        document.add_heading("Travel", 1)
        document.add_paragraph("Book early.")
        table = document.add_table(3, 2)
        for cell, text in zip(table._cells, ["City", "Rate", "Porto", "90", "", "95"], strict=True):
            cell.text = text
        table.cell(1, 0).merge(table.cell(2, 0))
        document.add_paragraph("Passport", "List Bullet")
        document.add_heading("Claims", 2)
        document.add_paragraph("Scan it", "List Number")
        document.add_paragraph("Send it", "List Number")

    assert sections(word(build=build)) == [
        ("Handbook > Travel", "Book early.\n\nCity | Rate\nPorto | 90\nPorto | 95\n\n- Passport"),
        ("Handbook > Travel > Claims", "1. Scan it\n2. Send it"),
    ]


def test_changes_are_accepted_and_boxes_controls_and_notes_are_read():
    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    body = (
        f'<w:p><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr>{run("Miete")}</w:p>'
        f"<w:sdt><w:sdtContent><w:p>{run('Rent is ')}<w:del>{run('900')}</w:del>"
        f"<w:ins>{run('950')}</w:ins>{run('hidden', '<w:vanish/>')}</w:p></w:sdtContent></w:sdt>"
        f"<w:p><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:p>"
    )
    style = '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>'
    note = f"<w:footnote><w:p>{run('From May.')}</w:p></w:footnote>"
    data = archive(
        {
            "word/document.xml": part("document", f"<w:body>{body}</w:body>"),
            "word/styles.xml": part("styles", style),
            "word/footnotes.xml": part("footnotes", note),
        }
    )
    assert sections(data) == [("Miete", "Rent is 950\n\nBoxed."), ("Notes", "From May.")]


def test_an_entity_cannot_bring_in_another_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("not for the document")
    declaration = f'<!DOCTYPE d [<!ENTITY other SYSTEM "{other.as_uri()}">]>'
    xml = declaration + part("document", f"<w:p>{run('Plain &other;')}</w:p>")
    assert sections(archive({"word/document.xml": xml})) == [("", "Plain")]
