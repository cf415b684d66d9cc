"""Writers of small dumps, for the platforms that cannot run here. Real dumps are tested beside them."""

import json
import struct

TYPES = {"L": (2, None), "Z": (4, "?"), "C": (5, "H"), "B": (8, "b"), "I": (10, "i"), "J": (11, "q")}


class Hprof:
    """An ART dump by default. Fields are given as name=type, with the JVM's type letters."""

    def __init__(self, id_size=4, version="1.0.3", sdk=34):
        self.id_size, self.version = id_size, version
        self.next_id = 0x1000
        self.texts, self.classes, self.items = {}, {}, []
        self.define("java.lang.Object", None, **{"shadow$_klass_": "L", "shadow$_monitor_": "I"})
        self.define("java.lang.Object[]")
        self.define("java.lang.ref.Reference", referent="L")
        self.define("android.os.Build$VERSION")
        self.static("android.os.Build$VERSION", "SDK_INT", sdk, "I")

    def new_id(self):
        self.next_id += 24
        return self.next_id

    def id(self, value):
        return value.to_bytes(self.id_size, "big")

    def text(self, text):
        return self.id(self.texts.setdefault(text, len(self.texts) + 1))

    def value(self, letter, value):
        return self.id(value) if letter == "L" else struct.pack(">" + TYPES[letter][1], value)

    def define(self, name, parent="java.lang.Object", /, **fields):
        self.classes.setdefault(name, {"id": self.new_id(), "parent": parent, "fields": fields, "statics": {}})
        return name

    def static(self, name, field, value, letter="L"):
        self.classes[self.define(name)]["statics"][field] = (letter, value)
        return value

    def fields(self, name):
        return [*self.classes[name]["fields"].items(), *self.fields(self.classes[name]["parent"])] if name else []

    def add(self, tag, body):
        self.items.append(bytes([tag]) + self.id(self.new_id()) + bytes(4) + body)
        return self.next_id

    def new(self, name, /, **values):
        data = b"".join(self.value(letter, values.pop(field, 0)) for field, letter in self.fields(name))
        assert not values, values
        return self.add(0x21, self.id(self.classes[name]["id"]) + struct.pack(">I", len(data)) + data)

    def objects(self, *ids):
        elements = b"".join(map(self.id, ids))
        return self.add(
            0x22, struct.pack(">I", len(ids)) + self.id(self.classes["java.lang.Object[]"]["id"]) + elements
        )

    def array(self, data, letter="B", tag=0x23):
        count = len(data) // struct.calcsize(TYPES[letter][1])
        return self.add(tag, struct.pack(">IB", count, TYPES[letter][0]) + (data if tag == 0x23 else b""))

    def root(self, tag, target):
        self.items.append(bytes([tag]) + self.id(target) + bytes({1: self.id_size, 3: 8, 8: 8}.get(tag, 0)))
        return target

    def class_item(self, name):
        described = self.classes[name]
        parent = self.classes[described["parent"]]["id"] if described["parent"] else 0
        size = sum(len(self.value(letter, 0)) for _, letter in self.fields(name))
        item = b"\x20" + self.id(described["id"]) + bytes(4) + self.id(parent) + bytes(5 * self.id_size)
        item += struct.pack(">IHH", size, 0, len(described["statics"]))
        for field, (letter, value) in described["statics"].items():
            item += self.text(field) + bytes([TYPES[letter][0]]) + self.value(letter, value)
        item += struct.pack(">H", len(described["fields"]))
        item += b"".join(self.text(field) + bytes([TYPES[kind][0]]) for field, kind in described["fields"].items())
        return item + b"\x05" + self.id(described["id"])

    def header(self):
        return f"JAVA PROFILE {self.version}\0".encode() + struct.pack(">IQ", self.id_size, 0)

    def records(self, names_last=False, koom=False):
        """Objects come before their classes. KOOM drops arrays' values but leaves the record's length as it was."""
        items = [*self.items, *map(self.class_item, self.classes)]
        kept = [item[: self.id_size + 10] if koom and item[0] == 0x23 else item for item in items]
        heap = b"".join(record(0x1C, short, len(whole)) for short, whole in zip(kept, items)) + record(0x2C, b"")
        loads = [bytes(4) + self.id(c["id"]) + bytes(4) + self.text(name) for name, c in self.classes.items()]
        names = b"".join(record(1, self.id(number) + text.encode()) for text, number in self.texts.items())
        names += b"".join(record(2, load) for load in loads)
        return heap + names if names_last else names + heap

    def bytes(self, **options):
        return self.header() + self.records(**options)


def record(tag, body, length=None):
    return struct.pack(">BII", tag, 0, len(body) if length is None else length) + body


class Snapshot:
    """In the layout of the ArkTS runtime, unless other columns and types are given."""

    def __init__(self, columns=None, node_types=None):
        self.columns = (columns or "type name id self_size edge_count trace_node_id detachedness native_size").split()
        ark_types = (
            "hidden array string object code closure regexp number native synthetic concatenated_string slicedstring"
        )
        self.node_types = (node_types or ark_types + " symbol bigint class framework handle").split()
        self.edge_types = "context element property internal hidden shortcut weak".split()
        self.nodes, self.strings = [], ["<dummy>", ""]

    def string(self, text):
        if text not in self.strings:
            self.strings.append(text)
        return self.strings.index(text)

    def node(self, kind, name, size=0, **more):
        values = {"type": self.node_types.index(kind), "name": self.string(name), "id": 2 * len(self.nodes) + 1}
        self.nodes.append({**values, "self_size": size, "edges": [], **more})
        return len(self.nodes) - 1

    def edge(self, source, kind, name, target):
        label = name if isinstance(name, int) else self.string(name)
        self.nodes[source]["edges"] += [self.edge_types.index(kind), label, target * len(self.columns)]
        return target

    def document(self):
        rows = [{**node, "edge_count": len(node["edges"]) // 3} for node in self.nodes]
        edges = [number for node in self.nodes for number in node["edges"]]
        meta = {"node_fields": self.columns, "node_types": [self.node_types], "edge_types": [self.edge_types]}
        meta["edge_fields"] = ["type", "name_or_index", "to_node"]
        return {
            "snapshot": {"meta": meta, "node_count": len(rows), "edge_count": len(edges) // 3},
            "nodes": [row.get(column, 0) for row in rows for column in self.columns],
            "edges": edges,
            "strings": self.strings,
        }

    def bytes(self):
        return json.dumps(self.document()).encode()
