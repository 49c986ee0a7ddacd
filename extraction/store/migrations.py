"""The workspace's tables, as a list of small named steps. Append to the list; never change a released step."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator

MIGRATIONS: tuple[tuple[str, str], ...] = (
    (
        "files and their content",
        """
        CREATE TABLE files (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            location TEXT NOT NULL UNIQUE,  -- what makes it the same file next time
            path TEXT NOT NULL UNIQUE,      -- what people call it
            version INTEGER NOT NULL DEFAULT 0,
            hash TEXT,                      -- null until it has been read once
            signature TEXT,                 -- size and times: while they hold, the file is not read again
            missing INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX files_by_hash ON files (hash);
        CREATE TABLE file_versions (
            file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
            version INTEGER NOT NULL,
            hash TEXT NOT NULL,
            size INTEGER NOT NULL,
            at TEXT NOT NULL,
            actor TEXT NOT NULL,
            PRIMARY KEY (file_id, version)
        ) WITHOUT ROWID;
        CREATE TABLE parses (hash TEXT PRIMARY KEY, parser INTEGER NOT NULL, document BLOB NOT NULL);
        """,
    ),
    (
        "views and runs",
        """
        CREATE TABLE views (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE,
            pins TEXT NOT NULL DEFAULT '{}',
            edition_id INTEGER REFERENCES editions  -- null until it has been run
        );
        CREATE TABLE editions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            view_id INTEGER NOT NULL REFERENCES views,
            key TEXT NOT NULL,
            source TEXT NOT NULL,
            origin TEXT NOT NULL,
            folder TEXT,  -- where the view's file was, if it had one
            pins TEXT NOT NULL,
            keys TEXT NOT NULL,
            UNIQUE (view_id, key)
        );
        CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            view_id INTEGER NOT NULL REFERENCES views,
            actor TEXT NOT NULL,
            model TEXT,
            batch TEXT,
            started TEXT NOT NULL,
            ended TEXT,
            outcome TEXT,
            calls INTEGER NOT NULL DEFAULT 0,
            prompt_tokens INTEGER NOT NULL DEFAULT 0,
            completion_tokens INTEGER NOT NULL DEFAULT 0
        );
        """,
    ),
    (
        "rows and their versions",
        """
        CREATE TABLE rows (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            view_id INTEGER NOT NULL REFERENCES views,
            file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
            part INTEGER NOT NULL DEFAULT 1,
            version INTEGER NOT NULL DEFAULT 0,
            status TEXT NOT NULL DEFAULT 'pending',
            batch TEXT,
            hash TEXT,
            duplicate_of INTEGER REFERENCES rows,
            edition_id INTEGER REFERENCES editions,
            engine TEXT,                            -- the versions of the parser and the loop that judged it
            effort TEXT,                            -- the models and the cap that it was given
            unsettled INTEGER NOT NULL DEFAULT 1,   -- more effort could still change it
            data TEXT NOT NULL DEFAULT '{}',        -- its values, by column name
            UNIQUE (file_id, view_id, part)
        );
        CREATE INDEX rows_by_status ON rows (view_id, status, batch, file_id);
        CREATE INDEX rows_by_hash ON rows (hash, view_id, duplicate_of);
        CREATE INDEX rows_by_original ON rows (duplicate_of) WHERE duplicate_of IS NOT NULL;
        CREATE TABLE verdicts (row_id INTEGER PRIMARY KEY REFERENCES rows ON DELETE CASCADE, verdict TEXT NOT NULL);
        CREATE TABLE cells (
            row_id INTEGER NOT NULL REFERENCES rows ON DELETE CASCADE,
            name TEXT NOT NULL,
            view_id INTEGER NOT NULL,
            status TEXT NOT NULL,
            sort,  -- the value as SQLite can order it; a decimal is approximate here
            PRIMARY KEY (row_id, name)
        ) WITHOUT ROWID;
        CREATE INDEX cells_by_value ON cells (view_id, name, sort);
        CREATE TABLE row_versions (
            row_id INTEGER NOT NULL REFERENCES rows ON DELETE CASCADE,
            version INTEGER NOT NULL,
            at TEXT NOT NULL,
            actor TEXT NOT NULL,
            action TEXT NOT NULL,
            note TEXT,
            run_id INTEGER REFERENCES runs,
            edition_id INTEGER NOT NULL REFERENCES editions,
            hash TEXT,
            decided INTEGER NOT NULL,  -- it holds a person's decision
            body BLOB NOT NULL,
            PRIMARY KEY (row_id, version)
        );
        """,
    ),
    (
        "replies, lessons and the queue",
        """
        CREATE TABLE replies (
            key TEXT PRIMARY KEY,
            hash TEXT NOT NULL,
            view_id INTEGER REFERENCES views,
            at TEXT NOT NULL,
            model TEXT NOT NULL,
            purpose TEXT NOT NULL,
            calls INTEGER NOT NULL,
            prompt_tokens INTEGER NOT NULL,
            completion_tokens INTEGER NOT NULL,
            reply TEXT NOT NULL
        );
        CREATE INDEX replies_by_hash ON replies (hash);
        CREATE TABLE lessons (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            row_id INTEGER NOT NULL UNIQUE REFERENCES rows ON DELETE CASCADE,
            view_id INTEGER NOT NULL,
            hash TEXT NOT NULL,
            step INTEGER NOT NULL,
            lesson TEXT NOT NULL
        );
        CREATE INDEX lessons_by_step ON lessons (view_id, step);
        CREATE TABLE queue (
            row_id INTEGER PRIMARY KEY REFERENCES rows ON DELETE CASCADE,
            view_id INTEGER NOT NULL,
            pace TEXT NOT NULL,
            step INTEGER NOT NULL,
            horizon INTEGER NOT NULL
        );
        """,
    ),
    (
        "audit log and events",
        """
        CREATE TABLE audit (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            at TEXT NOT NULL,
            actor TEXT NOT NULL,
            action TEXT NOT NULL,
            view_id INTEGER,
            file_id INTEGER,
            row_id INTEGER,
            detail TEXT NOT NULL
        );
        CREATE TRIGGER audit_is_never_changed BEFORE UPDATE ON audit
        BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
        CREATE TRIGGER audit_is_never_deleted BEFORE DELETE ON audit
        BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
        CREATE TRIGGER audit_is_never_replaced BEFORE INSERT ON audit WHEN NEW.id IN (SELECT id FROM audit)
        BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
        CREATE TABLE events (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            at TEXT NOT NULL,
            kind TEXT NOT NULL,
            view_id INTEGER,
            row_id INTEGER,
            detail TEXT NOT NULL
        );
        """,
    ),
    (
        "keys and webhooks",
        """
        CREATE TABLE keys (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL,         -- a key, a browser's session, or a link that can be used once
            hash TEXT NOT NULL UNIQUE,  -- the secret itself is never kept
            name TEXT NOT NULL,
            role TEXT NOT NULL,
            scopes TEXT NOT NULL,
            parent INTEGER REFERENCES keys,  -- it holds only while this key does, and with this key's role
            created TEXT NOT NULL,
            created_by TEXT NOT NULL,
            expires TEXT,
            revoked TEXT
        );
        CREATE UNIQUE INDEX keys_by_name ON keys (name COLLATE NOCASE) WHERE kind = 'key';
        CREATE TABLE webhooks (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            url TEXT NOT NULL,
            secret TEXT NOT NULL,
            kinds TEXT NOT NULL,
            tag TEXT NOT NULL  -- random, so that message ids differ from one workspace to the next
        );
        CREATE TABLE outbox (
            webhook_id INTEGER NOT NULL REFERENCES webhooks ON DELETE CASCADE,
            event_id INTEGER NOT NULL REFERENCES events,
            attempts INTEGER NOT NULL DEFAULT 0,
            due REAL DEFAULT 0,  -- null once it has been given up
            error TEXT,
            PRIMARY KEY (webhook_id, event_id)
        ) WITHOUT ROWID;
        CREATE TRIGGER events_fill_the_outbox AFTER INSERT ON events
        BEGIN
            INSERT INTO outbox (webhook_id, event_id)
            SELECT id, NEW.id FROM webhooks WHERE instr(kinds, '"' || NEW.kind || '"');
        END;
        """,
    ),
    (
        "search and imports",
        """
        CREATE TABLE passages (
            id INTEGER PRIMARY KEY,
            file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
            row_id INTEGER REFERENCES rows ON DELETE CASCADE,  -- of a critique or a reviewer's note
            kind TEXT NOT NULL,
            page INTEGER,
            text TEXT NOT NULL
        );
        CREATE INDEX passages_by_file ON passages (file_id);
        CREATE INDEX passages_by_row ON passages (row_id) WHERE row_id IS NOT NULL;
        CREATE TABLE indexed (
            file_id INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
            hash TEXT NOT NULL,
            parser INTEGER NOT NULL
        );
        CREATE TABLE imports (
            file_id INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
            signature TEXT,  -- of its source, size and time: while it holds, the file is not fetched again
            hash TEXT NOT NULL
        );
        CREATE VIRTUAL TABLE passage_words USING fts5 (
            text, content = passages, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
        );
        CREATE TRIGGER passage_is_indexed AFTER INSERT ON passages
        BEGIN INSERT INTO passage_words (rowid, text) VALUES (NEW.id, NEW.text); END;
        CREATE TRIGGER passage_is_dropped AFTER DELETE ON passages
        BEGIN INSERT INTO passage_words (passage_words, rowid, text) VALUES ('delete', OLD.id, OLD.text); END;
        -- FTS5 only marks words as deleted. Its secure-delete needs SQLite 3.42, and locks older ones out.
        CREATE TRIGGER words_are_forgotten AFTER DELETE ON files
        BEGIN INSERT INTO passage_words (passage_words) VALUES ('rebuild'); END;
        """,
    ),
    (
        "rules across rows and tables",
        """
        CREATE TABLE claims (
            id INTEGER PRIMARY KEY AUTOINCREMENT,  -- of two claims to the same values, the lower came first
            row_id INTEGER NOT NULL REFERENCES rows ON DELETE CASCADE,
            view_id INTEGER NOT NULL,
            columns TEXT NOT NULL,
            key TEXT,         -- a hash of the values; null where one is empty
            repeats INTEGER,  -- the earlier row that this one's verdict names
            UNIQUE (row_id, columns)
        );
        CREATE INDEX claims_by_key ON claims (view_id, columns, key);
        CREATE TABLE lookup_stamps (view_id INTEGER PRIMARY KEY REFERENCES views, stamp TEXT NOT NULL);
        CREATE TABLE checked (
            row_id INTEGER NOT NULL REFERENCES rows ON DELETE CASCADE,
            key TEXT NOT NULL,  -- a hash of a check from Python and the values that it saw
            failures TEXT NOT NULL,
            PRIMARY KEY (row_id, key)
        ) WITHOUT ROWID;
        """,
    ),
    (
        "audits of verified cells",
        """
        CREATE TABLE samples (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            view_id INTEGER NOT NULL REFERENCES views,
            at TEXT NOT NULL,
            seed TEXT NOT NULL,
            population INTEGER NOT NULL
        );
        CREATE TABLE sampled (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            sample_id INTEGER NOT NULL REFERENCES samples,
            row_id INTEGER REFERENCES rows ON DELETE SET NULL,  -- forgetting a file must not improve the bound
            version INTEGER NOT NULL,
            name TEXT NOT NULL,
            is_right INTEGER
        );
        """,
    ),
    (
        "layouts of rows in review",
        """
        CREATE TABLE layouts (
            row_id INTEGER PRIMARY KEY REFERENCES rows ON DELETE CASCADE,
            hash TEXT,
            layout INTEGER NOT NULL,  -- the id of the first row that had it
            marks TEXT                -- that first row's fingerprint
        );
        """,
    ),
    (
        "decisions by content, and verdicts by auditor",
        """
        ALTER TABLE rows ADD COLUMN pages TEXT;          -- such as 3-4; null where the row is of the whole file
        ALTER TABLE row_versions ADD COLUMN pages TEXT;
        CREATE INDEX row_versions_by_hash ON row_versions (hash);
        CREATE TABLE unscrubbed (file_id INTEGER NOT NULL);  -- erased, and the database not yet rewritten
        CREATE TABLE sample_verdicts (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            sampled_id INTEGER NOT NULL REFERENCES sampled,
            actor TEXT NOT NULL,
            is_right INTEGER NOT NULL,
            row_id INTEGER,  -- with `version`, the decision that the verdict made, if it made one
            version INTEGER
        );
        CREATE INDEX sample_verdicts_by_cell ON sample_verdicts (sampled_id);
        INSERT INTO sample_verdicts
        SELECT NULL, s.id, coalesce(a.actor, 'unknown'), s.is_right, s.row_id, (
            SELECT max(version) FROM row_versions v WHERE v.row_id = s.row_id AND v.version > s.version
            AND v.at <= a.at AND v.actor = a.actor AND v.note IN ('Checked in an audit', 'Found wrong in an audit'))
        FROM sampled s LEFT JOIN audit a ON a.id = (
            SELECT max(id) FROM audit
            WHERE action = 'audit.checked' AND row_id = s.row_id AND json_extract(detail, '$.column') = s.name)
        WHERE s.is_right IS NOT NULL;
        """,
    ),
    (
        "cached tokens",
        """
        ALTER TABLE replies ADD COLUMN cached_tokens INTEGER NOT NULL DEFAULT 0;
        """,
    ),
    (
        "files that hold several documents",
        """
        CREATE TABLE stacks (
            hash TEXT NOT NULL,
            view_id INTEGER NOT NULL REFERENCES views,
            stack TEXT NOT NULL,  -- its parts' pages, the boundaries in doubt, and what people and models said of them
            PRIMARY KEY (hash, view_id)
        ) WITHOUT ROWID;
        """,
    ),
    (
        "names in lookups and in unique groups, and exported documents",
        """
        CREATE TABLE lookup_choices (
            view_id INTEGER NOT NULL REFERENCES views,
            place TEXT NOT NULL,  -- the table's file and header
            key TEXT NOT NULL,    -- a hash of the name as documents print it
            name TEXT NOT NULL,
            cells TEXT NOT NULL,
            actor TEXT NOT NULL,
            at TEXT NOT NULL,
            PRIMARY KEY (view_id, place, key)
        ) WITHOUT ROWID;
        CREATE TABLE outdated_claims (view_id INTEGER PRIMARY KEY);  -- its names were hashed with their legal forms
        INSERT INTO outdated_claims SELECT DISTINCT view_id FROM claims;
        CREATE TABLE exported (
            view_id INTEGER NOT NULL REFERENCES views,
            layout TEXT NOT NULL,
            hash TEXT NOT NULL,
            pages TEXT NOT NULL,  -- empty for a whole file
            row_id INTEGER NOT NULL,
            data TEXT NOT NULL,   -- a hash of each value, by column
            at TEXT NOT NULL,
            PRIMARY KEY (view_id, layout, hash, pages)
        ) WITHOUT ROWID;
        """,
    ),
)


def statements(script: str) -> Iterator[str]:
    """A script's statements one by one, because `executescript` would commit the transaction around them."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
