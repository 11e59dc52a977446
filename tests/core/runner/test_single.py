import numpy as np
import pytest

from nystkit.runner import read_group


def write_sine(file, frequency_hz):
    t = np.arange(2500) / 250
    samples = np.column_stack([t, 2 * np.sin(2 * np.pi * frequency_hz * t)])
    np.savetxt(file, samples, "%.4f", ",", header="time_s,left_x_deg", comments="")
    return file


def frequency(out, participant):
    rows = read_group(out).measures.filter(measure="frequency", participant_id=participant)
    return rows["value"].item()


def test_a_file_goes_to_a_report_without_its_name(cli, tmp_path, out):
    result = cli("analyse", write_sine(tmp_path / "secret-name.csv", 3), out)
    assert result.exit_code == 0
    assert "pendular" in result.output.lower()
    assert (out / "sub-01_task-fixation.html").exists()
    assert not any(b"secret-name" in f.read_bytes() for f in out.rglob("*") if f.is_file())


def test_another_file_replaces_the_first_only_when_told(cli, tmp_path, out):
    def analyse(file, *options):
        return cli("analyse", file, out, "--analyser", "clinical", *options).exit_code

    first, second = write_sine(tmp_path / "a.csv", 3), write_sine(tmp_path / "b.csv", 5)
    assert [analyse(first), analyse(first), analyse(second)] == [0, 0, 1]
    assert analyse(second, "--subject", "02") == 0
    assert frequency(out, "sub-01") == pytest.approx(3, rel=0.01)
    assert analyse(second, "--overwrite") == 0
    assert frequency(out, "sub-01") == frequency(out, "sub-02") == pytest.approx(5, rel=0.01)


def test_a_file_that_cannot_be_read_leaves_nothing(cli, tmp_path, out):
    (tmp_path / "bare.csv").write_text("left_x_deg\n1\n2\n3\n")
    result = cli("analyse", tmp_path / "bare.csv", out)
    assert result.exit_code != 0
    assert "bare.csv" in result.output
    assert "--rate" in result.output
    assert not out.exists()
