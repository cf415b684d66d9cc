-- A run as schema version 1 stored it, cut down to three samples.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at TEXT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0
);
INSERT INTO runs VALUES(1,'2026-12-25T05:55:12Z',1);
CREATE TABLE scans (
    id INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    scenario_file TEXT NOT NULL,
    target_kind TEXT NOT NULL,
    verdict TEXT NOT NULL,
    reason TEXT NOT NULL,
    iterations INTEGER NOT NULL,
    seconds REAL NOT NULL,
    details TEXT NOT NULL -- JSON: what is only shown, never queried
);
INSERT INTO scans VALUES(1,1,'sessions','sessions.yaml','node','leak','1 suspected leak still growing after 20 iterations; a run with "iterations: 2100" would tell a leak from a cache that is filling',20,2.4488077759997395332,'{"rerun":"leaklab run sessions.yaml","output":null,"unmeasured":["native memory"],"warnings":[]}');
CREATE TABLE samples (
    scan_id INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE,
    position INTEGER NOT NULL,
    metric TEXT NOT NULL,
    value REAL NOT NULL,
    seconds REAL NOT NULL,
    iteration INTEGER NOT NULL,
    collected INTEGER NOT NULL,
    PRIMARY KEY (scan_id, position, metric)
) WITHOUT ROWID;
INSERT INTO samples VALUES(1,0,'fds',25.0,0.1805476219997217413,0,0);
INSERT INTO samples VALUES(1,0,'heap',4049920.0,0.1805476219997217413,0,0);
INSERT INTO samples VALUES(1,0,'heap_ratio',0.0009429454803466796875,0.1805476219997217413,0,0);
INSERT INTO samples VALUES(1,0,'pss',41324544.0,0.1805476219997217413,0,0);
INSERT INTO samples VALUES(1,0,'threads',8.0,0.1805476219997217413,0,0);
INSERT INTO samples VALUES(1,1,'fds',25.0,0.53527184499944269191,0,0);
INSERT INTO samples VALUES(1,1,'heap',3334624.0,0.53527184499944269191,0,0);
INSERT INTO samples VALUES(1,1,'heap_ratio',0.00077640265226364135742,0.53527184499944269191,0,0);
INSERT INTO samples VALUES(1,1,'pss',41392128.0,0.53527184499944269191,0,0);
INSERT INTO samples VALUES(1,1,'threads',8.0,0.53527184499944269191,0,0);
INSERT INTO samples VALUES(1,2,'fds',25.0,0.53603021699927921872,1,0);
INSERT INTO samples VALUES(1,2,'heap',3334736.0,0.53603021699927921872,1,0);
INSERT INTO samples VALUES(1,2,'heap_ratio',0.00077642872929573059082,0.53603021699927921872,1,0);
INSERT INTO samples VALUES(1,2,'pss',41392128.0,0.53603021699927921872,1,0);
INSERT INTO samples VALUES(1,2,'threads',8.0,0.53603021699927921872,1,0);
CREATE TABLE dumps (
    id INTEGER PRIMARY KEY,
    scan_id INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE,
    cause TEXT NOT NULL,
    detail TEXT NOT NULL,
    file TEXT NOT NULL, -- relative to the home, which can then be moved
    iteration INTEGER NOT NULL,
    seconds REAL NOT NULL,
    summary TEXT NOT NULL -- JSON
);
INSERT INTO dumps VALUES(1,1,'step','before','runs/1/scan1-dump1.heapsnapshot.zst',0,0.18055184900003951042,'{"objects":42715,"total_bytes":3153587,"reachable_bytes":3153587,"native_bytes":0,"classes":[{"name":"(compiled code)","count":12956,"shallow_bytes":930016,"retained_bytes":1010824}],"top":[]}');
INSERT INTO dumps VALUES(2,1,'scheduled','to measure growth','runs/1/scan1-dump2.heapsnapshot.zst',4,0.70088599399969098158,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}');
INSERT INTO dumps VALUES(3,1,'scheduled','to measure growth','runs/1/scan1-dump3.heapsnapshot.zst',9,1.2482495389995165169,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}');
INSERT INTO dumps VALUES(4,1,'scheduled','to measure growth','runs/1/scan1-dump4.heapsnapshot.zst',20,2.0309144900002138456,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}');
CREATE TABLE findings (
    id INTEGER PRIMARY KEY,
    scan_id INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    fingerprint_version INTEGER NOT NULL,
    rule TEXT NOT NULL,
    severity TEXT NOT NULL,
    ignored INTEGER NOT NULL,
    document TEXT NOT NULL -- JSON, with the raw path, from which a later fingerprint can be derived
);
INSERT INTO findings VALUES(1,1,'8a6d15e1bdb6f390',1,'growth','leak',0,'{"fingerprint":"8a6d15e1bdb6f390","rule":"growth","severity":"leak","confidence":"suspected","class":"Session","holder":"global.kept","message":"+1 object and +240 B per iteration, still growing after 20 iterations","count":20,"retained_bytes":4920,"freed_bytes":5312,"objects_per_iteration":1,"bytes_per_iteration":240,"object_ids":["@86063","@86065","@86067"],"path":[{"holder":"global","via":"kept","kind":"field","suspect":true},{"holder":"Array","via":"10","kind":"element"}],"other_paths":[],"curve":[{"iteration":4,"count":4,"bytes":1216},{"iteration":9,"count":9,"bytes":2160},{"iteration":20,"count":20,"bytes":4800}],"notes":[],"signature":["global","kept"]}');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('runs',1);
CREATE INDEX scans_by_run ON scans (run_id);
CREATE INDEX dumps_by_scan ON dumps (scan_id);
CREATE INDEX findings_by_scan ON findings (scan_id);
CREATE INDEX findings_by_fingerprint ON findings (fingerprint);
COMMIT;
PRAGMA user_version = 1;
