"""The cases. Their labels and holders are model-labelled, and were fixed before the detector first ran on them."""

from dataclasses import dataclass, replace

GITHUB = "https://github.com/"
STEPS = {"node": 24000, "jvm": 24000, "native": 24000, "addon": 24000, "web": 240}


@dataclass(frozen=True)
class Case:
    platform: str
    program: str
    # Any of these names the true holder: a reference or its owner, or in native code the function at fault.
    holders: tuple = ()
    source: str = "own"
    report: str = ""
    # For the truth run: its length, and the seconds after which the program's timers have run out.
    steps: int = 0
    settle: float = 0

    @property
    def leaks(self):
        return bool(self.holders)

    @property
    def variant(self):
        return "leaky" if self.leaks else "fixed"

    @property
    def name(self):
        return f"{self.platform}.{self.program}.{'leak' if self.leaks else 'clean'}"

    @property
    def is_new(self):
        """The detector was developed with the packages of tests/published at hand."""
        return self.source != "known"


def twins(platform, program, holders, **more):
    leak = Case(platform, program, tuple(holders.split()), **more)
    return [leak, replace(leak, holders=())]


def published(platform, program, holders, report, source="published", **more):
    return twins(platform, program, holders, report=GITHUB + report, source=source, **more)


CASES = [
    *twins("node", "bound-listener", "localeChanged", steps=8000),
    *twins("node", "memo-by-identity", "quotes"),
    *twins("node", "response-cache", "renderedPages"),
    *twins("node", "heartbeat", "_idleNext _idlePrev timerListMap TimersList"),
    *twins("node", "promise-race", "shutdown reactions_or_result"),
    *twins("node", "unanswered-call", "awaitingReply"),
    *twins("node", "closure-chain", "outgoing activeConfig"),
    *twins("node", "wrapped-method", "innerDeliver deliver"),
    *twins("node", "unread-stream", "auditStream buffered"),
    *twins("node", "metric-labels", "seriesByLabel"),
    *twins("node", "number-samples", "latencies"),
    *twins("node", "buffer-remainder", "undecoded", steps=12000),
    *twins("node", "module-reload", "children", steps=8000),
    *twins("node", "async-context", "contextsByAsyncId"),
    *twins("node", "empty-rooms", "membersByRoom"),
    *twins("node", "dead-weakrefs", "openDocuments"),
    *twins("node", "file-on-error", "fds descriptors descriptor", steps=6000),
    *twins("node", "keep-alive-socket", "secureConnect", steps=8000),
    Case("node", "expiring-keys", settle=3.2),
    Case("node", "large-lru", steps=96000),
    Case("node", "random-keys", steps=48000),
    Case("node", "lazy-templates"),
    *published("node", "vue", "effects", "vuejs/core/pull/9978"),
    *published(
        "node",
        "graphql-subscriptions",
        "reactions_or_result promise_or_capability pullQueue",
        "apollographql/graphql-subscriptions/issues/212",
    ),
    *published("node", "axios", "promise reactions_or_result", "axios/axios/issues/3001", "known"),
    *published("node", "debug", "instances", "debug-js/debug/issues/678", "known"),
    *published("node", "ioredis", "_idleNext _idlePrev", "redis/ioredis/issues/1215", "known", steps=2400),
    *published("node", "p-queue", "kEvents", "sindresorhus/p-queue/pull/235", "known", steps=8000),
    *published("node", "parse5", "html", "inikulin/parse5/issues/102", "known", steps=2400),
    *published("node", "rxjs", "_teardowns", "ReactiveX/rxjs/issues/6624", "known"),
    *twins("jvm", "key-without-equals", "RATES"),
    *twins("jvm", "mutated-key", "activeRoutes"),
    *twins("jvm", "method-reference", "themeObservers", steps=12000),
    *twins("jvm", "thread-local", "threadLocals SCOPES ThreadLocalMap"),
    *twins("jvm", "cancelled-timeouts", "timeouts workQueue DelayedWorkQueue"),
    *twins("jvm", "weak-map-value", "receiptsByInvoice WeakHashMap"),
    *twins("jvm", "object-stream", "replica handles HandleTable"),
    *twins("jvm", "untaken-results", "mailer completionQueue"),
    *twins("jvm", "future-dependents", "disconnected stack"),
    *twins("jvm", "class-loader", "PLUGIN_TYPES", steps=8000),
    *twins("jvm", "log-handler", "handlers", steps=8000),
    *twins("jvm", "shutdown-hook", "hooks", steps=4800),
    *twins("jvm", "executor-per-call", "threads thread Thread ThreadPoolExecutor", steps=2400),
    *twins("jvm", "capture-buffer", "wireCapture ByteArrayOutputStream"),
    *twins("jvm", "window-eviction", "eventsByTime TreeMap"),
    *twins("jvm", "lock-per-key", "locksByAccount"),
    Case("jvm", "lru-cache"),
    Case("jvm", "expiring-sessions", settle=1.2),
    Case("jvm", "buffer-pool"),
    Case("jvm", "soft-thumbnails"),
    *published("jvm", "rxjava", "subscribers refreshes", "ReactiveX/RxJava/issues/4782", steps=12000),
    *published("jvm", "reactor", "subscribers", "reactor/reactor-core/issues/3001", steps=12000),
    *published("jvm", "micrometer", "meterMap", "micrometer-metrics/micrometer/issues/2354", steps=4800),
    *published("jvm", "guice", "blacklistedKeys backingSet WeakKeySet", "google/guice/issues/756", steps=4800),
    *twins("native", "early-return", "parse_header"),
    *twins("native", "extra-reference", "message_new forward_message"),
    *twins("native", "shallow-free", "message_new discard_message"),
    *twins("native", "overwritten-pointer", "set_title"),
    *twins("native", "reachable-table", "remember_peer"),
    *twins("native", "growing-block", "append_journal"),
    *twins("native", "regex", "match_route"),
    *twins("native", "directory", "scan_folder"),
    *twins("native", "half-closed", "open_channel", steps=4000),
    *twins("native", "short-unmap", "map_scratch"),
    *twins("native", "unjoined", "start_compressor", steps=4000),
    *twins("native", "shared-cycle", "build_dialog"),
    *twins("native", "map-subscript", "lookup_price"),
    *twins("native", "cleared-pointers", "queue_frames"),
    Case("native", "batch"),
    Case("native", "lazy-glyphs"),
    *twins("addon", "replaced-callback", "set_callback"),
    *twins("addon", "weak-handles", "track_weakly"),
    *twins("addon", "no-finalizer", "wrap_decoder"),
    *twins("addon", "string-copy", "hash_text"),
    *twins("addon", "async-callback", "start_job"),
    *twins("addon", "unsettled-promise", "request_frame"),
    *twins("web", "window-listener", "fitToWindow resize EventListener V8EventListener"),
    *twins("web", "interval", "refreshClock DOMTimer ScheduledAction"),
    *twins("web", "observer", "copyTheme MutationObserver MutationObserverRegistration"),
    *twins("web", "element-map", "tooltipsByAnchor"),
    *twins("web", "hidden-dialog", "body dialog HTMLBodyElement HTMLDialogElement"),
    *twins("web", "subscription", "storeSubscribers"),
    *twins("web", "undo-history", "undoStates"),
    *twins("web", "kept-views", "keptViews"),
]
