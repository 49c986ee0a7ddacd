"""Small documents, made on the spot."""

import io

from reportlab.pdfgen.canvas import Canvas

from extraction.documents.render import render_page

ROWS = [("Invoice number", "INV-2041"), ("Issued by the seller on", "14 March 2026"), ("Total with tax", "1,490.98")]
TEXT = "\n".join("\t".join(row) for row in ROWS)


def invoice(canvas):
    for index, (label, value) in enumerate(ROWS):
        canvas.drawString(40, 220 - 24 * index, label)
        canvas.drawRightString(280, 220 - 24 * index, value)


def pdf(*pages, size=(320, 260), **options):
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=size, **options)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def picture():
    return render_page(pdf(invoice), 1, scale=2.5)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def boxes_hold_the_ink(data, page):
    """Every word's box has ink in it, and hardly any ink lies outside the boxes."""
    image = render_page(data, page.number).convert("L").point(lambda level: 255 * (level < 140))
    total = image.histogram()[255]
    boxes = [[round(2 * edge) for edge in word.box] for line in page.lines for word in line.words]
    inked = all(image.crop(box).getbbox() for box in boxes)
    for box in boxes:
        image.paste(0, box)
    return inked and image.histogram()[255] < 0.1 * total
