import pytest

from nystkit import InputError, NystkitError
from nystkit.limits import MAX_DOCUMENT_BYTES
from nystkit.storage.atomic import atomic_write
from nystkit.storage.documents import read_json, read_toml


@pytest.mark.parametrize(
    ("read", "content", "cause"),
    [
        (read_json, b"{", "not valid JSON"),
        (read_json, b"[1]", "does not hold keys"),
        (read_json, b"\xff\xfe\x00", "not valid JSON"),
        (read_json, b'{"a":' + b"[" * 40 + b"]" * 40 + b"}", "nested"),
        (read_json, b"[" * 200_000, "nested"),
        (read_json, b" " * (MAX_DOCUMENT_BYTES + 1), "over the limit"),
        (read_toml, b"a = 1,5", "not valid TOML.*line 1"),
        (read_toml, b"a = " + b"[" * 200_000, "nested"),
    ],
    ids=range(8),
)
def test_a_bad_document_gets_its_cause(tmp_path, read, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=f"file: .*{cause}"):
        read(tmp_path / "file")


def test_a_document_saved_on_windows_opens(tmp_path):
    (tmp_path / "file").write_bytes('\ufeffa = "é"\r\n'.encode())
    assert read_toml(tmp_path / "file") == {"a": "é"}


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    file = tmp_path / "file"
    file.write_text("old")
    with pytest.raises(NystkitError, match="No space left"), atomic_write(file) as stream:
        stream.write(b"new")
        raise OSError(28, "No space left on device")
    assert [(f.name, f.read_text()) for f in tmp_path.iterdir()] == [("file", "old")]
