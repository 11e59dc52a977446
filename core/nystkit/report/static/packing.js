// Reads the JSON that packing.py writes.

const MISSING_LEVEL = -(2 ** 31);

async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function unpackArray({ packed, origin, step, shape }) {
  const bytes = await inflate(packed);
  const n = bytes.length / 4;
  const values = new Float64Array(n);
  for (let i = 0, level = 0; i < n; i++) {
    const move = bytes[i] | (bytes[n + i] << 8) | (bytes[2 * n + i] << 16) | (bytes[3 * n + i] << 24);
    level = (level + ((move >>> 1) ^ -(move & 1))) | 0;
    values[i] = level === MISSING_LEVEL ? NaN : (origin + level) * step;
  }
  if (shape.length < 2) return values;
  return Array.from({ length: shape[0] }, (_, row) => values.slice(row * shape[1], (row + 1) * shape[1]));
}

/** The content of a JSON script element, with each packed array as a typed one. */
async function readData(script) {
  const pending = [];
  const visit = (holder) => {
    for (const [key, value] of Object.entries(holder)) {
      if (value === null || typeof value !== "object") continue;
      if (typeof value.packed === "string") pending.push(unpackArray(value).then((array) => (holder[key] = array)));
      else visit(value);
    }
  };
  const data = JSON.parse(script.textContent);
  visit(data);
  await Promise.all(pending);
  return data;
}
