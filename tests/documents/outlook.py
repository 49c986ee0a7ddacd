"""Outlook's .msg files, made on the spot: a compound file of property streams."""

import struct

FREE, END, FAT = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD
SUBJECT, SENDER, SENDER_NAME, TO = 0x0037, 0x0C1F, 0x0C1A, 0x0E04
BODY, HTML, NAME, DATA = 0x1000, 0x1013, 0x3707, 0x3701
INNER = "__substg1.0_3701000D"


def properties(values, header):
    """A storage, as a mapping of names to streams."""
    streams, table = {}, bytes(header)
    for tag, value in values.items():
        kind, data = (0x0102, value) if isinstance(value, bytes) else (0x001F, value.encode("utf-16-le"))
        streams[f"__substg1.0_{tag:04X}{kind:04X}"] = data
        table += struct.pack("<HHIQ", kind, tag, 0, len(data))
    return streams | {"__properties_version1.0": table}


def message(body, *attachments, header=32):
    storage = properties({SUBJECT: "Your bill", SENDER: "billing@seller.example", BODY: body}, header)
    return storage | {f"__attach_version1.0_#{at:08X}": attached for at, attached in enumerate(attachments)}


def attachment(name, data=None):
    return properties({NAME: name} | ({DATA: data} if data else {}), 8)


def forwarded(*content):
    return attachment("Fw") | {INNER: message(*content, header=24)}


def saved(root):
    """Every stream must be under 4,096 bytes, as all go in the file's mini stream."""
    entries, mini, mini_table = [], bytearray(), []

    def chain(table, count):
        start = len(table)
        table += [*range(start + 1, start + count), END] if count else []
        return start if count else END

    def add(name, content, kind):
        entry = {"name": name, "kind": kind, "next": FREE, "child": FREE, "start": 0, "size": 0}
        entries.append(entry)
        if kind == 2:
            entry.update(start=chain(mini_table, -(-len(content) // 64)), size=len(content))
            mini.extend(content + bytes(-len(content) % 64))
            return
        for inner, held in content.items():
            at = len(entries)
            add(inner, held, 1 if isinstance(held, dict) else 2)
            entries[at]["next"], entry["child"] = entry["child"], at

    def record(entry):
        name = entry["name"].encode("utf-16-le")
        links = (FREE, entry["next"], entry["child"])
        return struct.pack(
            "<64sHBB3I36xIQ", name, len(name) + 2, entry["kind"], 1, *links, entry["start"], entry["size"]
        )

    add("Root Entry", root, 5)
    entries[0].update(start=1, size=len(mini))
    parts = [bytes(mini), struct.pack(f"<{len(mini_table)}I", *mini_table), b"".join(map(record, entries))]
    table = [FAT]
    _, small, directory = (chain(table, -(-len(part) // 512)) for part in parts)
    sizes = (0, 1, directory, 0, 4096, small, directory - small, END, 0)
    header = struct.pack("<8s16x5H6x9I", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6, *sizes)
    sectors = [header + bytes(4), struct.pack(f"<{len(table)}I", *table)]
    return b"".join([*(s.ljust(512, b"\xff") for s in sectors), *(part + bytes(-len(part) % 512) for part in parts)])
