-- The ledger, format 2. Each `record` is a message of proto/coinperm/ledger/v1/ledger.proto.
-- A `start` is a shard's number: its length in bytes, and then its bytes, most significant first.

-- One row: the key of the lease tickets, and how many times a process has taken ownership.
-- `shut_out_checksum` covers all of the table `shut_out`.
CREATE TABLE folder (
    secret BLOB NOT NULL, openings INTEGER NOT NULL, shut_out_checksum INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO folder VALUES (randomblob(32), 0, 0);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, record BLOB NOT NULL, checksum INTEGER NOT NULL
) STRICT;

-- The totals of each unbroken interval of finished shards.
CREATE TABLE stretches (
    run INTEGER NOT NULL, start BLOB NOT NULL, record BLOB NOT NULL, checksum INTEGER NOT NULL, UNIQUE (run, start)
) STRICT;

-- `lot` is the result's audit draw. `audit` is 0 for unaudited, 1 for wanted, 2 for disputed and 3 for passed.
-- `second_digest` is a hash of what the auditor found, where that differs. `audit_record` is an AuditRecord.
-- `worker` is empty for a joined result. `checksum` covers every other column.
CREATE TABLE results (
    run INTEGER NOT NULL, start BLOB NOT NULL, worker TEXT NOT NULL, kept INTEGER NOT NULL, lot INTEGER NOT NULL,
    audit INTEGER NOT NULL, auditor TEXT NOT NULL, second_digest BLOB NOT NULL,
    checksum INTEGER NOT NULL, record BLOB NOT NULL, audit_record BLOB NOT NULL DEFAULT x'', UNIQUE (run, start)
) STRICT;
CREATE INDEX results_with_boards ON results (run, start, kept) WHERE kept > 0;
CREATE INDEX results_in_audit ON results (run, start) WHERE audit IN (1, 2);

CREATE TABLE shut_out (worker TEXT PRIMARY KEY, reason TEXT NOT NULL) STRICT;

-- What other processes have asked of the owner. `steering` is a coinperm.v1.Steering, or -1 to delete the run.
CREATE TABLE requests (id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, steering INTEGER NOT NULL) STRICT;
