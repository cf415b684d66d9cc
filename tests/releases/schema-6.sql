-- Two runs, a job, an issue and a report as schema version 6 stored them, cut down to three samples each.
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
INSERT INTO "attempts" VALUES(1,1,'lab',NULL,1.79820183998867964749e+09,1.79820184049457120899e+09,'result','1 suspected leak still growing after 40 iterations; a run with "iterations: 2100" would tell a leak from a cache that is filling','Scanning app (native)
  dump at iteration 8: to measure growth
  dump at iteration 18: to measure growth
  dump at iteration 40: to measure growth
  leak: 1 suspected leak still growing after 40 iterations; a run with "iterations: 2100" would tell a leak from a cache that is filling
');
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
INSERT INTO "dumps" VALUES(1,1,'step','before','runs/1/scan1-dump1.heapsnapshot.zst',0,3.47188149999965389724e-01,'{"objects":42709,"total_bytes":3153115,"reachable_bytes":3153115,"native_bytes":0,"classes":[{"name":"(compiled code)","count":12959,"shallow_bytes":930280,"retained_bytes":1010872}],"top":[]}',NULL,NULL,0);
INSERT INTO "dumps" VALUES(2,1,'scheduled','to measure growth','runs/1/scan1-dump2.heapsnapshot.zst',4,3.66979617900051380274e+00,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,NULL,0);
INSERT INTO "dumps" VALUES(3,1,'scheduled','to measure growth','runs/1/scan1-dump3.heapsnapshot.zst',9,6.25612804100001085316e+00,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,NULL,0);
INSERT INTO "dumps" VALUES(4,1,'scheduled','to measure growth','runs/1/scan1-dump4.heapsnapshot.zst',20,1.55255652330006341799e+01,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,NULL,0);
INSERT INTO "dumps" VALUES(5,2,'scheduled','to measure growth','runs/2/scan1-dump1.stacks.json',8,4.71545620021061040461e-02,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,7717,0);
INSERT INTO "dumps" VALUES(6,2,'scheduled','to measure growth','runs/2/scan1-dump2.stacks.json',18,2.37487092999799642711e-01,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,7718,0);
INSERT INTO "dumps" VALUES(7,2,'scheduled','to measure growth','runs/2/scan1-dump3.stacks.json',40,3.09349931001634104177e-01,'{"objects":0,"total_bytes":0,"reachable_bytes":0,"native_bytes":0,"classes":[],"top":[]}',NULL,7719,0);
CREATE TABLE field_marks (
    day INTEGER NOT NULL,
    hash INTEGER NOT NULL,
    bits INTEGER NOT NULL, -- that it was seen, and with which troubles
    PRIMARY KEY (hash, day)
) WITHOUT ROWID;
INSERT INTO "field_marks" VALUES(20812,7529752754503345,1);
INSERT INTO "field_marks" VALUES(20812,90932212679005946,1);
INSERT INTO "field_marks" VALUES(20812,123182985793209677,1);
INSERT INTO "field_marks" VALUES(20812,301573145449784864,1);
INSERT INTO "field_marks" VALUES(20812,433138346793383285,1);
INSERT INTO "field_marks" VALUES(20812,690462534386162060,1);
INSERT INTO "field_marks" VALUES(20812,799150886494867589,1);
INSERT INTO "field_marks" VALUES(20812,853091675821170502,1);
INSERT INTO "field_marks" VALUES(20812,899326482318017991,1);
INSERT INTO "field_marks" VALUES(20812,1107385492138228224,1);
CREATE TABLE field_quotas (
    day INTEGER NOT NULL,
    what TEXT NOT NULL,
    used INTEGER NOT NULL,
    PRIMARY KEY (day, what)
);
INSERT INTO "field_quotas" VALUES(20812,'apps ',1);
INSERT INTO "field_quotas" VALUES(20812,'versions shop',1);
INSERT INTO "field_quotas" VALUES(20812,'models shop',1);
INSERT INTO "field_quotas" VALUES(20812,'pages shop',1);
CREATE TABLE field_salt (
    only_row INTEGER NOT NULL UNIQUE,
    salt TEXT NOT NULL
);
INSERT INTO "field_salt" VALUES(1,'a sample');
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
INSERT INTO "findings" VALUES(1,1,'8a6d15e1bdb6f390',1,'growth','leak',0,'{"fingerprint":"8a6d15e1bdb6f390","rule":"growth","severity":"leak","confidence":"suspected","class":"Session","holder":"global.kept","message":"+1 object and +240 B per iteration, still growing after 20 iterations","count":20,"retained_bytes":4920,"freed_bytes":5312,"objects_per_iteration":1,"bytes_per_iteration":240,"object_ids":["@86561","@86563","@86565"],"path":[{"holder":"global","via":"kept","kind":"field","suspect":true},{"holder":"Array","via":"10","kind":"element"}],"other_paths":[],"curve":[{"iteration":4,"count":4,"bytes":1216},{"iteration":9,"count":9,"bytes":2160},{"iteration":20,"count":20,"bytes":4800}],"notes":[],"signature":["global","kept"]}');
INSERT INTO "findings" VALUES(2,2,'abc8ece5de5af264',1,'native_memory','leak',0,'{"fingerprint":"abc8ece5de5af264","rule":"native_memory","severity":"leak","confidence":"suspected","class":"heap blocks","holder":"allocated in load_track (service.c:7)","message":"+1 and +300 B per iteration, still growing after 40 iterations","count":40,"retained_bytes":12000,"objects_per_iteration":1,"bytes_per_iteration":300,"object_ids":[],"path":[],"other_paths":[],"stack":[{"function":"load_track","file":"/lab/app/service.c","line":7,"module":"/lab/app/app","named":true,"inlined":false,"suspect":true},{"function":"step","file":"/lab/app/service.c","line":15,"module":"/lab/app/app","named":true,"inlined":false,"suspect":false},{"function":"main","file":"/lab/app/main.c","line":8,"module":"/lab/app/app","named":true,"inlined":false,"suspect":false},{"function":"__libc_start_call_main","file":"../sysdeps/nptl/libc_start_call_main.h","line":58,"module":"/lib/x86_64-linux-gnu/libc.so.6","named":true,"inlined":false,"suspect":false},{"function":"__libc_start_main","file":"../csu/libc-start.c","line":360,"module":"/lib/x86_64-linux-gnu/libc.so.6","named":true,"inlined":false,"suspect":false},{"function":"_start","file":null,"line":null,"module":"/lab/app/app","named":true,"inlined":false,"suspect":false}],"curve":[{"iteration":8,"count":8,"bytes":2400},{"iteration":18,"count":18,"bytes":5400},{"iteration":40,"count":40,"bytes":12000}],"notes":[],"signature":["load_track","step","main"]}');
CREATE TABLE fingerprints (
    fingerprint TEXT PRIMARY KEY,
    issue TEXT NOT NULL REFERENCES issues ON DELETE CASCADE
);
INSERT INTO "fingerprints" VALUES('abc8ece5de5af264','abc8ece5de5af264');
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
INSERT INTO "issue_devices" VALUES('abc8ece5de5af264','host');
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
INSERT INTO "issue_events" VALUES(1,'abc8ece5de5af264','job:1 abc8ece5de5af264 new app ','job:1',1.79820184047755408287e+09,'new','app',2,NULL,NULL,'host',300.0);
INSERT INTO "issue_events" VALUES(2,'abc8ece5de5af264',NULL,NULL,1.79820184073716425893e+09,'muted','a sample (until 2999-01-01)',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "issue_events" VALUES(3,'abc8ece5de5af264','report:24d83e4b5f882b8 abc8ece5de5af264',NULL,1.79821139220337557792e+09,'reported','shop 1',NULL,NULL,NULL,NULL,NULL);
CREATE TABLE issue_users (
    issue TEXT NOT NULL REFERENCES issues ON DELETE CASCADE,
    hash TEXT NOT NULL,
    PRIMARY KEY (issue, hash)
) WITHOUT ROWID;
INSERT INTO "issue_users" VALUES('abc8ece5de5af264','2231edd31170546');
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
INSERT INTO "issues" VALUES('abc8ece5de5af264','new','heap blocks, allocated in load_track (service.c:7)','{"fingerprint":"abc8ece5de5af264","rule":"native_memory","severity":"leak","confidence":"suspected","class":"heap blocks","holder":"allocated in load_track (service.c:7)","message":"+1 and +300 B per iteration, still growing after 40 iterations","count":40,"retained_bytes":12000,"objects_per_iteration":1,"bytes_per_iteration":300,"object_ids":[],"path":[],"other_paths":[],"stack":[{"function":"load_track","file":"/lab/app/service.c","line":7,"module":"/lab/app/app","named":true,"inlined":false,"suspect":true},{"function":"step","file":"/lab/app/service.c","line":15,"module":"/lab/app/app","named":true,"inlined":false,"suspect":false},{"function":"main","file":"/lab/app/main.c","line":8,"module":"/lab/app/app","named":true,"inlined":false,"suspect":false},{"function":"__libc_start_call_main","file":"../sysdeps/nptl/libc_start_call_main.h","line":58,"module":"/lib/x86_64-linux-gnu/libc.so.6","named":true,"inlined":false,"suspect":false},{"function":"__libc_start_main","file":"../csu/libc-start.c","line":360,"module":"/lib/x86_64-linux-gnu/libc.so.6","named":true,"inlined":false,"suspect":false},{"function":"_start","file":null,"line":null,"module":"/lab/app/app","named":true,"inlined":false,"suspect":false}],"curve":[{"iteration":8,"count":8,"bytes":2400},{"iteration":18,"count":18,"bytes":5400},{"iteration":40,"count":40,"bytes":12000}],"notes":[],"signature":["load_track","step","main"]}',40.0,12000.0,300.0,1.0,0,0,1,1,2,1.79820184047744059565e+09,1.79821139220359539978e+09,'job:1',2,2,'leaklab run ''/lab/app/app.yaml''',NULL,NULL,'a sample',32472230400.0,1);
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
INSERT INTO "jobs" VALUES(1,'run','app','done','normal',1.79819463998166275027e+09,'{"local":true,"on":"host"}','{"arguments":["--","/lab/app/app.yaml"],"folder":"/lab"}',NULL,10800.0,NULL,'api:92190862170a103b3fdd8f448a2d21cd7491524ba4de651a',1.7982018399816634655e+09,1.79820183998855519288e+09,1.79820184049468588831e+09,1,'lab','lab#1',NULL,0,'leak','1 suspected leak still growing after 40 iterations; a run with "iterations: 2100" would tell a leak from a cache that is filling','{"exit_code":1,"run":2}');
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
INSERT INTO "runs" VALUES(1,'2026-12-25T09:25:33Z',1,'run',NULL,NULL);
INSERT INTO "runs" VALUES(2,'2026-12-25T12:30:40Z',1,'run',1,1);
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
INSERT INTO "samples" VALUES(1,0,'fds',25.0,3.4718109999994339887e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,0,'heap',4049008.0,3.4718109999994339887e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,0,'heap_ratio',9.42733138799667358398e-04,3.4718109999994339887e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,0,'pss',18729984.0,3.4718109999994339887e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,0,'threads',8.0,3.4718109999994339887e-01,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,1,'fds',25.0,1.43946910300019226269e+00,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,1,'heap',3326968.0,1.43946910300019226269e+00,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,1,'heap_ratio',7.74620100855827331542e-04,1.43946910300019226269e+00,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,1,'pss',18739200.0,1.43946910300019226269e+00,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,1,'threads',8.0,1.43946910300019226269e+00,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,2,'fds',25.0,1.44864282200069283135e+00,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,2,'heap',3327080.0,1.44864282200069283135e+00,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,2,'heap_ratio',7.74646177887916564941e-04,1.44864282200069283135e+00,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,2,'pss',18739200.0,1.44864282200069283135e+00,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(1,2,'threads',8.0,1.44864282200069283135e+00,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,0,'fds',3.0,2.74827419998473487794e-02,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,0,'heap',8192.0,2.74827419998473487794e-02,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,0,'pss',107520.0,2.74827419998473487794e-02,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,0,'threads',1.0,2.74827419998473487794e-02,0,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,1,'fds',3.0,0.035654720999446,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,1,'heap',8492.0,0.035654720999446,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,1,'pss',121856.0,0.035654720999446,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,1,'threads',1.0,0.035654720999446,1,0,NULL,NULL);
INSERT INTO "samples" VALUES(2,2,'fds',3.0,3.57508449997112620621e-02,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,2,'heap',8492.0,3.57508449997112620621e-02,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,2,'pss',121856.0,3.57508449997112620621e-02,1,1,NULL,NULL);
INSERT INTO "samples" VALUES(2,2,'threads',1.0,3.57508449997112620621e-02,1,1,NULL,NULL);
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
INSERT INTO "scans" VALUES(1,1,'sessions','sessions.yaml','node','leak','1 suspected leak still growing after 20 iterations; a run with "iterations: 2100" would tell a leak from a cache that is filling',20,1.63018687730000237938e+01,'{"work":[],"hierarchy":null,"screenshot":null,"rerun":"leaklab run sessions.yaml","output":null,"unmeasured":["native memory"],"warnings":[]}',NULL,NULL,NULL,NULL);
INSERT INTO "scans" VALUES(2,2,'app','/lab/app/app.yaml','native','leak','1 suspected leak still growing after 40 iterations; a run with "iterations: 2100" would tell a leak from a cache that is filling',40,3.3345773600012762472e-01,'{"work":[],"unmeasured":["growth inside the program''s own pools"],"warnings":[],"classes":[],"judged_at":40,"modified":false,"ran_out":false,"lab_fault":false,"rerun":"leaklab run ''/lab/app/app.yaml''","arguments":["/lab/app/app.yaml"],"folder":"/lab","steps":"7f883c4ea96fc7ba"}',NULL,NULL,NULL,NULL);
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
INSERT INTO "sightings" VALUES('abc8ece5de5af264','','app','',2,'abc8ece5de5af264',NULL,NULL,1);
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
INSERT INTO "usage" VALUES('shop',0,20812,'field','1','','',1,' 1 0 0 0 1 0 0 0 1 0 0 0;0;1000000 347 1;0');
INSERT INTO "usage" VALUES('shop',1,20812,'field','1','','',1,' 1 0 0 0 1 0 0 0 1 0 0 0;0;1000000 347 1;0');
INSERT INTO "usage" VALUES('shop',2,20812,'field','1','','cart',1,' 1 0 0 0 1 0 0 0 1 0 0 0;0;1000000 347 1;0');
INSERT INTO "usage" VALUES('shop',3,20812,'field','1','','cart',1,' 1 0 0 0 1 0 0 0 1 0 0 0;0;1000000 347 1;0');
CREATE TABLE usage_apps (
    app TEXT PRIMARY KEY,
    last_day INTEGER NOT NULL
);
INSERT INTO "usage_apps" VALUES('shop',20812);
CREATE TABLE usage_hours (
    app TEXT NOT NULL,
    page TEXT NOT NULL,
    hour INTEGER NOT NULL,
    users INTEGER NOT NULL,
    troubled INTEGER NOT NULL,
    PRIMARY KEY (app, page, hour)
);
INSERT INTO "usage_hours" VALUES('shop','cart',499503,1,0);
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
INSERT INTO "sqlite_sequence" VALUES('runs',2);
INSERT INTO "sqlite_sequence" VALUES('jobs',1);
COMMIT;
PRAGMA user_version = 6;
