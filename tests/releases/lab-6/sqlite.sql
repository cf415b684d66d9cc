BEGIN TRANSACTION;
CREATE TABLE attempts (
    job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    attempt INTEGER NOT NULL,
    worker TEXT NOT NULL,
    device TEXT,
    started_at REAL NOT NULL,
    ended_at REAL,
    outcome TEXT, -- result, fault, lost, released or cancelled
    reason TEXT,
    log TEXT, -- its last lines
    PRIMARY KEY (job_id, attempt)
);
CREATE TABLE devices (
    worker TEXT NOT NULL,
    name TEXT NOT NULL,
    seat TEXT NOT NULL,
    document TEXT NOT NULL, -- JSON
    seen_at REAL NOT NULL, -- when it was last connected
    PRIMARY KEY (worker, name)
);
CREATE TABLE dumps (
    id INTEGER PRIMARY KEY,
    scan_id INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE,
    cause TEXT NOT NULL,
    detail TEXT NOT NULL,
    file TEXT NOT NULL, -- relative to the home, which can then be moved
    iteration INTEGER NOT NULL,
    seconds REAL NOT NULL,
    summary TEXT NOT NULL -- JSON
, process TEXT, bytes INTEGER, is_pruned INTEGER NOT NULL DEFAULT 0);
INSERT INTO "dumps" VALUES(1,1,'scheduled','to measure growth','runs/1/scan1-dump1.heapsnapshot.zst',13,1.75148750999994717858e-01,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,854575,0);
INSERT INTO "dumps" VALUES(2,1,'scheduled','to measure growth','runs/1/scan1-dump2.heapsnapshot.zst',28,6.53977736000001641514e-01,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,858208,0);
INSERT INTO "dumps" VALUES(3,1,'scheduled','to measure growth','runs/1/scan1-dump3.heapsnapshot.zst',60,1.0838347370000178671e+00,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,861433,0);
INSERT INTO "dumps" VALUES(4,2,'scheduled','to measure growth','runs/2/scan1-dump1.heapsnapshot.zst',13,2.38417888000014954741e-01,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,855249,0);
INSERT INTO "dumps" VALUES(5,2,'scheduled','to measure growth','runs/2/scan1-dump2.heapsnapshot.zst',28,6.6590431100001978848e-01,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,858632,0);
INSERT INTO "dumps" VALUES(6,2,'scheduled','to measure growth','runs/2/scan1-dump3.heapsnapshot.zst',60,1.14812012600003754414e+00,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,860989,0);
INSERT INTO "dumps" VALUES(7,3,'scheduled','to measure growth','runs/3/scan1-dump1.heapsnapshot.zst',13,2.20851756999991266638e-01,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,854869,0);
INSERT INTO "dumps" VALUES(8,3,'scheduled','to measure growth','runs/3/scan1-dump2.heapsnapshot.zst',28,7.28266759999996793339e-01,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,858703,0);
INSERT INTO "dumps" VALUES(9,3,'scheduled','to measure growth','runs/3/scan1-dump3.heapsnapshot.zst',60,1.17312595099997452052e+00,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,861756,0);
CREATE TABLE field_marks (
    day INTEGER NOT NULL,
    hash INTEGER NOT NULL,
    bits INTEGER NOT NULL, -- that it was seen, and with which troubles
    PRIMARY KEY (hash, day)
) WITHOUT ROWID;
INSERT INTO "field_marks" VALUES(20817,33799351959839660,1);
INSERT INTO "field_marks" VALUES(20817,41161023909413215,1);
INSERT INTO "field_marks" VALUES(20817,140878387658803257,1);
INSERT INTO "field_marks" VALUES(20817,268175500942191557,1);
INSERT INTO "field_marks" VALUES(20817,288690062424738287,1);
INSERT INTO "field_marks" VALUES(20817,316225904596787620,1);
INSERT INTO "field_marks" VALUES(20817,339495970542803776,1);
INSERT INTO "field_marks" VALUES(20817,367381729296421886,1);
INSERT INTO "field_marks" VALUES(20817,387287089954627382,1);
INSERT INTO "field_marks" VALUES(20817,436198715975305540,1);
INSERT INTO "field_marks" VALUES(20817,569438131612988186,1);
INSERT INTO "field_marks" VALUES(20817,582459893329439683,1);
INSERT INTO "field_marks" VALUES(20817,589492804268978055,1);
INSERT INTO "field_marks" VALUES(20817,596108759084500609,1);
INSERT INTO "field_marks" VALUES(20817,799508228594079695,1);
INSERT INTO "field_marks" VALUES(20817,844745832061902590,1);
INSERT INTO "field_marks" VALUES(20817,861188532899472096,1);
INSERT INTO "field_marks" VALUES(20817,934416473426850795,1);
INSERT INTO "field_marks" VALUES(20817,941907854368844810,1);
INSERT INTO "field_marks" VALUES(20817,987328485395746736,1);
INSERT INTO "field_marks" VALUES(20817,991687635053675009,1);
INSERT INTO "field_marks" VALUES(20817,1006825688814596342,1);
INSERT INTO "field_marks" VALUES(20817,1021465627251501354,1);
INSERT INTO "field_marks" VALUES(20817,1039193262761247608,1);
INSERT INTO "field_marks" VALUES(20817,1055911417393954846,1);
INSERT INTO "field_marks" VALUES(20817,1077397037588275004,1);
INSERT INTO "field_marks" VALUES(20817,1134223733224273066,1);
CREATE TABLE field_quotas (
    day INTEGER NOT NULL,
    what TEXT NOT NULL,
    used INTEGER NOT NULL,
    PRIMARY KEY (day, what)
);
INSERT INTO "field_quotas" VALUES(20817,'apps ',3);
INSERT INTO "field_quotas" VALUES(20817,'versions vendor',1);
INSERT INTO "field_quotas" VALUES(20817,'models vendor',1);
INSERT INTO "field_quotas" VALUES(20817,'pages vendor',1);
INSERT INTO "field_quotas" VALUES(20817,'versions src',1);
INSERT INTO "field_quotas" VALUES(20817,'models src',1);
INSERT INTO "field_quotas" VALUES(20817,'pages src',1);
INSERT INTO "field_quotas" VALUES(20817,'versions smoke',1);
INSERT INTO "field_quotas" VALUES(20817,'models smoke',1);
INSERT INTO "field_quotas" VALUES(20817,'pages smoke',1);
CREATE TABLE field_salt (
    only_row INTEGER NOT NULL UNIQUE,
    salt TEXT NOT NULL
);
INSERT INTO "field_salt" VALUES(1,'llab_a9eaa2f33056a320d522a66f9b8c6606b8dd653e913ed9a4');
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
INSERT INTO "findings" VALUES(1,1,'a307a5155a8c947a',1,'growth','leak',0,'{"fingerprint":"a307a5155a8c947a","rule":"growth","severity":"leak","confidence":"suspected","class":"Object","holder":"cache in index.js","message":"+1 object and +42 B per iteration, still growing after 60 iterations","count":60,"retained_bytes":2592,"freed_bytes":2624,"objects_per_iteration":1,"bytes_per_iteration":41.75,"object_ids":["@86891","@86893","@86895"],"path":[{"holder":"Node / Environment","via":"principal_realm","kind":"root"},{"holder":"Node / PrincipalRealm","via":"process_object","kind":"internal"},{"holder":"process","via":"mainModule","kind":"field"},{"holder":"Module","via":"children","kind":"field"},{"holder":"Array","via":"0","kind":"element"},{"holder":"Module","via":"exports","kind":"field"},{"holder":"anonymous()","via":"context","kind":"internal","file":"/srv/lab/app/vendor/index.js"},{"holder":"system / Context","via":"cache","kind":"variable","file":"/srv/lab/app/vendor/index.js","suspect":true},{"holder":"Array","via":"30","kind":"element"}],"other_paths":[],"curve":[{"iteration":13,"count":13,"bytes":568},{"iteration":28,"count":28,"bytes":1256},{"iteration":60,"count":60,"bytes":2592}],"notes":[],"signature":["index","cache"]}');
INSERT INTO "findings" VALUES(2,2,'a307a5155a8c947a',1,'growth','leak',0,'{"fingerprint":"a307a5155a8c947a","rule":"growth","severity":"leak","confidence":"suspected","class":"Object","holder":"cache in index.js","message":"+1 object and +42 B per iteration, still growing after 60 iterations","count":60,"retained_bytes":2592,"freed_bytes":2624,"objects_per_iteration":1,"bytes_per_iteration":41.75,"object_ids":["@86889","@86891","@86893"],"path":[{"holder":"Node / Environment","via":"principal_realm","kind":"root"},{"holder":"Node / PrincipalRealm","via":"process_object","kind":"internal"},{"holder":"process","via":"mainModule","kind":"field"},{"holder":"Module","via":"children","kind":"field"},{"holder":"Array","via":"0","kind":"element"},{"holder":"Module","via":"exports","kind":"field"},{"holder":"anonymous()","via":"context","kind":"internal","file":"/srv/lab/app/src/index.js"},{"holder":"system / Context","via":"cache","kind":"variable","file":"/srv/lab/app/src/index.js","suspect":true},{"holder":"Array","via":"30","kind":"element"}],"other_paths":[],"curve":[{"iteration":13,"count":13,"bytes":568},{"iteration":28,"count":28,"bytes":1256},{"iteration":60,"count":60,"bytes":2592}],"notes":[],"signature":["index","cache"]}');
INSERT INTO "findings" VALUES(3,3,'b7c2076dc16188df',1,'growth','leak',0,'{"fingerprint":"b7c2076dc16188df","rule":"growth","severity":"leak","confidence":"suspected","class":"Cart","holder":"kept in app.js","message":"+1 object and +490 B per iteration, still growing after 60 iterations","count":60,"retained_bytes":29592,"freed_bytes":29624,"objects_per_iteration":1,"bytes_per_iteration":489.75,"object_ids":["@86951","@86953","@86955"],"path":[{"holder":"Node / Environment","via":"principal_realm","kind":"root"},{"holder":"Node / PrincipalRealm","via":"process_object","kind":"internal"},{"holder":"process","via":"get stderr","kind":"field"},{"holder":"getStderr()","via":"context","kind":"internal","file":"node:internal/bootstrap/switches/is_main_thread"},{"holder":"system / Context","via":"stdin","kind":"variable","file":"node:internal/bootstrap/switches/is_main_thread"},{"holder":"Socket","via":"_events","kind":"field"},{"holder":"Object","via":"error","kind":"field"},{"holder":"onerror()","via":"context","kind":"internal","file":"node:internal/readline/interface"},{"holder":"system / Context","via":"self","kind":"variable","file":"node:internal/readline/interface"},{"holder":"Interface","via":"_events","kind":"field"},{"holder":"Object","via":"line","kind":"field"},{"holder":"anonymous()","via":"context","kind":"internal","file":"/srv/lab/app/shop/app.js"},{"holder":"system / Context","via":"kept","kind":"variable","file":"/srv/lab/app/shop/app.js","suspect":true},{"holder":"Array","via":"30","kind":"element"}],"other_paths":[],"curve":[{"iteration":13,"count":13,"bytes":6392},{"iteration":28,"count":28,"bytes":13800},{"iteration":60,"count":60,"bytes":29472}],"notes":[],"signature":["app","kept"]}');
CREATE TABLE fingerprints (
    fingerprint TEXT PRIMARY KEY,
    issue TEXT NOT NULL REFERENCES issues ON DELETE CASCADE
);
INSERT INTO "fingerprints" VALUES('a307a5155a8c947a','a307a5155a8c947a');
INSERT INTO "fingerprints" VALUES('b7c2076dc16188df','b7c2076dc16188df');
CREATE TABLE holds (
    channel TEXT PRIMARY KEY,
    until_at REAL NOT NULL
);
CREATE TABLE inquiries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    started_at TEXT NOT NULL,
    verdict TEXT,
    document TEXT -- JSON; NULL until it ends
);
CREATE TABLE issue_devices (
    issue TEXT NOT NULL REFERENCES issues ON DELETE CASCADE,
    device TEXT NOT NULL,
    PRIMARY KEY (issue, device)
);
INSERT INTO "issue_devices" VALUES('a307a5155a8c947a','host');
INSERT INTO "issue_devices" VALUES('b7c2076dc16188df','host');
CREATE TABLE issue_events (
    id INTEGER PRIMARY KEY,
    issue TEXT NOT NULL REFERENCES issues ON DELETE CASCADE,
    unique_key TEXT UNIQUE, -- so that a job that runs again counts nothing twice
    round TEXT,
    at REAL NOT NULL,
    what TEXT NOT NULL,
    detail TEXT,
    run_id INTEGER,
    inquiry INTEGER,
    commit_id TEXT,
    device TEXT,
    bytes_per_iteration REAL
);
INSERT INTO "issue_events" VALUES(1,'a307a5155a8c947a','run:1 a307a5155a8c947a new vendor ','run:1',1.79861482223071932791e+09,'new','vendor',1,NULL,'62f72f7b523688f26254fb73a2dc87f6d8b6f7ad','host',41.75);
INSERT INTO "issue_events" VALUES(2,'a307a5155a8c947a',NULL,NULL,1.79861482226212668423e+09,'muted','a vendor''s (until 2099-01-01)',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "issue_events" VALUES(3,'a307a5155a8c947a','run:2 a307a5155a8c947a known src ','run:2',1.79861482383540439607e+09,'known','src',2,NULL,'62f72f7b523688f26254fb73a2dc87f6d8b6f7ad','host',41.75);
INSERT INTO "issue_events" VALUES(4,'b7c2076dc16188df','run:3 b7c2076dc16188df new smoke ','run:3',1798614825.4815,'new','smoke',3,NULL,'62f72f7b523688f26254fb73a2dc87f6d8b6f7ad','host',489.75);
INSERT INTO "issue_events" VALUES(5,'b7c2076dc16188df',NULL,NULL,1.79861482551115441324e+09,'assigned','@shop-team',NULL,NULL,NULL,NULL,NULL);
CREATE TABLE issue_users (
    issue TEXT NOT NULL REFERENCES issues ON DELETE CASCADE,
    hash TEXT NOT NULL,
    PRIMARY KEY (issue, hash)
) WITHOUT ROWID;
CREATE TABLE issues (
    fingerprint TEXT PRIMARY KEY, -- of the first finding
    state TEXT NOT NULL, -- new, known, fixed or returned
    title TEXT NOT NULL,
    finding TEXT NOT NULL, -- JSON: the latest
    leak_count REAL,
    retained_bytes REAL,
    bytes_per_iteration REAL,
    objects_per_iteration REAL,
    is_confirmed INTEGER NOT NULL,
    is_watched INTEGER NOT NULL, -- a daily plan has seen it, so runs by hand no longer change its state
    in_lab INTEGER NOT NULL DEFAULT 0,
    in_field INTEGER NOT NULL DEFAULT 0,
    occurrences INTEGER NOT NULL DEFAULT 0,
    first_seen REAL NOT NULL,
    last_seen REAL NOT NULL,
    round TEXT NOT NULL, -- the run or the plan's job in which it last became new or returned
    first_run INTEGER, -- these two keep their dumps while it is open
    last_run INTEGER,
    rerun TEXT,
    culprit TEXT, -- JSON
    owner TEXT,
    muted_reason TEXT,
    muted_until REAL
, users INTEGER NOT NULL DEFAULT 0);
INSERT INTO "issues" VALUES('a307a5155a8c947a','known','Object, held by cache in index.js','{"fingerprint":"a307a5155a8c947a","rule":"growth","severity":"leak","confidence":"suspected","class":"Object","holder":"cache in index.js","message":"+1 object and +42 B per iteration, still growing after 60 iterations","count":60,"retained_bytes":2592,"freed_bytes":2624,"objects_per_iteration":1,"bytes_per_iteration":41.75,"object_ids":["@86889","@86891","@86893"],"path":[{"holder":"Node / Environment","via":"principal_realm","kind":"root"},{"holder":"Node / PrincipalRealm","via":"process_object","kind":"internal"},{"holder":"process","via":"mainModule","kind":"field"},{"holder":"Module","via":"children","kind":"field"},{"holder":"Array","via":"0","kind":"element"},{"holder":"Module","via":"exports","kind":"field"},{"holder":"anonymous()","via":"context","kind":"internal","file":"/srv/lab/app/src/index.js"},{"holder":"system / Context","via":"cache","kind":"variable","file":"/srv/lab/app/src/index.js","suspect":true},{"holder":"Array","via":"30","kind":"element"}],"other_paths":[],"curve":[{"iteration":13,"count":13,"bytes":568},{"iteration":28,"count":28,"bytes":1256},{"iteration":60,"count":60,"bytes":2592}],"notes":[],"signature":["index","cache"]}',60.0,2592.0,41.75,1.0,0,0,1,0,2,1.7986148222306005955e+09,1.79861482383560180664e+09,'run:2',1,2,'leaklab run app/src.yaml',NULL,NULL,'a vendor''s',4070995200.0,0);
INSERT INTO "issues" VALUES('b7c2076dc16188df','new','Cart, held by kept in app.js','{"fingerprint":"b7c2076dc16188df","rule":"growth","severity":"leak","confidence":"suspected","class":"Cart","holder":"kept in app.js","message":"+1 object and +490 B per iteration, still growing after 60 iterations","count":60,"retained_bytes":29592,"freed_bytes":29624,"objects_per_iteration":1,"bytes_per_iteration":489.75,"object_ids":["@86951","@86953","@86955"],"path":[{"holder":"Node / Environment","via":"principal_realm","kind":"root"},{"holder":"Node / PrincipalRealm","via":"process_object","kind":"internal"},{"holder":"process","via":"get stderr","kind":"field"},{"holder":"getStderr()","via":"context","kind":"internal","file":"node:internal/bootstrap/switches/is_main_thread"},{"holder":"system / Context","via":"stdin","kind":"variable","file":"node:internal/bootstrap/switches/is_main_thread"},{"holder":"Socket","via":"_events","kind":"field"},{"holder":"Object","via":"error","kind":"field"},{"holder":"onerror()","via":"context","kind":"internal","file":"node:internal/readline/interface"},{"holder":"system / Context","via":"self","kind":"variable","file":"node:internal/readline/interface"},{"holder":"Interface","via":"_events","kind":"field"},{"holder":"Object","via":"line","kind":"field"},{"holder":"anonymous()","via":"context","kind":"internal","file":"/srv/lab/app/shop/app.js"},{"holder":"system / Context","via":"kept","kind":"variable","file":"/srv/lab/app/shop/app.js","suspect":true},{"holder":"Array","via":"30","kind":"element"}],"other_paths":[],"curve":[{"iteration":13,"count":13,"bytes":6392},{"iteration":28,"count":28,"bytes":13800},{"iteration":60,"count":60,"bytes":29472}],"notes":[],"signature":["app","kept"]}',60.0,29592.0,489.75,1.0,0,0,1,0,1,1.79861482548139405253e+09,1.79861482548174309728e+09,'run:3',3,3,'leaklab run app/shop/smoke.yaml',NULL,'@shop-team',NULL,NULL,0);
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    priority TEXT NOT NULL,
    turn REAL NOT NULL, -- when it was submitted, less the head start of its priority; the lowest goes first
    need TEXT NOT NULL, -- JSON: the device or host that it needs. Equal needs make one queue
    spec TEXT NOT NULL, -- JSON: what to do
    notes TEXT, -- JSON: what an attempt has settled, for the next one
    time_limit REAL NOT NULL,
    parent INTEGER, -- the plan's job that submitted it
    unique_key TEXT UNIQUE, -- submitting it again adds nothing
    submitted_at REAL NOT NULL,
    started_at REAL, -- of the first attempt
    ended_at REAL,
    attempt INTEGER NOT NULL DEFAULT 0,
    worker TEXT,
    seat TEXT, -- the device, or the slot of a host, that the latest attempt had
    device TEXT,
    is_cancelled INTEGER NOT NULL DEFAULT 0,
    verdict TEXT,
    reason TEXT,
    result TEXT -- JSON
);
CREATE TABLE messages (
    channel TEXT NOT NULL,
    job_id INTEGER NOT NULL,
    plan TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'wanted', -- then unsure, while it has no answer; sent
    failures INTEGER NOT NULL DEFAULT 0,
    due_at REAL NOT NULL DEFAULT 0,
    error TEXT,
    PRIMARY KEY (channel, job_id)
);
CREATE TABLE plan_scans (
    plan TEXT NOT NULL,
    scenario TEXT NOT NULL,
    device TEXT NOT NULL,
    job_id INTEGER NOT NULL,
    at REAL NOT NULL,
    run_id INTEGER NOT NULL,
    commit_id TEXT,
    verdict TEXT NOT NULL,
    heap REAL, -- these two after the first collection, before a leak has raised them
    pss REAL,
    leak_rate REAL, -- bytes per iteration, of all its leaks
    PRIMARY KEY (plan, scenario, device, job_id)
);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at TEXT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0
, purpose TEXT NOT NULL DEFAULT 'run', job_id INTEGER, attempt INTEGER);
INSERT INTO "runs" VALUES(1,'2026-12-30T07:13:40Z',1,'run',NULL,NULL);
INSERT INTO "runs" VALUES(2,'2026-12-30T07:13:42Z',1,'run',NULL,NULL);
INSERT INTO "runs" VALUES(3,'2026-12-30T07:13:43Z',1,'run',NULL,NULL);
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
INSERT INTO "samples" VALUES(1,0,'fds',25.0,1.08304844000031152972e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,0,'heap',4066688.0,1.08304844000031152972e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,0,'heap_ratio',9.46849584579467773437e-04,1.08304844000031152972e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,0,'pss',42056704.0,1.08304844000031152972e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,0,'threads',8.0,1.08304844000031152972e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,1,'fds',25.0,1.10022367999988546216e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,1,'heap',4069568.0,1.10022367999988546216e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,1,'heap_ratio',9.47520136833190917968e-04,1.10022367999988546216e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,1,'pss',42134528.0,1.10022367999988546216e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,1,'threads',8.0,1.10022367999988546216e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,2,'fds',25.0,1.19972162000010484916e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,2,'heap',3097512.0,1.19972162000010484916e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,2,'heap_ratio',0.000721195712685585,1.19972162000010484916e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,2,'pss',41843712.0,1.19972162000010484916e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,2,'threads',8.0,1.19972162000010484916e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,3,'fds',25.0,1.2115238100000169652e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,3,'heap',3102400.0,1.2115238100000169652e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,3,'heap_ratio',7.22333788871765136718e-04,1.2115238100000169652e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,3,'pss',41847808.0,1.2115238100000169652e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,3,'threads',8.0,1.2115238100000169652e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,4,'fds',25.0,1.30142940000041562598e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,4,'heap',3097584.0,1.30142940000041562598e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,4,'heap_ratio',7.21212476491928100585e-04,1.30142940000041562598e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,4,'pss',41860096.0,1.30142940000041562598e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,4,'threads',8.0,1.30142940000041562598e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,5,'fds',25.0,1.31324692000021059357e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,5,'heap',3103728.0,1.31324692000021059357e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,5,'heap_ratio',7.22642987966537475585e-04,1.31324692000021059357e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,5,'pss',41864192.0,1.31324692000021059357e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,5,'threads',8.0,1.31324692000021059357e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,6,'fds',25.0,1.32310786999994434154e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,6,'heap',3353776.0,1.32310786999994434154e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,6,'heap_ratio',7.80861824750900268554e-04,1.32310786999994434154e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,6,'pss',41921536.0,1.32310786999994434154e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,6,'threads',8.0,1.32310786999994434154e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,7,'fds',25.0,1.39847775000021101732e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,7,'heap',3107832.0,1.39847775000021101732e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,7,'heap_ratio',0.000723598524928093,1.39847775000021101732e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,7,'pss',41929728.0,1.39847775000021101732e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,7,'threads',8.0,1.39847775000021101732e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,8,'fds',25.0,1.4103399500004343281e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,8,'heap',3115848.0,1.4103399500004343281e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,8,'heap_ratio',7.25464895367622375488e-04,1.4103399500004343281e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,8,'pss',41933824.0,1.4103399500004343281e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,8,'threads',8.0,1.4103399500004343281e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,9,'fds',25.0,1.42480824000017491925e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,9,'heap',3358568.0,1.42480824000017491925e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,9,'heap_ratio',7.81977549195289611816e-04,1.42480824000017491925e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,9,'pss',41946112.0,1.42480824000017491925e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,9,'threads',8.0,1.42480824000017491925e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,10,'fds',25.0,1.43722196999988227616e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,10,'heap',3361224.0,1.43722196999988227616e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,10,'heap_ratio',7.8259594738483428955e-04,1.43722196999988227616e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,10,'pss',41954304.0,1.43722196999988227616e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,10,'threads',8.0,1.43722196999988227616e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,11,'fds',25.0,1.44915620999995553574e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,11,'heap',3369896.0,1.44915620999995553574e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,11,'heap_ratio',7.84615054726600646972e-04,1.44915620999995553574e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,11,'pss',41958400.0,1.44915620999995553574e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,11,'threads',8.0,1.44915620999995553574e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,12,'fds',25.0,1.54626568000026054505e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,12,'heap',3133208.0,1.54626568000026054505e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,12,'heap_ratio',7.29506835341453552246e-04,1.54626568000026054505e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,12,'pss',41946112.0,1.54626568000026054505e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,12,'threads',8.0,1.54626568000026054505e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,13,'fds',25.0,1.56035003999988930445e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,13,'heap',3141816.0,1.56035003999988930445e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,13,'heap_ratio',7.31511041522026062011e-04,1.56035003999988930445e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,13,'pss',41950208.0,1.56035003999988930445e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,13,'threads',8.0,1.56035003999988930445e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,14,'fds',25.0,1.57329567000033421209e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,14,'heap',3366368.0,1.57329567000033421209e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,14,'heap_ratio',7.83793628215789794921e-04,1.57329567000033421209e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,14,'pss',41962496.0,1.57329567000033421209e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,14,'threads',8.0,1.57329567000033421209e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,15,'fds',25.0,1.58364725000012640521e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,15,'heap',3377336.0,1.58364725000012640521e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,15,'heap_ratio',7.86347314715385437011e-04,1.58364725000012640521e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,15,'pss',41966592.0,1.58364725000012640521e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,15,'threads',8.0,1.58364725000012640521e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,16,'fds',25.0,1.59518374000015228375e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,16,'heap',3380552.0,1.59518374000015228375e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,16,'heap_ratio',7.87096098065376281738e-04,1.59518374000015228375e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,16,'pss',41987072.0,1.59518374000015228375e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,16,'threads',8.0,1.59518374000015228375e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,17,'fds',25.0,1.72346386000015172612e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,17,'heap',3161560.0,1.72346386000015172612e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,17,'heap_ratio',7.36108049750328063964e-04,1.72346386000015172612e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,17,'pss',41982976.0,1.72346386000015172612e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,17,'threads',8.0,1.72346386000015172612e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,18,'fds',25.0,1.75145415000031334784e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,18,'heap',3168344.0,1.75145415000031334784e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,18,'heap_ratio',7.37687572836875915527e-04,1.75145415000031334784e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,18,'pss',41987072.0,1.75145415000031334784e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,18,'threads',8.0,1.75145415000031334784e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,19,'fds',25.0,6.30114869999999882566e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,19,'heap',3163248.0,6.30114869999999882566e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,19,'heap_ratio',7.36501067876815795898e-04,6.30114869999999882566e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,19,'pss',41989120.0,6.30114869999999882566e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,19,'threads',8.0,6.30114869999999882566e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,20,'fds',25.0,6.30988225000010061194e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,20,'heap',3170824.0,6.30988225000010061194e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,20,'heap_ratio',7.38264992833137512207e-04,6.30988225000010061194e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,20,'pss',41989120.0,6.30988225000010061194e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,20,'threads',8.0,6.30988225000010061194e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,21,'fds',25.0,6.31982797000034679513e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,21,'heap',3377848.0,6.31982797000034679513e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,21,'heap_ratio',7.86466524004936218261e-04,6.31982797000034679513e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,21,'pss',41997312.0,6.31982797000034679513e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,21,'threads',8.0,6.31982797000034679513e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,22,'fds',25.0,6.32945519000031708856e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,22,'heap',3381928.0,6.32945519000031708856e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,22,'heap_ratio',0.000787416473031044,6.32945519000031708856e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,22,'pss',42009600.0,6.32945519000031708856e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,22,'threads',8.0,6.32945519000031708856e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,23,'fds',25.0,6.33794317000024420849e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,23,'heap',3385488.0,6.33794317000024420849e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,23,'heap_ratio',7.88245350122451782226e-04,6.33794317000024420849e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,23,'pss',42021888.0,6.33794317000024420849e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,23,'threads',8.0,6.33794317000024420849e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,24,'fds',25.0,6.3465535900002123526e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,24,'heap',3390016.0,6.3465535900002123526e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,24,'heap_ratio',7.89299607276916503906e-04,6.3465535900002123526e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,24,'pss',42030080.0,6.3465535900002123526e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,24,'threads',8.0,6.3465535900002123526e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,25,'fds',25.0,6.3547780900000816473e-01,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,25,'heap',3399712.0,6.3547780900000816473e-01,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,25,'heap_ratio',7.91557133197784423828e-04,6.3547780900000816473e-01,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,25,'pss',42034176.0,6.3547780900000816473e-01,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,25,'threads',8.0,6.3547780900000816473e-01,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,26,'fds',25.0,6.36268878999999287771e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,26,'heap',3403416.0,6.36268878999999287771e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,26,'heap_ratio',7.92419537901878356933e-04,6.36268878999999287771e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,26,'pss',42038272.0,6.36268878999999287771e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,26,'threads',8.0,6.36268878999999287771e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,27,'fds',25.0,0.63709135900001,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,27,'heap',3406032.0,0.63709135900001,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,27,'heap_ratio',7.93028622865676879882e-04,0.63709135900001,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,27,'pss',42046464.0,0.63709135900001,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,27,'threads',8.0,0.63709135900001,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,28,'fds',25.0,6.37963560999992296274e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,28,'heap',3410120.0,6.37963560999992296274e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,28,'heap_ratio',7.93980434536933898925e-04,6.37963560999992296274e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,28,'pss',42058752.0,6.37963560999992296274e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,28,'threads',8.0,6.37963560999992296274e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,29,'fds',25.0,6.38849940000000060535e-01,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,29,'heap',3414520.0,6.38849940000000060535e-01,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,29,'heap_ratio',7.95004889369010925292e-04,6.38849940000000060535e-01,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,29,'pss',42062848.0,6.38849940000000060535e-01,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,29,'threads',8.0,6.38849940000000060535e-01,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,30,'fds',25.0,0.639644077000014,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,30,'heap',3418280.0,0.639644077000014,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,30,'heap_ratio',7.95880332589149475097e-04,0.639644077000014,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,30,'pss',42066944.0,0.639644077000014,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,30,'threads',8.0,0.639644077000014,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,31,'fds',25.0,6.4042045000002190136e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,31,'heap',3436384.0,6.4042045000002190136e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,31,'heap_ratio',8.00095498561859130859e-04,6.4042045000002190136e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,31,'pss',42071040.0,6.4042045000002190136e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,31,'threads',8.0,6.4042045000002190136e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,32,'fds',25.0,6.4126823700001978068e-01,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,32,'heap',3439032.0,6.4126823700001978068e-01,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,32,'heap_ratio',8.00712034106254577636e-04,6.4126823700001978068e-01,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,32,'pss',42083328.0,6.4126823700001978068e-01,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,32,'threads',8.0,6.4126823700001978068e-01,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,33,'fds',25.0,6.4202636600003870626e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,33,'heap',3443280.0,6.4202636600003870626e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,33,'heap_ratio',8.0170109868049621582e-04,6.4202636600003870626e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,33,'pss',42087424.0,6.4202636600003870626e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,33,'threads',8.0,6.4202636600003870626e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,34,'fds',25.0,6.51618670999994265002e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,34,'heap',3224088.0,6.51618670999994265002e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,34,'heap_ratio',7.50666484236717224121e-04,6.51618670999994265002e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,34,'pss',42034176.0,6.51618670999994265002e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,34,'threads',8.0,6.51618670999994265002e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,35,'fds',25.0,6.53975231999993411591e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,35,'heap',3235768.0,6.53975231999993411591e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,35,'heap_ratio',7.53385946154594421386e-04,6.53975231999993411591e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,35,'pss',42038272.0,6.53975231999993411591e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,35,'threads',8.0,6.53975231999993411591e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,36,'fds',25.0,9.77143874000034884375e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,36,'heap',3225216.0,9.77143874000034884375e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,36,'heap_ratio',7.50929117202758789062e-04,9.77143874000034884375e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,36,'pss',42042368.0,9.77143874000034884375e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,36,'threads',8.0,9.77143874000034884375e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,37,'fds',25.0,9.7896342000001368433e-01,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,37,'heap',3235232.0,9.7896342000001368433e-01,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,37,'heap_ratio',0.000753261148929596,9.7896342000001368433e-01,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,37,'pss',42042368.0,9.7896342000001368433e-01,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,37,'threads',8.0,9.7896342000001368433e-01,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,38,'fds',25.0,9.80951702000027125905e-01,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,38,'heap',3238808.0,9.80951702000027125905e-01,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,38,'heap_ratio',7.54093751311302185058e-04,9.80951702000027125905e-01,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,38,'pss',42046464.0,9.80951702000027125905e-01,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,38,'threads',8.0,9.80951702000027125905e-01,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,39,'fds',25.0,9.8234429900003306102e-01,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,39,'heap',3242384.0,9.8234429900003306102e-01,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,39,'heap_ratio',7.54926353693008422851e-04,9.8234429900003306102e-01,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,39,'pss',42050560.0,9.8234429900003306102e-01,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,39,'threads',8.0,9.8234429900003306102e-01,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,40,'fds',25.0,9.837305530000435283e-01,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,40,'heap',3245960.0,9.837305530000435283e-01,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,40,'heap_ratio',7.55758956074714660644e-04,9.837305530000435283e-01,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,40,'pss',42054656.0,9.837305530000435283e-01,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,40,'threads',8.0,9.837305530000435283e-01,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,41,'fds',25.0,9.84957430000008571369e-01,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,41,'heap',3249632.0,9.84957430000008571369e-01,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,41,'heap_ratio',7.56613910198211669921e-04,9.84957430000008571369e-01,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,41,'pss',42058752.0,9.84957430000008571369e-01,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,41,'threads',8.0,9.84957430000008571369e-01,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,42,'fds',25.0,0.986188344000027,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,42,'heap',3253208.0,0.986188344000027,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,42,'heap_ratio',7.57446512579917907714e-04,0.986188344000027,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,42,'pss',42062848.0,0.986188344000027,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,42,'threads',8.0,0.986188344000027,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,43,'fds',25.0,0.987398689000031,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,43,'heap',3256784.0,0.987398689000031,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,43,'heap_ratio',7.58279114961624145507e-04,0.987398689000031,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,43,'pss',42066944.0,0.987398689000031,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,43,'threads',8.0,0.987398689000031,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,44,'fds',25.0,0.999442332000001,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,44,'heap',3225376.0,0.999442332000001,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,44,'heap_ratio',7.50966370105743408203e-04,0.999442332000001,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,44,'pss',42042368.0,0.999442332000001,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,44,'threads',8.0,0.999442332000001,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,45,'fds',25.0,1.00295919500001673441e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,45,'heap',3233096.0,1.00295919500001673441e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,45,'heap_ratio',7.52763822674751281738e-04,1.00295919500001673441e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,45,'pss',42038272.0,1.00295919500001673441e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,45,'threads',8.0,1.00295919500001673441e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,46,'fds',25.0,1.00497068999999328298e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,46,'heap',3394616.0,1.00497068999999328298e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,46,'heap_ratio',7.90370628237724304199e-04,1.00497068999999328298e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,46,'pss',42050560.0,1.00497068999999328298e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,46,'threads',8.0,1.00497068999999328298e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,47,'fds',25.0,1.00671597699999892938e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,47,'heap',3398192.0,1.00671597699999892938e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,47,'heap_ratio',7.91203230619430541992e-04,1.00671597699999892938e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,47,'pss',42054656.0,1.00671597699999892938e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,47,'threads',8.0,1.00671597699999892938e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,48,'fds',25.0,1.00830243600000812875e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,48,'heap',3401768.0,1.00830243600000812875e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,48,'heap_ratio',7.92035833001136779785e-04,1.00830243600000812875e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,48,'pss',42054656.0,1.00830243600000812875e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,48,'threads',8.0,1.00830243600000812875e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,49,'fds',25.0,1.00979448900000079447e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,49,'heap',3405344.0,1.00979448900000079447e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,49,'heap_ratio',0.000792868435382843,1.00979448900000079447e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,49,'pss',42058752.0,1.00979448900000079447e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,49,'threads',8.0,1.00979448900000079447e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,50,'fds',25.0,1.01115566700002545985e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,50,'heap',3408920.0,1.01115566700002545985e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,50,'heap_ratio',7.93701037764549255371e-04,1.01115566700002545985e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,50,'pss',42062848.0,1.01115566700002545985e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,50,'threads',8.0,1.01115566700002545985e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,51,'fds',25.0,1.01259742600001345635e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,51,'heap',3412496.0,1.01259742600001345635e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,51,'heap_ratio',7.94533640146255493164e-04,1.01259742600001345635e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,51,'pss',42066944.0,1.01259742600001345635e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,51,'threads',8.0,1.01259742600001345635e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,52,'fds',25.0,1.01395005800003445983e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,52,'heap',3428984.0,1.01395005800003445983e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,52,'heap_ratio',7.98372551798820495605e-04,1.01395005800003445983e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,52,'pss',42071040.0,1.01395005800003445983e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,52,'threads',8.0,1.01395005800003445983e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,53,'fds',25.0,1.02790401700002576035e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,53,'heap',3234944.0,1.02790401700002576035e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,53,'heap_ratio',7.53194093704223632812e-04,1.02790401700002576035e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,53,'pss',42042368.0,1.02790401700002576035e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,53,'threads',8.0,1.02790401700002576035e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,54,'fds',25.0,1.03131240600004048246e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,54,'heap',3243288.0,1.03131240600004048246e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,54,'heap_ratio',7.55136832594871520996e-04,1.03131240600004048246e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,54,'pss',42046464.0,1.03131240600004048246e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,54,'threads',8.0,1.03131240600004048246e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,55,'fds',25.0,1.03326326800004153483e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,55,'heap',3246920.0,1.03326326800004153483e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,55,'heap_ratio',7.55982473492622375488e-04,1.03326326800004153483e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,55,'pss',42050560.0,1.03326326800004153483e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,55,'threads',8.0,1.03326326800004153483e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,56,'fds',25.0,1.03502690900000970941e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,56,'heap',3250496.0,1.03502690900000970941e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,56,'heap_ratio',7.56815075874328613281e-04,1.03502690900000970941e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,56,'pss',42054656.0,1.03502690900000970941e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,56,'threads',8.0,1.03502690900000970941e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,57,'fds',25.0,1.03674394300003314128e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,57,'heap',3254072.0,1.03674394300003314128e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,57,'heap_ratio',7.57647678256034851074e-04,1.03674394300003314128e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,57,'pss',42058752.0,1.03674394300003314128e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,57,'threads',8.0,1.03674394300003314128e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,58,'fds',25.0,1.03828070000002981032e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,58,'heap',3257648.0,1.03828070000002981032e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,58,'heap_ratio',7.58480280637741088867e-04,1.03828070000002981032e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,58,'pss',42058752.0,1.03828070000002981032e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,58,'threads',8.0,1.03828070000002981032e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,59,'fds',25.0,1.03973265700000183642e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,59,'heap',3261224.0,1.03973265700000183642e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,59,'heap_ratio',7.5931288301944732666e-04,1.03973265700000183642e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,59,'pss',42062848.0,1.03973265700000183642e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,59,'threads',8.0,1.03973265700000183642e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,60,'fds',25.0,1.04111650800001598327e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,60,'heap',3264800.0,1.04111650800001598327e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,60,'heap_ratio',7.60145485401153564453e-04,1.04111650800001598327e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,60,'pss',42066944.0,1.04111650800001598327e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,60,'threads',8.0,1.04111650800001598327e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,61,'fds',25.0,1.04243920300001491341e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,61,'heap',3268376.0,1.04243920300001491341e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,61,'heap_ratio',7.60978087782859802246e-04,1.04243920300001491341e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,61,'pss',42071040.0,1.04243920300001491341e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,61,'threads',8.0,1.04243920300001491341e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,62,'fds',25.0,1.0545394119999969007e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,62,'heap',3235544.0,1.0545394119999969007e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,62,'heap_ratio',0.000753333792090416,1.0545394119999969007e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,62,'pss',42042368.0,1.0545394119999969007e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,62,'threads',8.0,1.0545394119999969007e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,63,'fds',25.0,1.05774517300000070463e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,63,'heap',3250736.0,1.05774517300000070463e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,63,'heap_ratio',7.56870955228805541992e-04,1.05774517300000070463e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,63,'pss',42046464.0,1.05774517300000070463e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,63,'threads',8.0,1.05774517300000070463e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,64,'fds',25.0,1.05951170899999169705e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,64,'heap',3254368.0,1.05951170899999169705e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,64,'heap_ratio',7.57716596126556396484e-04,1.05951170899999169705e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,64,'pss',42050560.0,1.05951170899999169705e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,64,'threads',8.0,1.05951170899999169705e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,65,'fds',25.0,1.06123614699998825017e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,65,'heap',3257944.0,1.06123614699998825017e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,65,'heap_ratio',7.58549198508262634277e-04,1.06123614699998825017e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,65,'pss',42054656.0,1.06123614699998825017e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,65,'threads',8.0,1.06123614699998825017e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,66,'fds',25.0,1.06283661300000176197e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,66,'heap',3261520.0,1.06283661300000176197e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,66,'heap_ratio',7.5938180088996887207e-04,1.06283661300000176197e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,66,'pss',42054656.0,1.06283661300000176197e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,66,'threads',8.0,1.06283661300000176197e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,67,'fds',25.0,1.06434756100003369283e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,67,'heap',3265096.0,1.06434756100003369283e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,67,'heap_ratio',7.60214403271675109863e-04,1.06434756100003369283e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,67,'pss',42058752.0,1.06434756100003369283e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,67,'threads',8.0,1.06434756100003369283e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,68,'fds',25.0,1.06564030100003037659e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,68,'heap',3268672.0,1.06564030100003037659e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,68,'heap_ratio',7.61047005653381347656e-04,1.06564030100003037659e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,68,'pss',42062848.0,1.06564030100003037659e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,68,'threads',8.0,1.06564030100003037659e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,69,'fds',25.0,1.0670185509999896567e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,69,'heap',3272248.0,1.0670185509999896567e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,69,'heap_ratio',7.61879608035087585449e-04,1.0670185509999896567e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,69,'pss',42066944.0,1.0670185509999896567e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,69,'threads',8.0,1.0670185509999896567e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,70,'fds',25.0,1.06839409500003057473e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,70,'heap',3275824.0,1.06839409500003057473e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,70,'heap_ratio',7.62712210416793823242e-04,1.06839409500003057473e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,70,'pss',42071040.0,1.06839409500003057473e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,70,'threads',8.0,1.06839409500003057473e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,71,'fds',25.0,1.08060591299999941838e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,71,'heap',3235800.0,1.08060591299999941838e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,71,'heap_ratio',7.53393396735191345214e-04,1.08060591299999941838e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,71,'pss',42042368.0,1.08060591299999941838e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,71,'threads',8.0,1.08060591299999941838e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(1,72,'fds',25.0,1.08383063900004117385e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,72,'heap',3243344.0,1.08383063900004117385e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,72,'heap_ratio',7.55149871110916137695e-04,1.08383063900004117385e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,72,'pss',42046464.0,1.08383063900004117385e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,72,'threads',8.0,1.08383063900004117385e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,0,'fds',25.0,1.553139450000458055e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,0,'heap',4066600.0,1.553139450000458055e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,0,'heap_ratio',9.4682909548282623291e-04,1.553139450000458055e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,0,'pss',42051584.0,1.553139450000458055e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,0,'threads',8.0,1.553139450000458055e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,1,'fds',25.0,1.57620312000005924346e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,1,'heap',4069632.0,1.57620312000005924346e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,1,'heap_ratio',9.47535037994384765625e-04,1.57620312000005924346e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,1,'pss',42129408.0,1.57620312000005924346e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,1,'threads',8.0,1.57620312000005924346e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,2,'fds',25.0,1.68556973000022480846e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,2,'heap',3097408.0,1.68556973000022480846e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,2,'heap_ratio',0.000721171498298645,1.68556973000022480846e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,2,'pss',41850880.0,1.68556973000022480846e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,2,'threads',8.0,1.68556973000022480846e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,3,'fds',25.0,1.69922108000037042074e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,3,'heap',3103832.0,1.69922108000037042074e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,3,'heap_ratio',7.22667202353477478027e-04,1.69922108000037042074e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,3,'pss',41854976.0,1.69922108000037042074e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,3,'threads',8.0,1.69922108000037042074e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,4,'fds',25.0,1.82796697000014773948e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,4,'heap',3097480.0,1.82796697000014773948e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,4,'heap_ratio',7.21188262104988098144e-04,1.82796697000014773948e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,4,'pss',41879552.0,1.82796697000014773948e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,4,'threads',8.0,1.82796697000014773948e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,5,'fds',25.0,1.84328554000046551664e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,5,'heap',3103856.0,1.84328554000046551664e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,5,'heap_ratio',7.22672790288925170898e-04,1.84328554000046551664e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,5,'pss',41883648.0,1.84328554000046551664e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,5,'threads',8.0,1.84328554000046551664e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,6,'fds',25.0,1.85490870000023733155e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,6,'heap',3353672.0,1.85490870000023733155e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,6,'heap_ratio',7.80837610363960266113e-04,1.85490870000023733155e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,6,'pss',41940992.0,1.85490870000023733155e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,6,'threads',8.0,1.85490870000023733155e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,7,'fds',25.0,1.98304053000015301222e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,7,'heap',3107728.0,1.98304053000015301222e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,7,'heap_ratio',0.000723574310541153,1.98304053000015301222e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,7,'pss',41932800.0,1.98304053000015301222e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,7,'threads',8.0,1.98304053000015301222e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,8,'fds',25.0,1.99810142000046653265e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,8,'heap',3115224.0,1.99810142000046653265e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,8,'heap_ratio',7.25319609045982360839e-04,1.99810142000046653265e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,8,'pss',41936896.0,1.99810142000046653265e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,8,'threads',8.0,1.99810142000046653265e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,9,'fds',25.0,2.01040083999998842045e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,9,'heap',3358464.0,2.01040083999998842045e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,9,'heap_ratio',7.81953334808349609375e-04,2.01040083999998842045e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,9,'pss',41949184.0,2.01040083999998842045e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,9,'threads',8.0,2.01040083999998842045e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,10,'fds',25.0,2.02105458000005455687e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,10,'heap',3361120.0,2.02105458000005455687e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,10,'heap_ratio',7.82571732997894287109e-04,2.02105458000005455687e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,10,'pss',41957376.0,2.02105458000005455687e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,10,'threads',8.0,2.02105458000005455687e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,11,'fds',25.0,2.0317076300000280753e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,11,'heap',3368480.0,2.0317076300000280753e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,11,'heap_ratio',7.84285366535186767578e-04,2.0317076300000280753e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,11,'pss',41961472.0,2.0317076300000280753e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,11,'threads',8.0,2.0317076300000280753e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,12,'fds',25.0,2.14271911000025738758e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,12,'heap',3133104.0,2.14271911000025738758e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,12,'heap_ratio',7.29482620954513549804e-04,2.14271911000025738758e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,12,'pss',41953280.0,2.14271911000025738758e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,12,'threads',8.0,2.14271911000025738758e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,13,'fds',25.0,2.16277756000010867865e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,13,'heap',3142216.0,2.16277756000010867865e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,13,'heap_ratio',7.31604173779487609863e-04,2.16277756000010867865e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,13,'pss',41957376.0,2.16277756000010867865e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,13,'threads',8.0,2.16277756000010867865e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,14,'fds',25.0,2.17949886000042170053e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,14,'heap',3366264.0,2.17949886000042170053e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,14,'heap_ratio',7.8376941382884979248e-04,2.17949886000042170053e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,14,'pss',41969664.0,2.17949886000042170053e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,14,'threads',8.0,2.17949886000042170053e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,15,'fds',25.0,2.19354695000049559894e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,15,'heap',3376824.0,2.19354695000049559894e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,15,'heap_ratio',7.86228105425834655761e-04,2.19354695000049559894e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,15,'pss',41973760.0,2.19354695000049559894e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,15,'threads',8.0,2.19354695000049559894e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,16,'fds',25.0,2.20908524000037687073e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,16,'heap',3380448.0,2.20908524000037687073e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,16,'heap_ratio',7.87071883678436279296e-04,2.20908524000037687073e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,16,'pss',41994240.0,2.20908524000037687073e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,16,'threads',8.0,2.20908524000037687073e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,17,'fds',25.0,2.35445123000033618154e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,17,'heap',3161456.0,2.35445123000033618154e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,17,'heap_ratio',7.36083835363388061523e-04,2.35445123000033618154e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,17,'pss',41986048.0,2.35445123000033618154e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,17,'threads',8.0,2.35445123000033618154e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,18,'fds',25.0,2.3841373999999859734e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,18,'heap',3168488.0,2.3841373999999859734e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,18,'heap_ratio',7.37721100449562072753e-04,2.3841373999999859734e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,18,'pss',41990144.0,2.3841373999999859734e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,18,'threads',8.0,2.3841373999999859734e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,19,'fds',25.0,6.28151916000035726028e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,19,'heap',3163240.0,6.28151916000035726028e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,19,'heap_ratio',7.36499205231666564941e-04,6.28151916000035726028e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,19,'pss',41994240.0,6.28151916000035726028e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,19,'threads',8.0,6.28151916000035726028e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,20,'fds',25.0,6.30017709000014747289e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,20,'heap',3170720.0,6.30017709000014747289e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,20,'heap_ratio',7.38240778446197509765e-04,6.30017709000014747289e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,20,'pss',41994240.0,6.30017709000014747289e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,20,'threads',8.0,6.30017709000014747289e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,21,'fds',25.0,6.32069028000046273518e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,21,'heap',3377744.0,6.32069028000046273518e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,21,'heap_ratio',7.8644230961799621582e-04,6.32069028000046273518e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,21,'pss',42002432.0,6.32069028000046273518e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,21,'threads',8.0,6.32069028000046273518e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,22,'fds',25.0,6.3398335200002975398e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,22,'heap',3381824.0,6.3398335200002975398e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,22,'heap_ratio',0.000787392258644104,6.3398335200002975398e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,22,'pss',42014720.0,6.3398335200002975398e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,22,'threads',8.0,6.3398335200002975398e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,23,'fds',25.0,6.35745720000045366759e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,23,'heap',3385384.0,6.35745720000045366759e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,23,'heap_ratio',7.88221135735511779785e-04,6.35745720000045366759e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,23,'pss',42027008.0,6.35745720000045366759e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,23,'threads',8.0,6.35745720000045366759e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,24,'fds',25.0,6.37443588000053296127e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,24,'heap',3389912.0,6.37443588000053296127e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,24,'heap_ratio',7.89275392889976501464e-04,6.37443588000053296127e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,24,'pss',42035200.0,6.37443588000053296127e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,24,'threads',8.0,6.37443588000053296127e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,25,'fds',25.0,6.39061557000047741894e-01,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,25,'heap',3400144.0,6.39061557000047741894e-01,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,25,'heap_ratio',7.91657716035842895507e-04,6.39061557000047741894e-01,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,25,'pss',42039296.0,6.39061557000047741894e-01,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,25,'threads',8.0,6.39061557000047741894e-01,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,26,'fds',25.0,6.40585199000042848638e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,26,'heap',3403664.0,6.40585199000042848638e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,26,'heap_ratio',7.92477279901504516601e-04,6.40585199000042848638e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,26,'pss',42043392.0,6.40585199000042848638e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,26,'threads',8.0,6.40585199000042848638e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,27,'fds',25.0,6.42088603000047442037e-01,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,27,'heap',3405928.0,6.42088603000047442037e-01,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,27,'heap_ratio',7.93004408478736877441e-04,6.42088603000047442037e-01,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,27,'pss',42051584.0,6.42088603000047442037e-01,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,27,'threads',8.0,6.42088603000047442037e-01,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,28,'fds',25.0,6.43577009000011912576e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,28,'heap',3410016.0,6.43577009000011912576e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,28,'heap_ratio',7.93956220149993896484e-04,6.43577009000011912576e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,28,'pss',42063872.0,6.43577009000011912576e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,28,'threads',8.0,6.43577009000011912576e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,29,'fds',25.0,0.645075764000012,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,29,'heap',3414824.0,0.645075764000012,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,29,'heap_ratio',7.9507566988468170166e-04,0.645075764000012,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,29,'pss',42067968.0,0.645075764000012,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,29,'threads',8.0,0.645075764000012,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,30,'fds',25.0,6.46391918000006171496e-01,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,30,'heap',3432760.0,6.46391918000006171496e-01,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,30,'heap_ratio',7.99251720309257507324e-04,6.46391918000006171496e-01,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,30,'pss',42072064.0,6.46391918000006171496e-01,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,30,'threads',8.0,6.46391918000006171496e-01,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,31,'fds',25.0,6.4773358900004041061e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,31,'heap',3436336.0,6.4773358900004041061e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,31,'heap_ratio',8.00084322690963745117e-04,6.4773358900004041061e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,31,'pss',42076160.0,6.4773358900004041061e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,31,'threads',8.0,6.4773358900004041061e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,32,'fds',25.0,0.64908740300001,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,32,'heap',3438928.0,0.64908740300001,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,32,'heap_ratio',8.00687819719314575195e-04,0.64908740300001,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,32,'pss',42088448.0,0.64908740300001,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,32,'threads',8.0,0.64908740300001,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,33,'fds',25.0,6.50419206000037775083e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,33,'heap',3443584.0,6.50419206000037775083e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,33,'heap_ratio',0.000801771879196167,6.50419206000037775083e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,33,'pss',42092544.0,6.50419206000037775083e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,33,'threads',8.0,6.50419206000037775083e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,34,'fds',25.0,6.62637836000044444517e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,34,'heap',3223984.0,6.62637836000044444517e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,34,'heap_ratio',7.50642269849777221679e-04,6.62637836000044444517e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,34,'pss',42039296.0,6.62637836000044444517e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,34,'threads',8.0,6.62637836000044444517e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,35,'fds',25.0,6.65900023000006058282e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,35,'heap',3235664.0,6.65900023000006058282e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,35,'heap_ratio',7.53361731767654418945e-04,6.65900023000006058282e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,35,'pss',42043392.0,6.65900023000006058282e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,35,'threads',8.0,6.65900023000006058282e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,36,'fds',25.0,1.05483009700003549369e+00,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,36,'heap',3224616.0,1.05483009700003549369e+00,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,36,'heap_ratio',7.50789418816566467285e-04,1.05483009700003549369e+00,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,36,'pss',42047488.0,1.05483009700003549369e+00,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,36,'threads',8.0,1.05483009700003549369e+00,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,37,'fds',25.0,1.05675158300005023193e+00,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,37,'heap',3235128.0,1.05675158300005023193e+00,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,37,'heap_ratio',7.53236934542655944824e-04,1.05675158300005023193e+00,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,37,'pss',42047488.0,1.05675158300005023193e+00,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,37,'threads',8.0,1.05675158300005023193e+00,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,38,'fds',25.0,1.05873043700000835087e+00,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,38,'heap',3238704.0,1.05873043700000835087e+00,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,38,'heap_ratio',7.54069536924362182617e-04,1.05873043700000835087e+00,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,38,'pss',42051584.0,1.05873043700000835087e+00,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,38,'threads',8.0,1.05873043700000835087e+00,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,39,'fds',25.0,1.06012678100000812264e+00,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,39,'heap',3242280.0,1.06012678100000812264e+00,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,39,'heap_ratio',7.5490213930606842041e-04,1.06012678100000812264e+00,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,39,'pss',42055680.0,1.06012678100000812264e+00,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,39,'threads',8.0,1.06012678100000812264e+00,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,40,'fds',25.0,1.06146835200001987686e+00,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,40,'heap',3245856.0,1.06146835200001987686e+00,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,40,'heap_ratio',7.55734741687774658203e-04,1.06146835200001987686e+00,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,40,'pss',42059776.0,1.06146835200001987686e+00,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,40,'threads',8.0,1.06146835200001987686e+00,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,41,'fds',25.0,1.06271898300002476389e+00,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,41,'heap',3249528.0,1.06271898300002476389e+00,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,41,'heap_ratio',7.5658969581127166748e-04,1.06271898300002476389e+00,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,41,'pss',42063872.0,1.06271898300002476389e+00,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,41,'threads',8.0,1.06271898300002476389e+00,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,42,'fds',25.0,1.06397749800004248754e+00,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,42,'heap',3253104.0,1.06397749800004248754e+00,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,42,'heap_ratio',7.57422298192977905273e-04,1.06397749800004248754e+00,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,42,'pss',42067968.0,1.06397749800004248754e+00,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,42,'threads',8.0,1.06397749800004248754e+00,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,43,'fds',25.0,1.06519074000004820845e+00,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,43,'heap',3256680.0,1.06519074000004820845e+00,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,43,'heap_ratio',7.58254900574684143066e-04,1.06519074000004820845e+00,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,43,'pss',42072064.0,1.06519074000004820845e+00,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,43,'threads',8.0,1.06519074000004820845e+00,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,44,'fds',25.0,1.07696163200000682991e+00,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,44,'heap',3225272.0,1.07696163200000682991e+00,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,44,'heap_ratio',7.50942155718803405761e-04,1.07696163200000682991e+00,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,44,'pss',42051584.0,1.07696163200000682991e+00,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,44,'threads',8.0,1.07696163200000682991e+00,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,45,'fds',25.0,1.08064274200000909331e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,45,'heap',3233488.0,1.08064274200000909331e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,45,'heap_ratio',7.52855092287063598632e-04,1.08064274200000909331e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,45,'pss',42043392.0,1.08064274200000909331e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,45,'threads',8.0,1.08064274200000909331e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,46,'fds',25.0,1.08230733800002099087e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,46,'heap',3394512.0,1.08230733800002099087e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,46,'heap_ratio',7.90346413850784301757e-04,1.08230733800002099087e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,46,'pss',42055680.0,1.08230733800002099087e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,46,'threads',8.0,1.08230733800002099087e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,47,'fds',25.0,1.08381709400003956034e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,47,'heap',3398088.0,1.08381709400003956034e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,47,'heap_ratio',7.9117901623249053955e-04,1.08381709400003956034e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,47,'pss',42059776.0,1.08381709400003956034e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,47,'threads',8.0,1.08381709400003956034e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,48,'fds',25.0,1.085241891000009673e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,48,'heap',3401664.0,1.085241891000009673e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,48,'heap_ratio',7.92011618614196777343e-04,1.085241891000009673e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,48,'pss',42059776.0,1.085241891000009673e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,48,'threads',8.0,1.085241891000009673e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,49,'fds',25.0,1.08665079800005059951e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,49,'heap',3405240.0,1.08665079800005059951e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,49,'heap_ratio',0.000792844220995903,1.08665079800005059951e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,49,'pss',42063872.0,1.08665079800005059951e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,49,'threads',8.0,1.08665079800005059951e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,50,'fds',25.0,1.08789612900000065565e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,50,'heap',3408816.0,1.08789612900000065565e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,50,'heap_ratio',7.93676823377609252929e-04,1.08789612900000065565e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,50,'pss',42067968.0,1.08789612900000065565e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,50,'threads',8.0,1.08789612900000065565e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,51,'fds',25.0,1.08907286200002317855e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,51,'heap',3412392.0,1.08907286200002317855e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,51,'heap_ratio',7.94509425759315490722e-04,1.08907286200002317855e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,51,'pss',42072064.0,1.08907286200002317855e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,51,'threads',8.0,1.08907286200002317855e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,52,'fds',25.0,1.09021151300004248696e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,52,'heap',3428880.0,1.09021151300004248696e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,52,'heap_ratio',7.98348337411880493164e-04,1.09021151300004248696e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,52,'pss',42076160.0,1.09021151300004248696e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,52,'threads',8.0,1.09021151300004248696e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,53,'fds',25.0,1.10232115000002295346e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,53,'heap',3234840.0,1.10232115000002295346e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,53,'heap_ratio',7.53169879317283630371e-04,1.10232115000002295346e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,53,'pss',42047488.0,1.10232115000002295346e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,53,'threads',8.0,1.10232115000002295346e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,54,'fds',25.0,1.10547050500002796979e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,54,'heap',3243184.0,1.10547050500002796979e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,54,'heap_ratio',7.55112618207931518554e-04,1.10547050500002796979e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,54,'pss',42051584.0,1.10547050500002796979e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,54,'threads',8.0,1.10547050500002796979e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,55,'fds',25.0,1.10726629600003434461e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,55,'heap',3246816.0,1.10726629600003434461e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,55,'heap_ratio',7.55958259105682373046e-04,1.10726629600003434461e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,55,'pss',42055680.0,1.10726629600003434461e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,55,'threads',8.0,1.10726629600003434461e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,56,'fds',25.0,1.10872214100004384818e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,56,'heap',3250392.0,1.10872214100004384818e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,56,'heap_ratio',7.56790861487388610839e-04,1.10872214100004384818e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,56,'pss',42059776.0,1.10872214100004384818e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,56,'threads',8.0,1.10872214100004384818e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,57,'fds',25.0,1.10998641700001599019e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,57,'heap',3253968.0,1.10998641700001599019e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,57,'heap_ratio',7.57623463869094848632e-04,1.10998641700001599019e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,57,'pss',42063872.0,1.10998641700001599019e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,57,'threads',8.0,1.10998641700001599019e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,58,'fds',25.0,1.11113338400002703565e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,58,'heap',3257544.0,1.11113338400002703565e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,58,'heap_ratio',7.58456066250801086425e-04,1.11113338400002703565e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,58,'pss',42063872.0,1.11113338400002703565e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,58,'threads',8.0,1.11113338400002703565e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,59,'fds',25.0,1.11223914400000012392e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,59,'heap',3261120.0,1.11223914400000012392e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,59,'heap_ratio',7.59288668632507324218e-04,1.11223914400000012392e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,59,'pss',42067968.0,1.11223914400000012392e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,59,'threads',8.0,1.11223914400000012392e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,60,'fds',25.0,1.11334192800001119394e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,60,'heap',3264696.0,1.11334192800001119394e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,60,'heap_ratio',7.60121271014213562011e-04,1.11334192800001119394e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,60,'pss',42072064.0,1.11334192800001119394e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,60,'threads',8.0,1.11334192800001119394e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,61,'fds',25.0,1.11442861200004017518e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,61,'heap',3268272.0,1.11442861200004017518e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,61,'heap_ratio',7.60953873395919799804e-04,1.11442861200004017518e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,61,'pss',42076160.0,1.11442861200004017518e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,61,'threads',8.0,1.11442861200004017518e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,62,'fds',25.0,1.12434699700003193356e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,62,'heap',3235440.0,1.12434699700003193356e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,62,'heap_ratio',0.000753309577703476,1.12434699700003193356e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,62,'pss',42047488.0,1.12434699700003193356e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,62,'threads',8.0,1.12434699700003193356e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,63,'fds',25.0,1.12689538700004732163e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,63,'heap',3249872.0,1.12689538700004732163e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,63,'heap_ratio',7.56669789552688598632e-04,1.12689538700004732163e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,63,'pss',42051584.0,1.12689538700004732163e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,63,'threads',8.0,1.12689538700004732163e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,64,'fds',25.0,1.12862369300000864313e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,64,'heap',3254264.0,1.12862369300000864313e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,64,'heap_ratio',7.57692381739616394042e-04,1.12862369300000864313e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,64,'pss',42055680.0,1.12862369300000864313e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,64,'threads',8.0,1.12862369300000864313e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,65,'fds',25.0,1.12999421800003574389e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,65,'heap',3257840.0,1.12999421800003574389e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,65,'heap_ratio',7.58524984121322631835e-04,1.12999421800003574389e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,65,'pss',42059776.0,1.12999421800003574389e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,65,'threads',8.0,1.12999421800003574389e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,66,'fds',25.0,1.13116613100004315128e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,66,'heap',3261416.0,1.13116613100004315128e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,66,'heap_ratio',7.59357586503028869628e-04,1.13116613100004315128e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,66,'pss',42059776.0,1.13116613100004315128e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,66,'threads',8.0,1.13116613100004315128e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,67,'fds',25.0,1.13221341199999869786e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,67,'heap',3264992.0,1.13221341199999869786e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,67,'heap_ratio',7.60190188884735107421e-04,1.13221341199999869786e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,67,'pss',42063872.0,1.13221341199999869786e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,67,'threads',8.0,1.13221341199999869786e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,68,'fds',25.0,1.13321132900000520749e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,68,'heap',3268568.0,1.13321132900000520749e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,68,'heap_ratio',7.61022791266441345214e-04,1.13321132900000520749e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,68,'pss',42067968.0,1.13321132900000520749e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,68,'threads',8.0,1.13321132900000520749e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,69,'fds',25.0,1.13419631300001810814e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,69,'heap',3272144.0,1.13419631300001810814e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,69,'heap_ratio',7.61855393648147583007e-04,1.13419631300001810814e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,69,'pss',42072064.0,1.13419631300001810814e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,69,'threads',8.0,1.13419631300001810814e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,70,'fds',25.0,1.13523129000003564215e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,70,'heap',3275720.0,1.13523129000003564215e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,70,'heap_ratio',7.626879960298538208e-04,1.13523129000003564215e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,70,'pss',42076160.0,1.13523129000003564215e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,70,'threads',8.0,1.13523129000003564215e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,71,'fds',25.0,1.14557584300001735755e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,71,'heap',3235696.0,1.14557584300001735755e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,71,'heap_ratio',7.53369182348251342773e-04,1.14557584300001735755e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,71,'pss',42047488.0,1.14557584300001735755e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,71,'threads',8.0,1.14557584300001735755e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,72,'fds',25.0,1.14811739000003854016e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,72,'heap',3242576.0,1.14811739000003854016e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,72,'heap_ratio',0.00075497105717659,1.14811739000003854016e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,72,'pss',42051584.0,1.14811739000003854016e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,72,'threads',8.0,1.14811739000003854016e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,0,'fds',25.0,1.48661181999955260835e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,0,'heap',4057824.0,1.48661181999955260835e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,0,'heap_ratio',9.44785773754119873046e-04,1.48661181999955260835e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,0,'pss',42088448.0,1.48661181999955260835e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,0,'threads',8.0,1.48661181999955260835e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,1,'fds',25.0,1.51451183999995464546e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,1,'heap',4061368.0,1.51451183999995464546e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,1,'heap_ratio',9.45610925555229187011e-04,1.51451183999995464546e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,1,'pss',42166272.0,1.51451183999995464546e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,1,'threads',8.0,1.51451183999995464546e-01,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,2,'fds',25.0,1.62919599999952424695e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,2,'heap',3094120.0,1.62919599999952424695e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,2,'heap_ratio',7.20405951142311096191e-04,1.62919599999952424695e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,2,'pss',41883648.0,1.62919599999952424695e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,2,'threads',8.0,1.62919599999952424695e-01,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,3,'fds',25.0,1.6484735899996394437e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,3,'heap',3102936.0,1.6484735899996394437e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,3,'heap_ratio',7.22458586096763610839e-04,1.6484735899996394437e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,3,'pss',41887744.0,1.6484735899996394437e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,3,'threads',8.0,1.6484735899996394437e-01,2,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,4,'fds',25.0,1.75227076999988184979e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,4,'heap',3094704.0,1.75227076999988184979e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,4,'heap_ratio',0.000720541924238205,1.75227076999988184979e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,4,'pss',41891840.0,1.75227076999988184979e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,4,'threads',8.0,1.75227076999988184979e-01,2,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,5,'fds',25.0,1.77101134999986697948e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,5,'heap',3101408.0,1.77101134999986697948e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,5,'heap_ratio',7.22102820873260498046e-04,1.77101134999986697948e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,5,'pss',41895936.0,1.77101134999986697948e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,5,'threads',8.0,1.77101134999986697948e-01,3,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,6,'fds',25.0,1.78731235999975979211e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,6,'heap',3107208.0,1.78731235999975979211e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,6,'heap_ratio',7.23453238606452941894e-04,1.78731235999975979211e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,6,'pss',41957376.0,1.78731235999975979211e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,6,'threads',8.0,1.78731235999975979211e-01,4,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,7,'fds',25.0,1.88983485999983713554e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,7,'heap',3107248.0,1.88983485999983713554e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,7,'heap_ratio',7.23462551832199096679e-04,1.88983485999983713554e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,7,'pss',41957376.0,1.88983485999983713554e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,7,'threads',8.0,1.88983485999983713554e-01,4,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,8,'fds',25.0,1.90845230999968862306e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,8,'heap',3115608.0,1.90845230999968862306e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,8,'heap_ratio',7.25409016013145446777e-04,1.90845230999968862306e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,8,'pss',41961472.0,1.90845230999968862306e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,8,'threads',8.0,1.90845230999968862306e-01,5,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,9,'fds',25.0,1.92363372999977855215e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,9,'heap',3120168.0,1.92363372999977855215e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,9,'heap_ratio',7.26470723748207092285e-04,1.92363372999977855215e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,9,'pss',41965568.0,1.92363372999977855215e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,9,'threads',8.0,1.92363372999977855215e-01,6,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,10,'fds',25.0,1.93921660000000883883e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,10,'heap',3361064.0,1.93921660000000883883e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,10,'heap_ratio',7.8255869448184967041e-04,1.93921660000000883883e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,10,'pss',41977856.0,1.93921660000000883883e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,10,'threads',8.0,1.93921660000000883883e-01,7,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,11,'fds',25.0,1.95078945999966890667e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,11,'heap',3368248.0,1.95078945999966890667e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,11,'heap_ratio',7.84231349825859069824e-04,1.95078945999966890667e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,11,'pss',41986048.0,1.95078945999966890667e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,11,'threads',8.0,1.95078945999966890667e-01,8,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,12,'fds',25.0,2.03911938999965514085e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,12,'heap',3130448.0,2.03911938999965514085e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,12,'heap_ratio',7.2886422276496887207e-04,2.03911938999965514085e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,12,'pss',41981952.0,2.03911938999965514085e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,12,'threads',8.0,2.03911938999965514085e-01,8,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,13,'fds',25.0,2.05253419999962716246e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,13,'heap',3140008.0,2.05253419999962716246e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,13,'heap_ratio',7.31090083718299865722e-04,2.05253419999962716246e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,13,'pss',41986048.0,2.05253419999962716246e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,13,'threads',8.0,2.05253419999962716246e-01,9,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,14,'fds',25.0,2.06448516999955700157e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,14,'heap',3366216.0,2.06448516999955700157e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,14,'heap_ratio',7.83758237957954406738e-04,2.06448516999955700157e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,14,'pss',41998336.0,2.06448516999955700157e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,14,'threads',8.0,2.06448516999955700157e-01,10,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,15,'fds',25.0,2.07499924999979157291e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,15,'heap',3370760.0,2.07499924999979157291e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,15,'heap_ratio',7.84816220402717590332e-04,2.07499924999979157291e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,15,'pss',42002432.0,2.07499924999979157291e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,15,'threads',8.0,2.07499924999979157291e-01,11,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,16,'fds',25.0,2.08553547999997590522e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,16,'heap',3380528.0,2.08553547999997590522e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,16,'heap_ratio',7.87090510129928588867e-04,2.08553547999997590522e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,16,'pss',42018816.0,2.08553547999997590522e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,16,'threads',8.0,2.08553547999997590522e-01,12,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,17,'fds',25.0,2.18392473999983849353e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,17,'heap',3161632.0,2.18392473999983849353e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,17,'heap_ratio',7.36124813556671142578e-04,2.18392473999983849353e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,17,'pss',42006528.0,2.18392473999983849353e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,17,'threads',8.0,2.18392473999983849353e-01,12,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,18,'fds',25.0,2.20848580999984278605e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,18,'heap',3168856.0,2.20848580999984278605e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,18,'heap_ratio',7.37806782126426696777e-04,2.20848580999984278605e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,18,'pss',42010624.0,2.20848580999984278605e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,18,'threads',8.0,2.20848580999984278605e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,19,'fds',25.0,6.86954631999981302215e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,19,'heap',3163864.0,6.86954631999981302215e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,19,'heap_ratio',7.36644491553306579589e-04,6.86954631999981302215e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,19,'pss',42010624.0,6.86954631999981302215e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,19,'threads',8.0,6.86954631999981302215e-01,13,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,20,'fds',25.0,6.88930870999968192336e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,20,'heap',3171360.0,6.88930870999968192336e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,20,'heap_ratio',0.000738389790058136,6.88930870999968192336e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,20,'pss',42010624.0,6.88930870999968192336e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,20,'threads',8.0,6.88930870999968192336e-01,14,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,21,'fds',25.0,6.91191121999963797861e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,21,'heap',3382512.0,6.91191121999963797861e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,21,'heap_ratio',7.8755244612693786621e-04,6.91191121999963797861e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,21,'pss',42022912.0,6.91191121999963797861e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,21,'threads',8.0,6.91191121999963797861e-01,15,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,22,'fds',25.0,6.93351485999983196961e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,22,'heap',3387040.0,6.93351485999983196961e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,22,'heap_ratio',7.8860670328140258789e-04,6.93351485999983196961e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,22,'pss',42035200.0,6.93351485999983196961e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,22,'threads',8.0,6.93351485999983196961e-01,16,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,23,'fds',25.0,6.95276227999954699043e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,23,'heap',3391048.0,6.95276227999954699043e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,23,'heap_ratio',7.89539888501167297363e-04,6.95276227999954699043e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,23,'pss',42047488.0,6.95276227999954699043e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,23,'threads',8.0,6.95276227999954699043e-01,17,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,24,'fds',25.0,6.97149984999953176156e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,24,'heap',3396024.0,6.97149984999953176156e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,24,'heap_ratio',0.000790698453783989,6.97149984999953176156e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,24,'pss',42055680.0,6.97149984999953176156e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,24,'threads',8.0,6.97149984999953176156e-01,18,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,25,'fds',25.0,0.698989838999978,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,25,'heap',3406704.0,0.698989838999978,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,25,'heap_ratio',7.93185085058212280273e-04,0.698989838999978,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,25,'pss',42059776.0,0.698989838999978,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,25,'threads',8.0,0.698989838999978,19,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,26,'fds',25.0,7.00742198999989795993e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,26,'heap',3410728.0,7.00742198999989795993e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,26,'heap_ratio',7.9412199556827545166e-04,7.00742198999989795993e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,26,'pss',42063872.0,7.00742198999989795993e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,26,'threads',8.0,7.00742198999989795993e-01,20,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,27,'fds',25.0,7.02484059999960663844e-01,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,27,'heap',3413384.0,7.02484059999960663844e-01,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,27,'heap_ratio',7.94740393757820129394e-04,7.02484059999960663844e-01,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,27,'pss',42072064.0,7.02484059999960663844e-01,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,27,'threads',8.0,7.02484059999960663844e-01,21,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,28,'fds',25.0,7.04086268999958519998e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,28,'heap',3417920.0,7.04086268999958519998e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,28,'heap_ratio',7.95796513557434082031e-04,7.04086268999958519998e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,28,'pss',42088448.0,7.04086268999958519998e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,28,'threads',8.0,7.04086268999958519998e-01,22,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,29,'fds',25.0,0.70577469899996,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,29,'heap',3423176.0,0.70577469899996,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,29,'heap_ratio',7.970202714204788208e-04,0.70577469899996,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,29,'pss',42092544.0,0.70577469899996,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,29,'threads',8.0,0.70577469899996,23,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,30,'fds',25.0,7.07313308999971468438e-01,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,30,'heap',3429784.0,7.07313308999971468438e-01,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,30,'heap_ratio',7.98558816313743591308e-04,7.07313308999971468438e-01,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,30,'pss',42096640.0,7.07313308999971468438e-01,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,30,'threads',8.0,7.07313308999971468438e-01,24,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,31,'fds',25.0,7.08834756999976889346e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,31,'heap',3433808.0,7.08834756999976889346e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,31,'heap_ratio',7.99495726823806762695e-04,7.08834756999976889346e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,31,'pss',42100736.0,7.08834756999976889346e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,31,'threads',8.0,7.08834756999976889346e-01,25,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,32,'fds',25.0,7.1033919299998160568e-01,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,32,'heap',3436848.0,7.1033919299998160568e-01,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,32,'heap_ratio',8.00203531980514526367e-04,7.1033919299998160568e-01,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,32,'pss',42113024.0,7.1033919299998160568e-01,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,32,'threads',8.0,7.1033919299998160568e-01,26,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,33,'fds',25.0,7.11917396999979246174e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,33,'heap',3441952.0,7.11917396999979246174e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,33,'heap_ratio',8.01391899585723876953e-04,7.11917396999979246174e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,33,'pss',42117120.0,7.11917396999979246174e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,33,'threads',8.0,7.11917396999979246174e-01,27,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,34,'fds',25.0,7.24849803999973119061e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,34,'heap',3230880.0,7.24849803999973119061e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,34,'heap_ratio',7.5224786996841430664e-04,7.24849803999973119061e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,34,'pss',42063872.0,7.24849803999973119061e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,34,'threads',8.0,7.24849803999973119061e-01,27,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,35,'fds',25.0,7.28262380999979086482e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,35,'heap',3238048.0,7.28262380999979086482e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,35,'heap_ratio',7.5391680002212524414e-04,7.28262380999979086482e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,35,'pss',42067968.0,7.28262380999979086482e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,35,'threads',8.0,7.28262380999979086482e-01,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,36,'fds',25.0,1.08267198999999436637e+00,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,36,'heap',3231880.0,1.08267198999999436637e+00,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,36,'heap_ratio',7.52480700612068176269e-04,1.08267198999999436637e+00,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,36,'pss',42072064.0,1.08267198999999436637e+00,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,36,'threads',8.0,1.08267198999999436637e+00,28,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,37,'fds',25.0,1.0839505129999906785e+00,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,37,'heap',3246720.0,1.0839505129999906785e+00,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,37,'heap_ratio',7.55935907363891601562e-04,1.0839505129999906785e+00,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,37,'pss',42072064.0,1.0839505129999906785e+00,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,37,'threads',8.0,1.0839505129999906785e+00,29,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,38,'fds',25.0,1.08535153599996192497e+00,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,38,'heap',3250336.0,1.08535153599996192497e+00,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,38,'heap_ratio',0.000756777822971344,1.08535153599996192497e+00,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,38,'pss',42076160.0,1.08535153599996192497e+00,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,38,'threads',8.0,1.08535153599996192497e+00,30,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,39,'fds',25.0,1.0866818559999842364e+00,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,39,'heap',3254768.0,1.0866818559999842364e+00,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,39,'heap_ratio',7.57809728384017944335e-04,1.0866818559999842364e+00,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,39,'pss',42080256.0,1.0866818559999842364e+00,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,39,'threads',8.0,1.0866818559999842364e+00,31,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,40,'fds',25.0,1.0879003369999509232e+00,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,40,'heap',3257672.0,1.0879003369999509232e+00,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,40,'heap_ratio',7.58485868573188781738e-04,1.0879003369999509232e+00,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,40,'pss',42084352.0,1.0879003369999509232e+00,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,40,'threads',8.0,1.0879003369999509232e+00,32,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,41,'fds',25.0,1.08907103799998594695e+00,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,41,'heap',3261760.0,1.08907103799998594695e+00,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,41,'heap_ratio',7.59437680244445800781e-04,1.08907103799998594695e+00,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,41,'pss',42088448.0,1.08907103799998594695e+00,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,41,'threads',8.0,1.08907103799998594695e+00,33,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,42,'fds',25.0,1.09025533399994856154e+00,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,42,'heap',3266528.0,1.09025533399994856154e+00,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,42,'heap_ratio',7.60547816753387451171e-04,1.09025533399994856154e+00,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,42,'pss',42092544.0,1.09025533399994856154e+00,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,42,'threads',8.0,1.09025533399994856154e+00,34,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,43,'fds',25.0,1.0913359769999715354e+00,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,43,'heap',3270456.0,1.0913359769999715354e+00,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,43,'heap_ratio',7.61462375521659851074e-04,1.0913359769999715354e+00,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,43,'pss',42096640.0,1.0913359769999715354e+00,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,43,'threads',8.0,1.0913359769999715354e+00,35,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,44,'fds',25.0,1.10335576599999285463e+00,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,44,'heap',3235752.0,1.10335576599999285463e+00,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,44,'heap_ratio',0.000753382220864296,1.10335576599999285463e+00,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,44,'pss',42067968.0,1.10335576599999285463e+00,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,44,'threads',8.0,1.10335576599999285463e+00,35,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,45,'fds',25.0,1.10616088599999784491e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,45,'heap',3242064.0,1.10616088599999784491e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,45,'heap_ratio',7.5485184788703918457e-04,1.10616088599999784491e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,45,'pss',42072064.0,1.10616088599999784491e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,45,'threads',8.0,1.10616088599999784491e+00,36,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,46,'fds',25.0,1.10770149999996192491e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,46,'heap',3410448.0,1.10770149999996192491e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,46,'heap_ratio',7.94056802988052368164e-04,1.10770149999996192491e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,46,'pss',42080256.0,1.10770149999996192491e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,46,'threads',8.0,1.10770149999996192491e+00,37,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,47,'fds',25.0,1.1090925039999888213e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,47,'heap',3414160.0,1.1090925039999888213e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,47,'heap_ratio',7.94921070337295532226e-04,1.1090925039999888213e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,47,'pss',42084352.0,1.1090925039999888213e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,47,'threads',8.0,1.1090925039999888213e+00,38,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,48,'fds',25.0,1.11097966599999153913e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,48,'heap',3418904.0,1.11097966599999153913e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,48,'heap_ratio',7.96025618910789489746e-04,1.11097966599999153913e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,48,'pss',42088448.0,1.11097966599999153913e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,48,'threads',8.0,1.11097966599999153913e+00,39,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,49,'fds',25.0,1.11266694399995458297e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,49,'heap',3422736.0,1.11266694399995458297e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,49,'heap_ratio',7.96917825937271118164e-04,1.11266694399995458297e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,49,'pss',42092544.0,1.11266694399995458297e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,49,'threads',8.0,1.11266694399995458297e+00,40,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,50,'fds',25.0,1.11393020899998873574e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,50,'heap',3426184.0,1.11393020899998873574e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,50,'heap_ratio',7.97720625996589660644e-04,1.11393020899998873574e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,50,'pss',42096640.0,1.11393020899998873574e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,50,'threads',8.0,1.11393020899998873574e+00,41,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,51,'fds',25.0,1.11508320699999785574e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,51,'heap',3430472.0,1.11508320699999785574e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,51,'heap_ratio',7.98719003796577453613e-04,1.11508320699999785574e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,51,'pss',42104832.0,1.11508320699999785574e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,51,'threads',8.0,1.11508320699999785574e+00,42,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,52,'fds',25.0,1.1161838969999848814e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,52,'heap',3434080.0,1.1161838969999848814e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,52,'heap_ratio',7.99559056758880615234e-04,1.1161838969999848814e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,52,'pss',42108928.0,1.1161838969999848814e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,52,'threads',8.0,1.1161838969999848814e+00,43,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,53,'fds',25.0,1.12704716099995039257e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,53,'heap',3248904.0,1.12704716099995039257e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,53,'heap_ratio',7.56444409489631652832e-04,1.12704716099995039257e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,53,'pss',42076160.0,1.12704716099995039257e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,53,'threads',8.0,1.12704716099995039257e+00,43,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,54,'fds',25.0,1.12979034599999295096e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,54,'heap',3260704.0,1.12979034599999295096e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,54,'heap_ratio',7.59191811084747314453e-04,1.12979034599999295096e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,54,'pss',42080256.0,1.12979034599999295096e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,54,'threads',8.0,1.12979034599999295096e+00,44,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,55,'fds',25.0,1.13176139499995542792e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,55,'heap',3264728.0,1.13176139499995542792e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,55,'heap_ratio',7.60128721594810485839e-04,1.13176139499995542792e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,55,'pss',42084352.0,1.13176139499995542792e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,55,'threads',8.0,1.13176139499995542792e+00,45,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,56,'fds',25.0,1.13357828599998811114e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,56,'heap',3268752.0,1.13357828599998811114e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,56,'heap_ratio',7.61065632104873657226e-04,1.13357828599998811114e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,56,'pss',42088448.0,1.13357828599998811114e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,56,'threads',8.0,1.13357828599998811114e+00,46,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,57,'fds',25.0,1.13525735899997926026e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,57,'heap',3272776.0,1.13525735899997926026e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,57,'heap_ratio',7.62002542614936828613e-04,1.13525735899997926026e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,57,'pss',42092544.0,1.13525735899997926026e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,57,'threads',8.0,1.13525735899997926026e+00,47,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,58,'fds',25.0,1.13651746699997602263e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,58,'heap',3276800.0,1.13651746699997602263e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,58,'heap_ratio',0.000762939453125,1.13651746699997602263e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,58,'pss',42096640.0,1.13651746699997602263e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,58,'threads',8.0,1.13651746699997602263e+00,48,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,59,'fds',25.0,1.13780284299997447305e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,59,'heap',3280824.0,1.13780284299997447305e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,59,'heap_ratio',7.63876363635063171386e-04,1.13780284299997447305e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,59,'pss',42100736.0,1.13780284299997447305e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,59,'threads',8.0,1.13780284299997447305e+00,49,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,60,'fds',25.0,1.13909470199996576411e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,60,'heap',3284848.0,1.13909470199996576411e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,60,'heap_ratio',7.64813274145126342773e-04,1.13909470199996576411e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,60,'pss',42104832.0,1.13909470199996576411e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,60,'threads',8.0,1.13909470199996576411e+00,50,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,61,'fds',25.0,1.14035150399996609849e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,61,'heap',3288872.0,1.14035150399996609849e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,61,'heap_ratio',7.6575018465518951416e-04,1.14035150399996609849e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,61,'pss',42108928.0,1.14035150399996609849e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,61,'threads',8.0,1.14035150399996609849e+00,51,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,62,'fds',25.0,1.15089704299998629721e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,62,'heap',3253088.0,1.15089704299998629721e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,62,'heap_ratio',7.57418572902679443359e-04,1.15089704299998629721e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,62,'pss',42076160.0,1.15089704299998629721e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,62,'threads',8.0,1.15089704299998629721e+00,51,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,63,'fds',25.0,1.15337631399995643732e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,63,'heap',3261856.0,1.15337631399995643732e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,63,'heap_ratio',7.59460031986236572265e-04,1.15337631399995643732e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,63,'pss',42080256.0,1.15337631399995643732e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,63,'threads',8.0,1.15337631399995643732e+00,52,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,64,'fds',25.0,1.15448677199998428477e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,64,'heap',3266696.0,1.15448677199998428477e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,64,'heap_ratio',7.60586932301521301269e-04,1.15448677199998428477e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,64,'pss',42084352.0,1.15448677199998428477e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,64,'threads',8.0,1.15448677199998428477e+00,53,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,65,'fds',25.0,1.15540640299997221518e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,65,'heap',3270720.0,1.15540640299997221518e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,65,'heap_ratio',7.61523842811584472656e-04,1.15540640299997221518e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,65,'pss',42088448.0,1.15540640299997221518e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,65,'threads',8.0,1.15540640299997221518e+00,54,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,66,'fds',25.0,1.15625468099995032389e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,66,'heap',3273512.0,1.15625468099995032389e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,66,'heap_ratio',7.6217390596866607666e-04,1.15625468099995032389e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,66,'pss',42092544.0,1.15625468099995032389e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,66,'threads',8.0,1.15625468099995032389e+00,55,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,67,'fds',25.0,1.15705664199998636831e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,67,'heap',3277616.0,1.15705664199998636831e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,67,'heap_ratio',7.63129442930221557617e-04,1.15705664199998636831e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,67,'pss',42096640.0,1.15705664199998636831e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,67,'threads',8.0,1.15705664199998636831e+00,56,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,68,'fds',25.0,1.15791241399995215033e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,68,'heap',3281808.0,1.15791241399995215033e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,68,'heap_ratio',7.64105468988418579101e-04,1.15791241399995215033e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,68,'pss',42100736.0,1.15791241399995215033e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,68,'threads',8.0,1.15791241399995215033e+00,57,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,69,'fds',25.0,1.15871554799997511508e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,69,'heap',3285832.0,1.15871554799997511508e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,69,'heap_ratio',7.65042379498481750488e-04,1.15871554799997511508e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,69,'pss',42104832.0,1.15871554799997511508e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,69,'threads',8.0,1.15871554799997511508e+00,58,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,70,'fds',25.0,1.15947230399996215055e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,70,'heap',3290784.0,1.15947230399996215055e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,70,'heap_ratio',7.6619535684585571289e-04,1.15947230399996215055e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,70,'pss',42108928.0,1.15947230399996215055e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,70,'threads',8.0,1.15947230399996215055e+00,59,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,71,'fds',25.0,1.17056367499998259518e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,71,'heap',3256928.0,1.17056367499998259518e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,71,'heap_ratio',7.58312642574310302734e-04,1.17056367499998259518e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,71,'pss',42080256.0,1.17056367499998259518e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,71,'threads',8.0,1.17056367499998259518e+00,59,1,NULL,NULL);
INSERT INTO "samples" VALUES(3,72,'fds',25.0,1.17312321599996494114e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,72,'heap',3265000.0,1.17312321599996494114e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,72,'heap_ratio',7.60192051529884338378e-04,1.17312321599996494114e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,72,'pss',42084352.0,1.17312321599996494114e+00,60,0,NULL,NULL);
INSERT INTO "samples" VALUES(3,72,'threads',8.0,1.17312321599996494114e+00,60,0,NULL,NULL);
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
, device TEXT, device_model TEXT, commit_id TEXT, reuse_key TEXT);
INSERT INTO "scans" VALUES(1,1,'vendor','/srv/lab/app/vendor.yaml','node','leak','1 suspected leak still growing after 60 iterations; a run with "iterations: 2100" would tell a leak from a cache that is filling',60,1.49604601800001546507e+00,'{"work":[],"unmeasured":["native memory"],"warnings":[],"classes":[["(array)",919,401120],["Function",5525,327504],["(string)",6044,228568],["system / Context",743,67744],["system / PropertyArray",671,40712],["Object",647,36496],["system / FunctionTemplateInfo",294,35280],["BuiltinModule",335,26800],["system / AccessorPair",994,23856],["system / JSArrayBufferData",31,10618],["system / CallHandlerInfo",268,6432],["(symbol)",239,5736],["system / PropertyCell",128,5120],["system / FunctionTemplateRareData",59,4720],["Error",183,4712],["Array",135,4320],["Node / IsolateData",1,3832],["system / ObjectTemplateInfo",52,3328],["ArrayBuffer",35,3048],["RegExp",51,2856],["private symbol",118,2832],["TypeError",96,2304],["system / Map",32,2304],["system / NativeContext",1,2264],["system / ClassPositions",79,1896],["Detached Node",19,1672],["Socket",3,1464],["Float64Array",12,1152],["system / Foreign",56,896],["Node / PrincipalRealm",1,840],["(weak table)",8,832],["Node / std::basic_string",36,800],["RangeError",30,720],["Set",22,720],["(number)",44,704],["Uint32Array",7,672],["Uint8Array",8,656],["system / AccessorInfo",13,624],["Map",19,616],["TypedArray",11,616],["ReadableState",3,504],["system / WeakCell",7,504],["Int8Array",5,480],["Node / async_wrap_providers",1,472],["WritableState",3,456],["AsyncWrap",8,448],["Interface",3,432],["Node / CleanupQueue",2,432],["FinalizationRegistry",4,400],["Channel",7,336],["WeakReference",7,336],["system / EmbedderDataArray",1,336],["WeakMap",9,304],["WeakRef",9,304],["Buffer",3,288],["Int32Array",3,288],["Module",2,288],["SystemError",12,288],["system / InterceptorInfo",3,240],["system / Oddball",5,240],["EventEmitter",4,224],["Pipe",4,224],["Node / AsyncHooks",1,216],["BigInt64Array",2,192],["HandleWrap",3,168],["Node / AliasedInt32Array",3,168],["Node / AliasedUint32Array",3,168],["Duplex",3,136],["WeakRefMap",1,120],["LibuvStreamWrap",2,112],["Node / AliasedFloat64Array",2,112],["StatsBase",2,112],["Stream",2,112],["WeakSet",3,112],["StringDecoder",1,104],["TracingChannel",1,104],["BigUint64Array",1,96],["Float32Array",1,96],["SyntaxError",4,96],["ImmediateList",2,80],["Promise",2,80],["Readable",2,80],["global",2,72],["system / Map (ConsOneByteString)",1,72],["system / Map (OneByteInternalizedString)",1,72],["system / Map (OneByteString)",1,72],["system / Map (SlicedOneByteString)",1,72],["AsyncHook",1,64],["Node / ImmediateInfo",1,64],["Node / TickInfo",1,64],["system / JSProxy",2,64],["Array Iterator",1,56],["AsyncFunction",1,56],["AsyncGenerator",1,56],["AsyncGeneratorFunction",1,56],["Atomics",1,56],["BigInt",1,56],["DataView",1,56],["FixedCircularBuffer",1,56],["Generator",1,56],["GeneratorFunction",1,56],["Intl.Collator",1,56],["Intl.DateTimeFormat",1,56],["Intl.DisplayNames",1,56],["Intl.ListFormat",1,56],["Intl.Locale",1,56],["Intl.NumberFormat",1,56],["Intl.PluralRules",1,56],["Intl.RelativeTimeFormat",1,56],["Intl.Segmenter",1,56],["JSON",1,56],["Map Iterator",1,56],["Math",1,56],["Node / AliasedUint8Array",1,56],["PriorityQueue",1,56],["Reflect",1,56],["Set Iterator",1,56],["SharedArrayBuffer",1,56],["String Iterator",1,56],["Symbol",1,56],["TextEncoder",2,56],["Transform",1,56],["WebAssembly.Exception",1,56],["WebAssembly.Global",1,56],["WebAssembly.Instance",1,56],["WebAssembly.Memory",1,56],["WebAssembly.Module",1,56],["WebAssembly.Table",1,56],["WebAssembly.Tag",1,56],["(bigint)",2,48],["EventTarget",2,48],["Node / builtins_with_cache",1,48],["NodeError",2,48],["WriteWrap",1,48],["console",2,48],["process",2,48],["FixedQueue",1,40],["Boolean",1,32],["Node / NodeArrayBufferAllocator",1,32],["Node / js_promise_hooks",1,32],["Number",1,32],["String",1,32],["AbortController",1,24],["AbortSignal",1,24],["AggregateError",1,24],["Blob",1,24],["ByteLengthQueuingStrategy",1,24],["CountQueuingStrategy",1,24],["CustomEvent",1,24],["DOMException",1,24],["Deserializer",1,24],["Dirent",1,24],["Event",1,24],["InterfaceConstructor",1,24],["Intl",1,24],["PerformanceEntry",1,24],["PerformanceObserver",1,24],["PerformanceObserverEntryList",1,24],["Serializer",1,24],["TextDecoder",1,24],["URIError",1,24],["URL",1,24],["URLSearchParams",1,24],["URLSearchParams Iterator",1,24],["WebAssembly",1,24],["Node / MultiIsolatePlatform",1,8]],"judged_at":60,"modified":false,"ran_out":false,"lab_fault":false,"images":[],"image_coverage":{"limits":{"decoded":1048576,"view_ratio":4,"pixels":1049089,"file":1048576},"read":[],"unread":[],"gap":false},"starts":1,"rerun":"leaklab run app/vendor.yaml","arguments":["app/vendor.yaml"],"folder":"/srv/lab","steps":"7f883c4ea96fc7ba"}',NULL,NULL,'62f72f7b523688f26254fb73a2dc87f6d8b6f7ad','63d75f21d52d2e53');
INSERT INTO "scans" VALUES(2,2,'src','/srv/lab/app/src.yaml','node','leak','1 suspected leak still growing after 60 iterations; a run with "iterations: 2100" would tell a leak from a cache that is filling',60,1.50635846100004755498e+00,'{"work":[],"unmeasured":["native memory"],"warnings":[],"classes":[["(array)",919,401120],["Function",5525,327504],["(string)",6042,228536],["system / Context",743,67744],["system / PropertyArray",671,40712],["Object",647,36496],["system / FunctionTemplateInfo",294,35280],["BuiltinModule",335,26800],["system / AccessorPair",994,23856],["system / JSArrayBufferData",31,10618],["system / CallHandlerInfo",268,6432],["(symbol)",239,5736],["system / PropertyCell",128,5120],["system / FunctionTemplateRareData",59,4720],["Error",183,4712],["Array",135,4320],["Node / IsolateData",1,3832],["system / ObjectTemplateInfo",52,3328],["ArrayBuffer",35,3048],["RegExp",51,2856],["private symbol",118,2832],["TypeError",96,2304],["system / Map",32,2304],["system / NativeContext",1,2264],["system / ClassPositions",79,1896],["Detached Node",19,1672],["Socket",3,1464],["Float64Array",12,1152],["system / Foreign",56,896],["Node / PrincipalRealm",1,840],["(weak table)",8,832],["Node / std::basic_string",36,800],["RangeError",30,720],["Set",22,720],["(number)",44,704],["Uint32Array",7,672],["Uint8Array",8,656],["system / AccessorInfo",13,624],["Map",19,616],["TypedArray",11,616],["ReadableState",3,504],["system / WeakCell",7,504],["Int8Array",5,480],["Node / async_wrap_providers",1,472],["WritableState",3,456],["AsyncWrap",8,448],["Interface",3,432],["Node / CleanupQueue",2,432],["FinalizationRegistry",4,400],["Channel",7,336],["WeakReference",7,336],["system / EmbedderDataArray",1,336],["WeakMap",9,304],["WeakRef",9,304],["Buffer",3,288],["Int32Array",3,288],["Module",2,288],["SystemError",12,288],["system / InterceptorInfo",3,240],["system / Oddball",5,240],["EventEmitter",4,224],["Pipe",4,224],["Node / AsyncHooks",1,216],["BigInt64Array",2,192],["HandleWrap",3,168],["Node / AliasedInt32Array",3,168],["Node / AliasedUint32Array",3,168],["Duplex",3,136],["WeakRefMap",1,120],["LibuvStreamWrap",2,112],["Node / AliasedFloat64Array",2,112],["StatsBase",2,112],["Stream",2,112],["WeakSet",3,112],["StringDecoder",1,104],["TracingChannel",1,104],["BigUint64Array",1,96],["Float32Array",1,96],["SyntaxError",4,96],["ImmediateList",2,80],["Promise",2,80],["Readable",2,80],["global",2,72],["system / Map (ConsOneByteString)",1,72],["system / Map (OneByteInternalizedString)",1,72],["system / Map (OneByteString)",1,72],["system / Map (SlicedOneByteString)",1,72],["AsyncHook",1,64],["Node / ImmediateInfo",1,64],["Node / TickInfo",1,64],["system / JSProxy",2,64],["Array Iterator",1,56],["AsyncFunction",1,56],["AsyncGenerator",1,56],["AsyncGeneratorFunction",1,56],["Atomics",1,56],["BigInt",1,56],["DataView",1,56],["FixedCircularBuffer",1,56],["Generator",1,56],["GeneratorFunction",1,56],["Intl.Collator",1,56],["Intl.DateTimeFormat",1,56],["Intl.DisplayNames",1,56],["Intl.ListFormat",1,56],["Intl.Locale",1,56],["Intl.NumberFormat",1,56],["Intl.PluralRules",1,56],["Intl.RelativeTimeFormat",1,56],["Intl.Segmenter",1,56],["JSON",1,56],["Map Iterator",1,56],["Math",1,56],["Node / AliasedUint8Array",1,56],["PriorityQueue",1,56],["Reflect",1,56],["Set Iterator",1,56],["SharedArrayBuffer",1,56],["String Iterator",1,56],["Symbol",1,56],["TextEncoder",2,56],["Transform",1,56],["WebAssembly.Exception",1,56],["WebAssembly.Global",1,56],["WebAssembly.Instance",1,56],["WebAssembly.Memory",1,56],["WebAssembly.Module",1,56],["WebAssembly.Table",1,56],["WebAssembly.Tag",1,56],["(bigint)",2,48],["EventTarget",2,48],["Node / builtins_with_cache",1,48],["NodeError",2,48],["WriteWrap",1,48],["console",2,48],["process",2,48],["FixedQueue",1,40],["Boolean",1,32],["Node / NodeArrayBufferAllocator",1,32],["Node / js_promise_hooks",1,32],["Number",1,32],["String",1,32],["AbortController",1,24],["AbortSignal",1,24],["AggregateError",1,24],["Blob",1,24],["ByteLengthQueuingStrategy",1,24],["CountQueuingStrategy",1,24],["CustomEvent",1,24],["DOMException",1,24],["Deserializer",1,24],["Dirent",1,24],["Event",1,24],["InterfaceConstructor",1,24],["Intl",1,24],["PerformanceEntry",1,24],["PerformanceObserver",1,24],["PerformanceObserverEntryList",1,24],["Serializer",1,24],["TextDecoder",1,24],["URIError",1,24],["URL",1,24],["URLSearchParams",1,24],["URLSearchParams Iterator",1,24],["WebAssembly",1,24],["Node / MultiIsolatePlatform",1,8]],"judged_at":60,"modified":false,"ran_out":false,"lab_fault":false,"images":[],"image_coverage":{"limits":{"decoded":1048576,"view_ratio":4,"pixels":1049089,"file":1048576},"read":[],"unread":[],"gap":false},"starts":1,"rerun":"leaklab run app/src.yaml","arguments":["app/src.yaml"],"folder":"/srv/lab","steps":"7f883c4ea96fc7ba"}',NULL,NULL,'62f72f7b523688f26254fb73a2dc87f6d8b6f7ad','19b5437fdc6a665c');
INSERT INTO "scans" VALUES(3,3,'smoke','/srv/lab/app/shop/smoke.yaml','node','leak','1 suspected leak still growing after 60 iterations; a run with "iterations: 2100" would tell a leak from a cache that is filling',60,1.57426269299998011774e+00,'{"work":[],"unmeasured":["native memory"],"warnings":[],"classes":[["(array)",976,425064],["Function",5527,327632],["(string)",6034,228152],["system / Context",743,67752],["system / PropertyArray",673,40784],["system / FunctionTemplateInfo",294,35280],["Object",588,34600],["BuiltinModule",335,26800],["system / AccessorPair",994,23856],["system / JSArrayBufferData",31,10618],["system / CallHandlerInfo",268,6432],["Array",193,6176],["(symbol)",239,5736],["system / PropertyCell",128,5120],["system / FunctionTemplateRareData",59,4720],["Error",183,4712],["Node / IsolateData",1,3832],["system / ObjectTemplateInfo",52,3328],["ArrayBuffer",35,3048],["RegExp",51,2856],["private symbol",118,2832],["TypeError",96,2304],["system / Map",32,2304],["system / NativeContext",1,2264],["Cart",60,1920],["system / ClassPositions",80,1920],["Detached Node",19,1672],["Socket",3,1464],["Float64Array",12,1152],["system / Foreign",56,896],["Node / PrincipalRealm",1,840],["(weak table)",8,832],["Node / std::basic_string",36,800],["RangeError",30,720],["Set",22,720],["(number)",44,704],["Uint32Array",7,672],["Uint8Array",8,656],["system / AccessorInfo",13,624],["Map",19,616],["TypedArray",11,616],["ReadableState",3,504],["system / WeakCell",7,504],["Int8Array",5,480],["Node / async_wrap_providers",1,472],["WritableState",3,456],["AsyncWrap",8,448],["Interface",3,432],["Node / CleanupQueue",2,432],["FinalizationRegistry",4,400],["Channel",7,336],["WeakReference",7,336],["system / EmbedderDataArray",1,336],["WeakMap",9,304],["WeakRef",9,304],["Buffer",3,288],["Int32Array",3,288],["SystemError",12,288],["system / InterceptorInfo",3,240],["system / Oddball",5,240],["EventEmitter",4,224],["Pipe",4,224],["Node / AsyncHooks",1,216],["BigInt64Array",2,192],["HandleWrap",3,168],["Node / AliasedInt32Array",3,168],["Node / AliasedUint32Array",3,168],["Module",1,144],["Duplex",3,136],["WeakRefMap",1,120],["LibuvStreamWrap",2,112],["Node / AliasedFloat64Array",2,112],["StatsBase",2,112],["Stream",2,112],["WeakSet",3,112],["StringDecoder",1,104],["TracingChannel",1,104],["BigUint64Array",1,96],["Float32Array",1,96],["SyntaxError",4,96],["ImmediateList",2,80],["Promise",2,80],["Readable",2,80],["global",2,72],["system / Map (ConsOneByteString)",1,72],["system / Map (OneByteInternalizedString)",1,72],["system / Map (OneByteString)",1,72],["system / Map (SlicedOneByteString)",1,72],["AsyncHook",1,64],["Node / ImmediateInfo",1,64],["Node / TickInfo",1,64],["system / JSProxy",2,64],["Array Iterator",1,56],["AsyncFunction",1,56],["AsyncGenerator",1,56],["AsyncGeneratorFunction",1,56],["Atomics",1,56],["BigInt",1,56],["DataView",1,56],["FixedCircularBuffer",1,56],["Generator",1,56],["GeneratorFunction",1,56],["Intl.Collator",1,56],["Intl.DateTimeFormat",1,56],["Intl.DisplayNames",1,56],["Intl.ListFormat",1,56],["Intl.Locale",1,56],["Intl.NumberFormat",1,56],["Intl.PluralRules",1,56],["Intl.RelativeTimeFormat",1,56],["Intl.Segmenter",1,56],["JSON",1,56],["Map Iterator",1,56],["Math",1,56],["Node / AliasedUint8Array",1,56],["PriorityQueue",1,56],["Reflect",1,56],["Set Iterator",1,56],["SharedArrayBuffer",1,56],["String Iterator",1,56],["Symbol",1,56],["TextEncoder",2,56],["Transform",1,56],["WebAssembly.Exception",1,56],["WebAssembly.Global",1,56],["WebAssembly.Instance",1,56],["WebAssembly.Memory",1,56],["WebAssembly.Module",1,56],["WebAssembly.Table",1,56],["WebAssembly.Tag",1,56],["(bigint)",2,48],["EventTarget",2,48],["Node / builtins_with_cache",1,48],["NodeError",2,48],["WriteWrap",1,48],["console",2,48],["process",2,48],["FixedQueue",1,40],["Boolean",1,32],["Node / NodeArrayBufferAllocator",1,32],["Node / js_promise_hooks",1,32],["Number",1,32],["String",1,32],["AbortController",1,24],["AbortSignal",1,24],["AggregateError",1,24],["Blob",1,24],["ByteLengthQueuingStrategy",1,24],["CountQueuingStrategy",1,24],["CustomEvent",1,24],["DOMException",1,24],["Deserializer",1,24],["Dirent",1,24],["Event",1,24],["InterfaceConstructor",1,24],["Intl",1,24],["PerformanceEntry",1,24],["PerformanceObserver",1,24],["PerformanceObserverEntryList",1,24],["Serializer",1,24],["TextDecoder",1,24],["URIError",1,24],["URL",1,24],["URLSearchParams",1,24],["URLSearchParams Iterator",1,24],["WebAssembly",1,24],["Node / MultiIsolatePlatform",1,8]],"judged_at":60,"modified":false,"ran_out":false,"lab_fault":false,"images":[],"image_coverage":{"limits":{"decoded":1048576,"view_ratio":4,"pixels":1049089,"file":1048576},"read":[],"unread":[],"gap":false},"starts":1,"rerun":"leaklab run app/shop/smoke.yaml","arguments":["app/shop/smoke.yaml"],"folder":"/srv/lab","steps":"7f883c4ea96fc7ba"}',NULL,NULL,'62f72f7b523688f26254fb73a2dc87f6d8b6f7ad','f91f848299e7ac09');
CREATE TABLE schedules (
    plan TEXT PRIMARY KEY,
    rule TEXT NOT NULL, -- its cron line and time zone
    due_at REAL NOT NULL
);
CREATE TABLE sightings (
    issue TEXT NOT NULL REFERENCES issues ON DELETE CASCADE,
    plan TEXT NOT NULL, -- empty outside a plan
    scenario TEXT NOT NULL,
    device TEXT NOT NULL, -- empty on a host
    run_id INTEGER, -- the latest that had it
    fingerprint TEXT NOT NULL, -- in that run
    good_commit TEXT, -- the last one without it, until a bisection has answered
    bad_commit TEXT,
    is_open INTEGER NOT NULL,
    PRIMARY KEY (issue, plan, scenario, device)
);
INSERT INTO "sightings" VALUES('a307a5155a8c947a','','vendor','',1,'a307a5155a8c947a',NULL,NULL,1);
INSERT INTO "sightings" VALUES('a307a5155a8c947a','','src','',2,'a307a5155a8c947a',NULL,NULL,1);
INSERT INTO "sightings" VALUES('b7c2076dc16188df','','smoke','',3,'b7c2076dc16188df',NULL,NULL,1);
CREATE TABLE spikes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    app TEXT NOT NULL,
    page TEXT NOT NULL,
    users INTEGER NOT NULL,
    troubled INTEGER NOT NULL,
    usual REAL NOT NULL, -- the share of troubled users in the week before
    job_id INTEGER -- that scans the page
);
CREATE TABLE tickets (
    issue TEXT PRIMARY KEY REFERENCES issues ON DELETE CASCADE,
    status TEXT NOT NULL DEFAULT 'wanted', -- then unsure, while its creation has no answer; open, closed or wont_fix
    round TEXT, -- that asked for it
    tracker TEXT,
    reference TEXT,
    url TEXT,
    told_culprit TEXT,
    creations INTEGER NOT NULL DEFAULT 0, -- how often it was sent, so that only one sender gets to
    sent_at REAL,
    checked_at REAL NOT NULL DEFAULT 0, -- the issue's last sighting when its status was last read
    failures INTEGER NOT NULL DEFAULT 0,
    due_at REAL NOT NULL DEFAULT 0,
    error TEXT
);
INSERT INTO "tickets" VALUES('b7c2076dc16188df','wanted',NULL,NULL,NULL,NULL,NULL,0,NULL,0.0,0,0.0,NULL);
CREATE TABLE tokens (
    name TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    hash TEXT NOT NULL UNIQUE,
    created_at REAL NOT NULL
);
CREATE TABLE usage (
    app TEXT NOT NULL,
    grain INTEGER NOT NULL, -- 1 if it is of one model, plus 2 if it is of one page
    day INTEGER NOT NULL,
    origin TEXT NOT NULL, -- lab or field
    version TEXT NOT NULL,
    model TEXT NOT NULL,
    page TEXT NOT NULL,
    users INTEGER NOT NULL,
    figures TEXT NOT NULL, -- see model/usage.c
    PRIMARY KEY (app, grain, day, origin, version, model, page)
);
INSERT INTO "usage" VALUES('vendor',0,20817,'lab','62f72f7b52','','',1,' 1 0 0 0 1 0 0 0 73 0 0 0;42056704 536 1;3025670144 536 72;241392672 404 5 405 7 406 10 407 22 408 5 409 20 410 2 418 2');
INSERT INTO "usage" VALUES('vendor',1,20817,'lab','62f72f7b52','host','',1,' 1 0 0 0 1 0 0 0 73 0 0 0;42056704 536 1;3025670144 536 72;241392672 404 5 405 7 406 10 407 22 408 5 409 20 410 2 418 2');
INSERT INTO "usage" VALUES('vendor',2,20817,'lab','62f72f7b52','','',1,' 1 0 0 0 1 0 0 0 73 0 0 0;42056704 536 1;3025670144 536 72;241392672 404 5 405 7 406 10 407 22 408 5 409 20 410 2 418 2');
INSERT INTO "usage" VALUES('vendor',3,20817,'lab','62f72f7b52','host','',1,' 1 0 0 0 1 0 0 0 73 0 0 0;42056704 536 1;3025670144 536 72;241392672 404 5 405 7 406 10 407 22 408 5 409 20 410 2 418 2');
INSERT INTO "usage" VALUES('src',0,20817,'lab','62f72f7b52','','',1,' 1 0 0 0 1 0 0 0 73 0 0 0;42051584 536 1;3026075648 536 72;241400560 404 5 405 7 406 10 407 22 408 5 409 20 410 2 418 2');
INSERT INTO "usage" VALUES('src',1,20817,'lab','62f72f7b52','host','',1,' 1 0 0 0 1 0 0 0 73 0 0 0;42051584 536 1;3026075648 536 72;241400560 404 5 405 7 406 10 407 22 408 5 409 20 410 2 418 2');
INSERT INTO "usage" VALUES('src',2,20817,'lab','62f72f7b52','','',1,' 1 0 0 0 1 0 0 0 73 0 0 0;42051584 536 1;3026075648 536 72;241400560 404 5 405 7 406 10 407 22 408 5 409 20 410 2 418 2');
INSERT INTO "usage" VALUES('src',3,20817,'lab','62f72f7b52','host','',1,' 1 0 0 0 1 0 0 0 73 0 0 0;42051584 536 1;3026075648 536 72;241400560 404 5 405 7 406 10 407 22 408 5 409 20 410 2 418 2');
INSERT INTO "usage" VALUES('smoke',0,20817,'lab','62f72f7b52','','',1,' 1 0 0 0 1 0 0 0 73 0 0 0;42088448 536 1;3027943424 536 72;241491400 404 6 405 8 406 4 407 28 408 4 409 20 410 1 418 2');
INSERT INTO "usage" VALUES('smoke',1,20817,'lab','62f72f7b52','host','',1,' 1 0 0 0 1 0 0 0 73 0 0 0;42088448 536 1;3027943424 536 72;241491400 404 6 405 8 406 4 407 28 408 4 409 20 410 1 418 2');
INSERT INTO "usage" VALUES('smoke',2,20817,'lab','62f72f7b52','','',1,' 1 0 0 0 1 0 0 0 73 0 0 0;42088448 536 1;3027943424 536 72;241491400 404 6 405 8 406 4 407 28 408 4 409 20 410 1 418 2');
INSERT INTO "usage" VALUES('smoke',3,20817,'lab','62f72f7b52','host','',1,' 1 0 0 0 1 0 0 0 73 0 0 0;42088448 536 1;3027943424 536 72;241491400 404 6 405 8 406 4 407 28 408 4 409 20 410 1 418 2');
CREATE TABLE usage_apps (
    app TEXT PRIMARY KEY,
    last_day INTEGER NOT NULL
);
INSERT INTO "usage_apps" VALUES('vendor',20817);
INSERT INTO "usage_apps" VALUES('src',20817);
INSERT INTO "usage_apps" VALUES('smoke',20817);
CREATE TABLE usage_hours (
    app TEXT NOT NULL,
    page TEXT NOT NULL,
    hour INTEGER NOT NULL,
    users INTEGER NOT NULL,
    troubled INTEGER NOT NULL,
    PRIMARY KEY (app, page, hour)
);
CREATE TABLE workers (
    name TEXT PRIMARY KEY,
    place TEXT NOT NULL, -- its host and home
    slots INTEGER NOT NULL,
    is_local INTEGER NOT NULL, -- it is the service's own
    lease_until REAL NOT NULL -- its jobs go back to the queue after this
);
CREATE INDEX scans_by_run ON scans (run_id);
CREATE INDEX dumps_by_scan ON dumps (scan_id);
CREATE INDEX findings_by_scan ON findings (scan_id);
CREATE INDEX findings_by_fingerprint ON findings (fingerprint);
CREATE INDEX scans_by_reuse_key ON scans (reuse_key);
CREATE INDEX jobs_queued ON jobs (state, need, turn) WHERE state = 'queued';
CREATE UNIQUE INDEX jobs_running ON jobs (seat) WHERE state = 'running';
CREATE INDEX jobs_by_state ON jobs (state, id);
CREATE INDEX jobs_by_parent ON jobs (parent) WHERE parent IS NOT NULL;
CREATE INDEX jobs_of_plans ON jobs (title, id) WHERE kind = 'plan';
CREATE INDEX runs_by_job ON runs (job_id) WHERE job_id IS NOT NULL;
CREATE INDEX sightings_by_place ON sightings (plan, scenario, device);
CREATE INDEX issue_events_by_issue ON issue_events (issue, id);
CREATE INDEX issue_events_by_round ON issue_events (round);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',3);
COMMIT;
PRAGMA user_version = 6;
