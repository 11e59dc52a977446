"""A script that turns input.edf in the working folder into samples.bin and contents.json.

It calls eyelinkio's binding of the library. eyelinkio's own reader drops the timestamps, which
would join blocks across their gaps, and refuses a file whose blocks differ in their eyes.
"""

import array
import ctypes
import json
import sys
from pathlib import Path
from typing import Any

_NO_MORE, _BLINK_END, _MESSAGE, _RECORDING, _SAMPLE = 0, 4, 24, 30, 200
_HAS_GAZE, _HAS_HREF, _HALF_MS_LATER = 0x0400, 0x0800, 0x0002
_MEND_INCONSISTENCIES = 2
_LOST = -32768


def main() -> None:
    """Write rows of time, left x, y and pupil, right x, y and pupil, and all else as text."""
    from eyelinkio.edf import _edf2py as api

    status = ctypes.c_int(1)
    file = api.edf_open_file(b"input.edf", _MEND_INCONSISTENCIES, 1, 1, ctypes.byref(status))
    if not file or status.value:
        sys.exit("it is damaged or incomplete")
    length = api.edf_get_preamble_text_length(file) + 1
    preamble = ctypes.create_string_buffer(length)
    api.edf_get_preamble_text(file, preamble, length)
    log = [preamble.value.decode(errors="replace")]
    blocks: list[dict[str, Any]] = []
    rows = array.array("d")
    kind = ""
    while (element := api.edf_get_next_data(file)) != _NO_MORE:
        data = api.edf_get_float_data(file).contents
        if element == _SAMPLE and kind:
            s = data.fs
            x, y = (
                (s.gx, s.gy) if kind == "GAZE" else (s.hx, s.hy) if kind == "HREF" else (s.px, s.py)
            )
            time_ms = s.time + (0.5 if s.flags & _HALF_MS_LATER else 0)
            row = (time_ms, x[0], y[0], s.pa[0], x[1], y[1], s.pa[1])
            rows.extend([float("nan") if v == _LOST else v for v in row] if _LOST in row else row)
        elif element == _RECORDING and data.rec.state:
            flags = data.rec.sflags
            kind = "GAZE" if flags & _HAS_GAZE else "HREF" if flags & _HAS_HREF else "PUPIL"
            first, rate = len(rows) // 7, data.rec.sample_rate
            blocks.append({"kind": kind, "eyes": data.rec.eye, "rate": rate, "first": first})
        elif element == _BLINK_END:
            log.append(f"EBLINK {'R' if data.fe.eye else 'L'} {data.fe.sttime} {data.fe.entime}")
        elif element == _MESSAGE:
            message = data.fe.message.contents
            text = ctypes.string_at(ctypes.addressof(message) + 2, max(message.len, 0))
            log.append(f"MSG {data.fe.sttime} " + text.split(b"\0")[0].decode(errors="replace"))
    Path("samples.bin").write_bytes(rows.tobytes())
    contents = json.dumps({"blocks": blocks, "log": "\n".join(log)})
    Path("contents.json").write_text(contents, encoding="utf-8")


if __name__ == "__main__":
    main()
