"""The page behind a proxy that adds TLS."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from playwright.sync_api import expect

from tests.conftest import bill

HOST = "review.localhost"
"""Chromium takes any name under localhost for loopback, with no lookup."""


def self_signed(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string(f"CN={HOST}")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(secret + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


@contextmanager
def tls_proxy(url, context):
    """Passes everything on as it is, the Host header and WebSockets included."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with (
                suppress(OSError),
                context.wrap_socket(self.request, server_side=True) as outer,
                socket.create_connection(("127.0.0.1", urlsplit(url).port)) as inner,
            ):
                while True:
                    source = select.select([outer, inner], [], [])[0][0]
                    if not (data := source.recv(2**16)):
                        return
                    (inner if source is outer else outer).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"https://{HOST}:{proxy.server_address[1]}"
        finally:
            proxy.shutdown()


def test_a_colleague_signs_in_behind_a_tls_proxy_and_sees_changes_live(desk, serve, visit, tmp_path):
    desk.put("inbox/a.txt", bill(1, total="999.00"))
    desk.run(model="none")
    served = serve(hosts=[HOST])
    with tls_proxy(served.url, self_signed(tmp_path / "proxy.pem")) as url:
        page = visit(served, "", url=url, ignore_https_errors=True)
        page.get_by_label("Key").fill(served.key("reviewer"))
        page.keyboard.press("Enter")
        expect(page.get_by_role("img", name="Live")).to_be_visible()
        expect(page.locator("td.file")).to_have_text(["a.txt"])
        row = served.row("a.txt")
        served.post(f"/rows/{row['id']}/reject", seen=row["version"])
        expect(page.get_by_text("Nothing to review")).to_be_visible()
