"""Messages, and what they carry."""

import base64
import quopri
from email.message import EmailMessage

import pytest
from PIL import Image

from extraction.documents import codec
from extraction.documents.parse import parse
from tests.documents import outlook
from tests.documents.making import TEXT, boxes_hold_the_ink, invoice, pdf, picture, saved

XML = b"<Bill><Number>INV-2041</Number></Bill>"
OTHER_XML = b"<Bill><Number>INV-7777</Number></Bill>"


def message(**files):
    mail = EmailMessage()
    mail["From"] = "billing@seller.example"
    mail.set_content("Please find it attached")
    for name, data in files.items():
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    return mail


def test_each_page_names_its_attachment_and_xml_stays_with_the_page_that_prints_it():
    data = message(a=OTHER_XML, b=b"Terms of sale", c=XML, d=pdf(invoice)).as_bytes()
    document = codec.load(codec.dump(parse(data)))
    assert [(each.name, each.kind, each.xml) for each in document.attachments] == [
        ("b", "text", ()),
        ("d", "pdf", (XML,)),
        ("a", "xml", (OTHER_XML,)),
    ]
    assert [page.attachment for page in document.pages] == [1, 2, 3, 0]
    assert all(boxes_hold_the_ink(data, page) for page in document.pages)


def test_xml_that_is_sent_alone_is_the_document():
    document = parse(message(a=XML).as_bytes())
    assert (document.kind, [page.cover for page in document.pages]) == ("xml", [False, True])
    assert document.text.startswith("Bill\nNumber:\tINV-2041")


def test_xml_beside_one_page_is_checked_against_it_even_if_they_share_nothing():
    document = parse(message(a=OTHER_XML, b=pdf(invoice)).as_bytes())
    assert [(each.kind, each.xml) for each in document.attachments] == [("pdf", (OTHER_XML,))]


@pytest.mark.parametrize("kind", ["rfc822", "global"])
@pytest.mark.parametrize(
    ("name", "encode"), [("base64", base64.encodebytes), ("quoted-printable", quopri.encodestring)]
)
def test_an_encoded_forwarded_message_is_opened(kind, name, encode):
    head = f"From: a@b.example\nContent-Type: multipart/mixed; boundary=x\n\n--x\nContent-Type: message/{kind}\n"
    inner = encode(message(a=pdf(invoice)).as_bytes()).decode()
    document = parse(f"{head}Content-Transfer-Encoding: {name}\n\n{inner}\n--x--\n".encode())
    assert (document.text[: len(TEXT)], document.gaps) == (TEXT, ())


def with_picture(image, markup):
    mail = message()
    mail.set_content(markup, subtype="html")
    mail.add_attachment(saved(image, "PNG"), "image", "png", filename="a.png", cid="<a@b>")
    return parse(mail.as_bytes())


@pytest.mark.parametrize("markup", ["<p>Hello", '<p>Hello<img src="cid:a@b">'], ids=["attached", "pasted in"])
def test_a_small_picture_with_a_content_id_is_read(markup):
    assert "INV-2041" in with_picture(picture().crop((0, 0, 800, 300)), markup).text


def test_an_icon_in_the_text_leaves_the_body_as_the_document():
    document = with_picture(Image.new("RGB", (40, 40)), '<p>Total 5<img src="cid:a@b">')
    assert ([page.cover for page in document.pages], document.attachments) == ([False], ())


def test_outlook_mail_is_read_with_its_attachments_and_those_that_it_forwards():
    inner = outlook.forwarded("Größe", outlook.attachment("b.pdf", pdf(invoice)))
    data = outlook.saved(outlook.message("See within", outlook.attachment("a.txt", b"Terms of sale"), inner))
    document = parse(data)
    assert [each.name for each in document.attachments] == ["a.txt", "b.pdf"]
    assert all(text in document.text for text in (TEXT, "Größe", "Subject: Your bill", "See within"))
    assert all(boxes_hold_the_ink(data, page) for page in document.pages)


def test_a_file_that_outlook_only_links_to_is_a_gap():
    assert "'a.pdf'" in parse(outlook.saved(outlook.message("Hello", outlook.attachment("a.pdf")))).gaps[0]


def test_outlook_html_and_names_that_are_no_addresses_are_read():
    sender = {outlook.SENDER_NAME: "Müller, Jo", outlook.SENDER: "/O=EXCHANGE/CN=JM", outlook.SUBJECT: "Größe"}
    inner = outlook.properties(sender | {outlook.TO: "Ünal, Al; Bo", outlook.HTML: b"<p>Total <b>5</b>"}, 24)
    data = outlook.saved(outlook.message("See within", outlook.attachment("Fw") | {outlook.INNER: inner}))
    text = parse(data).text
    assert all(shown in text for shown in ("Müller, Jo", "Ünal, Al; Bo", "Subject: Größe", "Total 5"))
