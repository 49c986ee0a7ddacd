import shutil
import subprocess
import threading
import zipfile
from http.server import HTTPServer, SimpleHTTPRequestHandler

import fsspec
import pytest

from extraction.operations.files import folders, rclone, remotes
from extraction.store.database import Store
from tests.conftest import bill

needs_rclone = pytest.mark.skipif(not shutil.which("rclone"), reason="the rclone program is not installed")


def kept():
    with Store() as store:
        found = {folders.path_of(file): file.version for file in folders.under(store, "")}
        return {path: (version, folders.read(store, path).decode()) for path, version in found.items()}


def zipped(name, files):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files:
            archive.writestr(path, text)


@pytest.fixture
def drive(desk, monkeypatch):
    """An rclone remote, `drive:`, that is the folder of that name."""
    config = desk.put("rclone.conf", f"[drive]\ntype = alias\nremote = {desk.folder / 'drive'}\n")
    monkeypatch.setenv("RCLONE_CONFIG", str(config))


@pytest.mark.parametrize("kind", ["zip", "folder", "url", "zip-url", pytest.param("rclone", marks=needs_rclone)])
def test_only_new_and_changed_files_are_brought_in(kind, desk, drive, metaviews):
    def imported(files):
        zipped("bills.zip", files.items())
        for name, text in files.items():
            desk.put(f"drive/bills/{name}", text)
        url = f"file://{desk.folder.as_posix()}"
        sources = {"zip": "bills.zip", "folder": "drive/bills/", "url": f"{url}/drive/bills", "rclone": "drive:bills"}
        done = metaviews("import", sources.get(kind, f"{url}/bills.zip"))
        assert done.status == 0, done.err
        return done.out

    files = {"a.txt": "one", "März 2026/#b [1].txt": "two", ".DS_Store": "x", "__MACOSX/a.txt": "x"}
    assert "2 new, 0 changed" in imported(files)
    assert "0 new, 0 changed, 2 unchanged" in imported(files)
    assert "1 new, 1 changed, 1 unchanged" in imported(files | {"a.txt": "uno", "c.txt": "three"})
    assert kept() == {
        "incoming/bills/a.txt": (2, "uno"),
        "incoming/bills/März 2026/#b [1].txt": (1, "two"),
        "incoming/bills/c.txt": (1, "three"),
    }


def test_imported_files_are_extracted_by_the_view_that_is_named_then_by_those_that_watch(desk, metaviews):
    zipped("one.zip", [("a.txt", bill(1))])
    zipped("two.zip", [("a.txt", bill(2))])
    assert "--view" in metaviews("import", "one.zip").out
    assert "1 verified" in metaviews("import", "one.zip", "--view", "view.yaml", *desk.flags).out
    assert "B-1002" not in metaviews("import", "two.zip", "--no-extract").out
    assert "B-1002" in metaviews("import", "two.zip", *desk.flags).out
    assert "0 model calls" in metaviews("import", "two.zip", *desk.flags).out


def test_later_write_in_the_workspace_outlasts_an_import_of_the_same_source(desk, metaviews):
    desk.put("box/a.txt", "one")
    metaviews("import", "box")
    with Store() as store:
        folders.write(store, "incoming/box/a.txt", b"mended", "agent")
    desk.put("box/a.txt", "one")
    metaviews("import", "box")
    assert kept() == {"incoming/box/a.txt": (2, "mended")}


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_bad_members_of_an_archive_are_named_and_the_rest_come_in(desk, metaviews):
    names = ["../../approved/x.txt", "twice.txt", "twice.txt", "/rooted.txt", "sub\\windows.txt"]
    zipped("a.zip", [(name, "text") for name in names])
    with zipfile.ZipFile("a.zip", "a") as archive:
        archive.writestr("damaged.txt", "intact bytes")
    desk.put("a.zip", (desk.folder / "a.zip").read_bytes().replace(b"intact", b"broken"))
    done = metaviews("import", "a.zip")
    assert done.status == 1 and all(name in done.err for name in ("approved/x.txt", "twice.txt", "damaged.txt"))
    assert set(kept()) == {"incoming/a/rooted.txt", "incoming/a/sub/windows.txt"}


def test_any_fsspec_file_system_glob_and_filter_can_be_used(desk, metaviews):
    memory = fsspec.filesystem("memory")
    memory.pipe({"/bucket/x/a.txt": b"one", "/bucket/x/b.csv": b"two"})
    try:
        metaviews("import", "memory://bucket/*/*.txt")
        metaviews("import", "memory://bucket", "--only", "*.CSV", "--into", "/lists")
        metaviews("import", "memory://bucket/x/a.txt")
    finally:
        memory.rm("/bucket", recursive=True)
    assert set(kept()) == {"incoming/bucket/x/a.txt", "lists/x/b.csv", "incoming/a.txt"}


def test_archive_on_the_web_is_unpacked_and_its_address_is_not_kept(desk, metaviews):
    zipped("March bills.zip", [("a.txt", "one")])
    with HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        done = metaviews("import", f"http://127.0.0.1:{server.server_port}/March%20bills.zip?token=hunter2")
    assert done.status == 0 and kept() == {"incoming/March bills/a.txt": (1, "one")}
    assert b"hunter2" not in (desk.folder / ".metaviews" / "workspace.sqlite").read_bytes()


def test_workspace_does_not_import_itself(desk, metaviews):
    for _ in range(2):
        metaviews("import", ".", "--workspace", "work", "--into", "incoming")
    with Store("work") as store:
        assert [file.path for file in folders.under(store, "")] == ["incoming/view.yaml"]


def test_wrong_source_is_refused_with_the_reason_before_anything_is_made(desk, metaviews, monkeypatch):
    desk.put("cut.zip", "PK")
    zipped("huge.zip", [("zeros", "0" * 5_000_000)])
    monkeypatch.setattr(remotes, "_UNPACKED_FLOOR", 0)
    monkeypatch.setattr(shutil, "which", lambda name: None)
    for source, reason in [
        ("", "Name"),
        ("missing.zip", "no such file"),
        ("cut.zip", "not a ZIP"),
        ("huge.zip", "would unpack"),
        ("nope://user:hunter2@host/x", "nope"),
        ("drive:bills", "rclone is not installed"),
    ]:
        done = metaviews("import", source)
        assert done.status == 2 and reason in done.err and "hunter2" not in done.err, source
    assert not (desk.folder / ".metaviews").exists()


@needs_rclone
def test_rclone_fetches_only_what_has_changed_and_explains_a_wrong_remote(desk, drive, metaviews, monkeypatch):
    desk.put("drive/a.txt", "one")
    zipped("drive/more.zip", [("b.txt", "two")])
    assert metaviews("import", "drive:", "--only", "*.txt").status == metaviews("import", "drive:more.zip").status == 0
    assert kept() == {"incoming/drive/a.txt": (1, "one"), "incoming/more/b.txt": (1, "two")}

    commands, run = [], subprocess.run
    monkeypatch.setattr(rclone.subprocess, "run", lambda words, **more: commands.append(words[1]) or run(words, **more))
    metaviews("import", "drive:", "--only", "*.txt")
    assert set(commands) == {"lsjson"}
    for source in ("nowhere:bills", "drive:missing"):
        done = metaviews("import", source)
        assert done.status == 2 and "rclone says" in done.err
