// Lance as a peer. `load DIRECTORY` converts the events on standard input; `serve DIRECTORY` answers conditions as a Worker.
const fs = require("node:fs");
const readline = require("node:readline");
const arrow = require("apache-arrow");
const lancedb = require("@lancedb/lancedb");

const INDEXED = ["event_id", "trace_id"];
const COLUMNS = {
  seq: new arrow.Int64(),
  event_id: new arrow.Int64(),
  trace_id: new arrow.Utf8(),
  user_id: new arrow.Int64(),
  ts: new arrow.TimestampMicrosecond("UTC"),
  amount: new arrow.Decimal(2, 9, 128),
  country: new arrow.Utf8(),
  url: new arrow.Utf8(),
};

/** The next buffer on standard input, behind its length; empty at the end. */
function buffer() {
  const read = (bytes) => {
    for (let done = 0; done < bytes.length; ) {
      const count = fs.readSync(0, bytes, done, bytes.length - done);
      if (count === 0) throw new Error("The events end early.");
      done += count;
    }
    return bytes.buffer;
  };
  return read(new Uint8Array(new Int32Array(read(new Uint8Array(4)))[0]));
}

function column(type, length) {
  const parts = arrow.DataType.isUtf8(type) ? { valueOffsets: new Int32Array(buffer()) } : {};
  return arrow.makeVector(arrow.makeData({ type, length, ...parts, data: new type.ArrayType(buffer()) }));
}

async function load(database) {
  let table;
  for (let rows; (rows = new Int32Array(buffer())[0]); ) {
    const batch = new arrow.Table(
      Object.fromEntries(Object.entries(COLUMNS).map(([name, type]) => [name, column(type, rows)])),
    );
    if (table) await table.add(batch);
    else table = await database.createTable("events", batch);
  }
  for (const name of INDEXED) await table.createIndex(name, { config: lancedb.Index.btree() });
}

async function serve(database) {
  const table = await database.openTable("events");
  for (const name of INDEXED) await table.prewarmIndex(`${name}_idx`);
  for await (const where of readline.createInterface({ input: process.stdin })) {
    const start = process.hrtime.bigint();
    const found = await table.query().where(where).toArrow();
    const rows = found.toArray().map((row) => row.toArray());
    const nanos = process.hrtime.bigint() - start;
    console.log([nanos, rows.length, ...rows.map((row) => row.map(String).join("\t"))].join("\n"));
  }
}

const [job, directory] = process.argv.slice(2);
lancedb.connect(directory).then({ load, serve }[job]);
