-- A run as schema version 2 stored it, cut down to three samples.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at TEXT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0
);
INSERT INTO runs VALUES(1,'2026-12-25T09:25:33Z',1);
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
, device TEXT, device_model TEXT);
INSERT INTO scans VALUES(1,1,'sessions','sessions.yaml','node','leak','1 suspected leak still growing after 20 iterations; a run with "iterations: 2100" would tell a leak from a cache that is filling',20,16.301868773000023793,'{"work":[],"hierarchy":null,"screenshot":null,"rerun":"leaklab run sessions.yaml","output":null,"unmeasured":["native memory"],"warnings":[]}',NULL,NULL);
CREATE TABLE samples (
    scan_id INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE,
    position INTEGER NOT NULL,
    metric TEXT NOT NULL,
    value REAL NOT NULL,
    seconds REAL NOT NULL,
    iteration INTEGER NOT NULL,
    collected INTEGER NOT NULL, page TEXT, process TEXT,
    PRIMARY KEY (scan_id, position, metric)
) WITHOUT ROWID;
INSERT INTO samples VALUES(1,0,'fds',25.0,0.34718109999994339887,0,0,NULL,NULL);
INSERT INTO samples VALUES(1,0,'heap',4049008.0,0.34718109999994339887,0,0,NULL,NULL);
INSERT INTO samples VALUES(1,0,'heap_ratio',0.00094273313879966735839,0.34718109999994339887,0,0,NULL,NULL);
INSERT INTO samples VALUES(1,0,'pss',18729984.0,0.34718109999994339887,0,0,NULL,NULL);
INSERT INTO samples VALUES(1,0,'threads',8.0,0.34718109999994339887,0,0,NULL,NULL);
INSERT INTO samples VALUES(1,1,'fds',25.0,1.4394691030001922626,0,0,NULL,NULL);
INSERT INTO samples VALUES(1,1,'heap',3326968.0,1.4394691030001922626,0,0,NULL,NULL);
INSERT INTO samples VALUES(1,1,'heap_ratio',0.00077462010085582733154,1.4394691030001922626,0,0,NULL,NULL);
INSERT INTO samples VALUES(1,1,'pss',18739200.0,1.4394691030001922626,0,0,NULL,NULL);
INSERT INTO samples VALUES(1,1,'threads',8.0,1.4394691030001922626,0,0,NULL,NULL);
INSERT INTO samples VALUES(1,2,'fds',25.0,1.4486428220006928313,1,0,NULL,NULL);
INSERT INTO samples VALUES(1,2,'heap',3327080.0,1.4486428220006928313,1,0,NULL,NULL);
INSERT INTO samples VALUES(1,2,'heap_ratio',0.00077464617788791656494,1.4486428220006928313,1,0,NULL,NULL);
INSERT INTO samples VALUES(1,2,'pss',18739200.0,1.4486428220006928313,1,0,NULL,NULL);
INSERT INTO samples VALUES(1,2,'threads',8.0,1.4486428220006928313,1,0,NULL,NULL);
CREATE TABLE dumps (
    id INTEGER PRIMARY KEY,
    scan_id INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE,
    cause TEXT NOT NULL,
    detail TEXT NOT NULL,
    file TEXT NOT NULL, -- relative to the home, which can then be moved
    iteration INTEGER NOT NULL,
    seconds REAL NOT NULL,
    summary TEXT NOT NULL -- JSON
, process TEXT);
INSERT INTO dumps VALUES(1,1,'step','before','runs/1/scan1-dump1.heapsnapshot.zst',0,0.34718814999996538972,'{"objects":42709,"total_bytes":3153115,"reachable_bytes":3153115,"native_bytes":0,"classes":[{"name":"(compiled code)","count":12959,"shallow_bytes":930280,"retained_bytes":1010872}],"top":[]}',NULL);
INSERT INTO dumps VALUES(2,1,'scheduled','to measure growth','runs/1/scan1-dump2.heapsnapshot.zst',4,3.6697961790005138027,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL);
INSERT INTO dumps VALUES(3,1,'scheduled','to measure growth','runs/1/scan1-dump3.heapsnapshot.zst',9,6.2561280410000108531,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL);
INSERT INTO dumps VALUES(4,1,'scheduled','to measure growth','runs/1/scan1-dump4.heapsnapshot.zst',20,15.525565233000634179,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL);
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
INSERT INTO findings VALUES(1,1,'8a6d15e1bdb6f390',1,'growth','leak',0,'{"fingerprint":"8a6d15e1bdb6f390","rule":"growth","severity":"leak","confidence":"suspected","class":"Session","holder":"global.kept","message":"+1 object and +240 B per iteration, still growing after 20 iterations","count":20,"retained_bytes":4920,"freed_bytes":5312,"objects_per_iteration":1,"bytes_per_iteration":240,"object_ids":["@86561","@86563","@86565"],"path":[{"holder":"global","via":"kept","kind":"field","suspect":true},{"holder":"Array","via":"10","kind":"element"}],"other_paths":[],"curve":[{"iteration":4,"count":4,"bytes":1216},{"iteration":9,"count":9,"bytes":2160},{"iteration":20,"count":20,"bytes":4800}],"notes":[],"signature":["global","kept"]}');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('runs',1);
CREATE INDEX scans_by_run ON scans (run_id);
CREATE INDEX dumps_by_scan ON dumps (scan_id);
CREATE INDEX findings_by_scan ON findings (scan_id);
CREATE INDEX findings_by_fingerprint ON findings (fingerprint);
COMMIT;
PRAGMA user_version = 2;
