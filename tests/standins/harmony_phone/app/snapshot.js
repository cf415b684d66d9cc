'use strict';
// Walks live objects, and writes them as the ArkTS runtime would.
const NODE_FIELDS = 'type name id self_size edge_count trace_node_id detachedness native_size'.split(' ');
const NODE_TYPES = `hidden array string object code closure regexp number native synthetic concatenated_string
  slicedstring symbol bigint class framework handle`.split(/\s+/);
const EDGE_TYPES = 'context element property internal hidden shortcut weak native native_string xref'.split(' ');
const PLACES = {
  EntryAbility: ['entryability/EntryAbility', 6],
  IndexPage: ['pages/Index', 9],
  PlayerPage: ['pages/Player', 14],
};

// An object keeps its id from one dump to the next. The id after it is for the storage that it may own.
const objectIds = new WeakMap();
const stringIds = new Map();
let nextId = 3;

function idOf(value) {
  const ids = typeof value === 'string' ? stringIds : objectIds;
  if (!ids.has(value)) ids.set(value, (nextId += 4) - 4);
  return ids.get(value);
}

function className(object) {
  const name = object.constructor.name;
  if (object.address) return `ReferenceAddress:0x${object.address.toString(16)}`;
  if (!PLACES[name]) return name === 'Object' ? 'JSObject' : name;
  const [file, line] = PLACES[name];
  return `com.example.music/entry@1.0.0/src/main/ets/${file}.ets#${name}(line:${line})[entry]`;
}

/** `rootSets` maps a name such as VMRoot to its members. Returns the nodes, the root first. */
function walk(rootSets) {
  const nodes = [];
  const seen = new Map();

  function add(type, name, id, size, nativeSize = 0) {
    nodes.push({ type, name, id, size, nativeSize, ordinal: nodes.length, edges: [] });
    return nodes.at(-1);
  }

  function link(from, type, name, value) {
    if (typeof value !== 'object' && typeof value !== 'string') return;
    from.edges.push([type, name, seen.get(value) ?? visit(value)]);
  }

  function visit(value) {
    const id = idOf(value);
    const isString = typeof value === 'string';
    const node = isString ? add('string', value, id, 16 + value.length) : add('object', className(value), id, 32);
    seen.set(value, node);
    if (Array.isArray(value)) {
      const elements = add('array', `ArkInternalArray[${value.length}]`, id + 2, 16 + 8 * value.length);
      node.name = 'JSArray';
      node.edges.push(['property', 'Elements', elements]);
      value.forEach((element, index) => link(elements, 'element', index, element));
    } else if (value instanceof ArrayBuffer) {
      node.edges.push(['property', 'ArrayBufferData', add('native', 'JSNativePointer', id + 2, 48, value.byteLength)]);
    } else if (!isString) {
      node.size += 8 * Object.keys(value).length;
      for (const [name, member] of Object.entries(value)) link(node, 'property', name, member);
    }
    return node;
  }

  const root = add('synthetic', 'SyntheticRoot', 1, 0);
  const groups = Object.entries(rootSets).map(([name, members]) => add('handle', `${name}[${members.length}]`, 0, 1));
  root.edges.push(...groups.map((group) => ['shortcut', '-subroot-', group]));
  Object.values(rootSets).forEach((members, set) =>
    members.forEach((member, index) => {
      link(groups[set], 'element', index, member);
      link(root, 'shortcut', '-subroot-', member);
    }),
  );
  return nodes;
}

function serialise(nodes) {
  const strings = new Map(['<dummy>', '', 'GC roots'].map((text, index) => [text, index]));
  const string = (text) => strings.get(text) ?? strings.set(text, strings.size).get(text);
  const rows = nodes.map(({ type, name, id, size, edges, nativeSize }) => {
    return [NODE_TYPES.indexOf(type), string(name), id, size, edges.length, 0, 0, nativeSize];
  });
  const edges = nodes.flatMap((node) => node.edges).map(([type, name, to]) => {
    return [EDGE_TYPES.indexOf(type), type === 'element' ? name : string(name), to.ordinal * NODE_FIELDS.length];
  });
  const meta = {
    node_fields: NODE_FIELDS,
    node_types: [NODE_TYPES, 'string', 'number', 'number', 'number', 'number', 'number'],
    edge_fields: ['type', 'name_or_index', 'to_node'],
    edge_types: [EDGE_TYPES, 'string_or_number', 'node'],
  };
  const header = { meta, node_count: rows.length, edge_count: edges.length, trace_function_count: 0 };
  return `{"snapshot":${JSON.stringify(header)},
"nodes":[${rows.join('\n,')}],
"edges":[${edges.join('\n,')}],
"trace_function_infos":[],"trace_tree":[],"samples":[],"locations":[],
"strings":[${[...strings.keys()].map((text) => JSON.stringify(text)).join(',\n')}]
}
`;
}

module.exports = { walk, serialise };
