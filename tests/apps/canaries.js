// Puts CANARY, as data, in every place where a JavaScript heap can hold text. Runs in Node and in a page.
const canary = (place) => ["CAN", "ARY", place].join("");
const keys = (place, count, value) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [canary(place) + "x".repeat(n), value(n)]));

class Store {}
class Visit {}

const weakKey = {};
globalThis.kept = {
    text: canary("text"),
    joined: canary("joined").repeat(9) + Math.random(),
    pattern: new RegExp(canary("pattern")),
    symbol: Symbol(canary("symbol")),
    registered: Symbol.for(canary("registered")),
    bySymbol: { [Symbol(canary("symbolKey"))]: {} },
    url: new URL(`https://example.com/?token=${canary("url")}`),
    error: new Error(canary("error")),
    parsed: JSON.parse(`[{"${canary("json")}": {}}, {"${canary("json")}": {}}]`),
    large: keys("large", 100, () => ({})),
    numbers: keys("numbers", 100, (n) => n),
    bare: Object.assign(Object.create(null), keys("bare", 100, () => ({}))),
    store: Object.assign(new Store(), keys("store", 100, () => ({}))),
    smallStore: Object.assign(new Store(), keys("smallStore", 2, () => ({}))),
    array: Object.assign([], keys("array", 100, () => ({}))),
    method: { [canary("method")]: () => 1 },
    accessor: Object.defineProperty({}, canary("accessor"), { get: () => 1 }),
    map: new Map([[canary("map"), {}]]),
    weak: [weakKey, new WeakMap([[weakKey, canary("weakValue")]])],
    byPhone: { [1555000000 + 123456]: {}, [75000000 + 54321]: {} },
    byCard: { [["4111", "2222", "3333", "4444"].join("")]: {} },
};
globalThis.kept.pattern.test("a");
globalThis[canary("global")] = { [canary("remark")]: {} }; // CANARYremark

const sessions = new Store();
const byUser = { [canary("@example.com")]: { visits: [] }, [canary("alice")]: { visits: [] } };
const byNumber = { [75000000 + 54321]: { log: [] } };

globalThis.leak = () => {
    sessions[canary("session") + Math.random().toString(16).slice(2)] = { padding: new Array(50).fill(1) };
    byUser[canary("@example.com")].visits.push(new Visit());
    byUser[canary("alice")].visits.push({ [canary("shape")]: [1, 2] });
    byNumber[75000000 + 54321].log.push([1]);
};
